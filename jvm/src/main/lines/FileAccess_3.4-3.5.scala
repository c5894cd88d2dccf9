package dev.flashover.scan

import java.nio.ByteBuffer

import org.apache.parquet.ParquetReadOptions
import org.apache.parquet.io.SeekableInputStream
import org.apache.spark.sql.execution.FileSourceScanExec

import dev.flashover.scan.parquet.Extent

private object FileAccess {
  def listedBytes(scan: FileSourceScanExec): Long =
    scan.selectedPartitions.map(_.files.map(_.getLen).sum).sum

  /** This parquet-mr has no vectored reads. */
  def readTogether(
      stream: SeekableInputStream,
      options: ParquetReadOptions,
      extents: Seq[Extent]
  ): Seq[() => ByteBuffer] = Nil
}
