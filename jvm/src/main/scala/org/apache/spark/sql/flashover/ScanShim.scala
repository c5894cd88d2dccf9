package org.apache.spark.sql.flashover

import scala.annotation.nowarn

import org.apache.hadoop.fs.{FileSystem, RawLocalFileSystem}
import org.apache.spark.sql.execution.FileSourceScanExec

/** What the scan needs that differs between the lines of Spark and Hadoop. */
object ScanShim {
  def isStreaming(scan: FileSourceScanExec): Boolean = scan.getStream.isDefined

  /** Spark takes a task's input size from these statistics of Hadoop's. */
  @nowarn("cat=deprecation")
  def countLocalBytesRead(bytes: Long): Unit =
    FileSystem.getStatistics("file", classOf[RawLocalFileSystem]).incrementBytesRead(bytes)
}
