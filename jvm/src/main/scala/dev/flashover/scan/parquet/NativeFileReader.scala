package dev.flashover.scan.parquet

import java.io.{Closeable, IOException}

import org.apache.hadoop.conf.Configuration
import org.apache.parquet.HadoopReadOptions
import org.apache.parquet.hadoop.ParquetFileReader
import org.apache.parquet.hadoop.metadata.FileMetaData
import org.apache.parquet.io.{InputFile, SeekableInputStream}
import org.apache.spark.sql.execution.datasources.PartitionedFile
import org.apache.spark.sql.flashover.ScanShim
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge._
import dev.flashover.describe.Describe.list
import dev.flashover.describe.Unsupported

/** Drives a `parquet` operator over the row groups of one split. */
private[scan] final class NativeFileReader(
    parquet: Operator,
    groups: Seq[GroupPart],
    stream: SeekableInputStream,
    remote: Option[RemoteBytes]
) extends OperatorIterator[ColumnarBatch](parquet)
    with Closeable {
  private var bytesReported = 0L

  /** The index in the file of the first row that has not been given. */
  def nextRowIndex: Long = {
    val done = operator.total(OperatorMetrics.OutputRows)
    val starts = groups.scanLeft(0L)(_ + _.rows)
    groups.zip(starts).takeWhile(_._2 < done).lastOption.fold(0L) { case (group, start) =>
      group.firstInFile + done - start
    }
  }

  override protected def output(): ColumnarBatch = {
    val bytes = operator.total(OperatorMetrics.BytesRead)
    if (remote.isEmpty) ScanShim.countLocalBytesRead(bytes - bytesReported)
    bytesReported = bytes
    operator.batch()
  }

  override protected def read(position: Long, size: Long): Unit = {
    val bytes = remote.get.read(Extent(position, position + size))
    operator.giveBytes(bytes.array, bytes.remaining, 0, bytes.position())
  }

  override protected def raise(): Unit = throw new ShortPageException

  override def close(): Unit =
    try operator.close()
    finally stream.close()
}

/** Lets parquet-mr read the footer from a stream that we go on to use. */
private final class OpenFile(file: InputFile, stream: SeekableInputStream) extends InputFile {
  override def getLength: Long = file.getLength
  override def newStream(): SeekableInputStream = stream
  override def toString: String = file.toString
}

/** Damage on which Spark's reader would never return. */
private[scan] final class ShortPageException
    extends IOException("A Parquet page is damaged: it has fewer definition levels than rows")

private[scan] object NativeFileReader {

  /**
   * Reads the footer and prunes row groups with parquet-mr, as Spark does.
   *
   * @param local   from `NativeFormat.localPaths`
   * @param filters those that hold for every row that the query needs, given the file's footer
   */
  def open(
      request: ScanRequest,
      file: PartitionedFile,
      input: InputFile,
      local: Seq[String],
      conf: Configuration,
      context: OperatorContext
  )(filters: FileMetaData => Seq[Filter]): NativeFileReader = {
    val options =
      HadoopReadOptions
        .builder(conf, file.toPath)
        .withRange(file.start, file.start + file.length)
        .build()
    val stream = input.newStream()
    try {
      val reader = ParquetFileReader.open(new OpenFile(input, stream), options)
      val metadata = reader.getFileMetaData
      if (Option(metadata.getFileDecryptor).exists(!_.plaintextFile)) {
        throw new Unsupported("it is encrypted")
      }
      if (options.usePageChecksumVerification) throw new Unsupported("its pages are to be verified")
      val columns = new Columns(request, metadata, conf)
      val groups = new Pruning(request, reader, options, filters(metadata)).parts(columns.leaves)
      val description = list(
        "parquet",
        local,
        Some("rehearse").filter(_ => request.ignoresCorruptFiles),
        list("columns", columns.descriptions),
        list("groups", groups.map(_.description))
      )
      val remote = Option.when(local.isEmpty) {
        val whole = Extent(0, input.getLength)
        new RemoteBytes(
          stream,
          options,
          groups.map(_.chunks.flatMap(_.extents).filter(whole.holds)))
      }
      new NativeFileReader(context.open(description), groups, stream, remote)
    } catch {
      case failure: Throwable =>
        stream.close()
        throw failure
    }
  }
}
