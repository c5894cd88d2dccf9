package dev.flashover.scan.parquet

import java.nio.ByteBuffer
import java.util.concurrent.TimeUnit

import scala.jdk.CollectionConverters._

import org.apache.parquet.bytes.HeapByteBufferAllocator
import org.apache.parquet.hadoop.ParquetFileReader
import org.apache.parquet.io.{ParquetFileRange, SeekableInputStream}

/** The bytes of a file from `start` up to `end`. */
private[scan] final case class Extent(start: Long, end: Long) {
  def holds(other: Extent): Boolean = start <= other.start && other.end <= end
}

/**
 * Answers the reads of a file that is not local. Each request to an object store waits for tens of
 * milliseconds, so all of a row group's `extents` are asked for at once, where Hadoop can do that.
 */
private[scan] final class RemoteBytes(stream: SeekableInputStream, extents: Seq[Seq[Extent]]) {
  private val allocator = new HeapByteBufferAllocator
  private var groupsLeft = extents.toList
  private var asked = Map.empty[Extent, ParquetFileRange]

  /** The result is backed by an array. */
  def read(wanted: Extent): ByteBuffer = {
    if (asked.isEmpty && groupsLeft.headOption.exists(_.exists(_.holds(wanted)))) {
      ask(groupsLeft.head.distinct)
      groupsLeft = groupsLeft.tail
    }
    val size = Math.toIntExact(wanted.end - wanted.start)
    asked.find(_._1.holds(wanted)) match {
      case Some((extent, range)) =>
        if (wanted.end == extent.end) asked -= extent
        val timeout = ParquetFileReader.HADOOP_VECTORED_READ_TIMEOUT_SECONDS
        val whole = range.getDataReadFuture.get(timeout, TimeUnit.SECONDS)
        val first = whole.arrayOffset + whole.position() + (wanted.start - extent.start).toInt
        ByteBuffer.wrap(whole.array, first, size)
      case None =>
        val bytes = new Array[Byte](size)
        stream.seek(wanted.start)
        stream.readFully(bytes)
        ByteBuffer.wrap(bytes)
    }
  }

  private def ask(group: Seq[Extent]): Unit =
    if (stream.readVectoredAvailable(allocator) && group.forall(it =>
        (it.end - it.start).isValidInt)) {
      asked = group.map(it => it -> new ParquetFileRange(it.start, (it.end - it.start).toInt)).toMap
      stream.readVectored(group.map(asked).asJava, allocator)
    }
}
