package dev.flashover.scan

import java.nio.ByteBuffer
import java.util.concurrent.TimeUnit.SECONDS

import scala.jdk.CollectionConverters._

import org.apache.parquet.ParquetReadOptions
import org.apache.parquet.bytes.HeapByteBufferAllocator
import org.apache.parquet.hadoop.ParquetFileReader.HADOOP_VECTORED_READ_TIMEOUT_SECONDS
import org.apache.parquet.io.{ParquetFileRange, SeekableInputStream}
import org.apache.spark.sql.execution.FileSourceScanExec

import dev.flashover.scan.parquet.Extent

private object FileAccess {
  def listedBytes(scan: FileSourceScanExec): Long = scan.selectedPartitions.totalFileSize

  /** Starts to read all the extents, and gives what awaits each. Empty if Hadoop cannot. */
  def readTogether(
      stream: SeekableInputStream,
      options: ParquetReadOptions,
      extents: Seq[Extent]
  ): Seq[() => ByteBuffer] = {
    val allocator = new HeapByteBufferAllocator
    if (options.useHadoopVectoredIo && stream.readVectoredAvailable(allocator)) {
      val ranges = extents.map(extent => new ParquetFileRange(extent.start, extent.size.toInt))
      stream.readVectored(ranges.asJava, allocator)
      ranges.map(range =>
        () => range.getDataReadFuture.get(HADOOP_VECTORED_READ_TIMEOUT_SECONDS, SECONDS))
    } else Nil
  }
}
