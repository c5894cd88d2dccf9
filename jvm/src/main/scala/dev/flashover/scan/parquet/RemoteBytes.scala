package dev.flashover.scan.parquet

import java.nio.ByteBuffer

import org.apache.parquet.ParquetReadOptions
import org.apache.parquet.io.SeekableInputStream

import dev.flashover.scan.FileAccess

/** The bytes of a file from `start` up to `end`. */
private[scan] final case class Extent(start: Long, end: Long) {
  def size: Long = end - start
  def holds(other: Extent): Boolean = start <= other.start && other.end <= end
}

/**
 * Answers the reads of a file that is not local. Each request to an object store waits for tens of
 * milliseconds, so all of a row group's `extents` are asked for at once, where Hadoop can do that.
 */
private[scan] final class RemoteBytes(
    stream: SeekableInputStream,
    options: ParquetReadOptions,
    extents: Seq[Seq[Extent]]
) {
  private var groupsLeft = extents.toList
  private var asked = Map.empty[Extent, () => ByteBuffer]

  /** The result is backed by an array. */
  def read(wanted: Extent): ByteBuffer = {
    if (asked.isEmpty && groupsLeft.headOption.exists(_.exists(_.holds(wanted)))) {
      ask(groupsLeft.head.distinct)
      groupsLeft = groupsLeft.tail
    }
    val size = Math.toIntExact(wanted.size)
    asked.find(_._1.holds(wanted)) match {
      case Some((extent, await)) =>
        if (wanted.end == extent.end) asked -= extent
        val whole = await()
        val first = whole.arrayOffset + whole.position() + (wanted.start - extent.start).toInt
        ByteBuffer.wrap(whole.array, first, size)
      case None =>
        val bytes = new Array[Byte](size)
        stream.seek(wanted.start)
        stream.readFully(bytes)
        ByteBuffer.wrap(bytes)
    }
  }

  private def ask(group: Seq[Extent]): Unit = if (group.forall(_.size.isValidInt)) {
    asked = group.zip(FileAccess.readTogether(stream, options, group)).toMap
  }
}
