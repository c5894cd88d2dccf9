package dev.flashover.scan.text

import java.io.{BufferedInputStream, Closeable, InputStream}
import java.util.Locale

import org.apache.commons.io.IOUtils
import org.apache.hadoop.io.compress.CompressionCodecFactory
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader
import org.apache.spark.sql.execution.datasources.CodecStreams
import org.apache.spark.sql.flashover.Shim

import dev.flashover.SparkRelease
import dev.flashover.bridge.Operator
import dev.flashover.describe.Describe.list
import dev.flashover.describe.Unsupported.requireThat
import dev.flashover.scan.NativeFormat

/**
 * The bytes of one split: from a local file, which C reads itself, or from Hadoop's file systems and
 * codecs. Throws `Unsupported` if only Hadoop's reader can find its lines.
 */
private final class LineSource(split: Split) extends Closeable {
  import split.{conf, file}

  private val isCompressed =
    new CompressionCodecFactory(conf).getCodec(file.toPath) != null || hasSparksEnding
  private val isWhole = file.start == 0 && file.length >= file.fileSize
  requireThat(!isCompressed || isWhole, "it is a part of a compressed file")
  requireThat(!isCompressed || linesUseSparksCodecs, "Hadoop is to choose its codec")
  requireThat(conf.get(LineRecordReader.MAX_LINE_LENGTH) == null, "long lines are to be skipped")

  /** How many lines come before damage depends on the sizes of reads, so those are Hadoop's. */
  private val readSize = conf.getInt("io.file.buffer.size", 64 << 10).max(2)
  private val local =
    if (isCompressed || split.ignoresDamage) Nil else NativeFormat.localPaths(file, conf)

  private var opened: Option[InputStream] = None
  private var buffer = Array.emptyByteArray

  def isLocal: Boolean = local.nonEmpty

  /** For the `lines` operator. */
  def description: Seq[String] =
    local ++ Option.unless(isCompressed)(list("split", file.start, file.start + file.length))

  /** The first bytes, which are read again. */
  def peek(size: Int): Array[Byte] = {
    val head = new Array[Byte](size)
    stream.mark(size)
    try head.take(IOUtils.read(stream, head))
    finally stream.reset()
  }

  /** Gives the next bytes: fewer than `size` only at the end of the file. */
  def give(operator: Operator, size: Int): Unit = {
    if (buffer.length < size) buffer = new Array[Byte](size)
    var filled, last = 0
    while (filled < size && last >= 0) {
      // A read as large as the stream's buffer would bypass it.
      last = stream.read(buffer, filled, (size - filled).min(readSize - 1))
      filled += last.max(0)
    }
    operator.giveBytes(buffer, filled, 0)
  }

  override def close(): Unit = opened.foreach(_.close())

  /** Spark 4.1 adds these to the endings that Hadoop knows. */
  private def hasSparksEnding: Boolean = SparkRelease.since("4.1") &&
    Seq(".gzip", ".zstd").exists(file.toPath.getName.toLowerCase(Locale.ROOT).endsWith)

  private def linesUseSparksCodecs: Boolean =
    !Shim.setting("spark.sql.execution.datasources.hadoopLineRecordReader.enabled").contains(false)

  private def stream: InputStream = opened.getOrElse {
    val bytes =
      if (isCompressed) CodecStreams.createInputStream(conf, file.toPath)
      else {
        val raw = file.toPath.getFileSystem(conf).open(file.toPath)
        opened = Some(raw)
        raw.seek(file.start)
        raw
      }
    opened = Some(new BufferedInputStream(bytes, readSize))
    opened.get
  }
}
