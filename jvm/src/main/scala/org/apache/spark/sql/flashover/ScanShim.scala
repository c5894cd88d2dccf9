package org.apache.spark.sql.flashover

import scala.annotation.nowarn

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.{FileSystem, RawLocalFileSystem}
import org.apache.parquet.schema.MessageType
import org.apache.spark.rdd.InputFileBlockHolder
import org.apache.spark.sql.catalyst.util.RebaseDateTime
import org.apache.spark.sql.execution.datasources.parquet._
import org.apache.spark.sql.types.StructType

/** What the scan needs that is private to Spark. */
object ScanShim {

  /**
   * Matches `wanted` to a file's schema, as Spark's vectorized reader does under `conf`. That gives
   * each column the type that is wanted under its name in the file, even if it was found by its id.
   */
  def findColumns(
      file: MessageType,
      wanted: StructType,
      conf: Configuration,
      typesByName: Boolean): ParquetColumn = {
    val clipped =
      ParquetReadSupport.getRequestedSchema(file, wanted, conf, enableVectorizedReader = true)
    new ParquetToSparkSchemaConverter(conf)
      .convertParquetColumn(clipped, Option.when(typesByName)(wanted))
  }

  /**
   * For each time zone: the instants at which the Julian calendar's lead changes, and that lead.
   */
  lazy val julianShifts: collection.Map[String, Seq[(Long, Long)]] =
    RebaseDateTime.loadRebaseRecords("julian-gregorian-rebase-micros.json").map {
      case (zone, table) =>
        zone -> table.switches.toSeq.zip(table.diffs)
    }

  /** For `input_file_name()` and its like. */
  def startsReading(file: String, start: Long, length: Long): Unit =
    InputFileBlockHolder.set(file, start, length)

  /** Spark takes a task's input size from these statistics of Hadoop's. */
  @nowarn("cat=deprecation")
  def countLocalBytesRead(bytes: Long): Unit =
    FileSystem.getStatistics("file", classOf[RawLocalFileSystem]).incrementBytesRead(bytes)
}
