package dev.flashover.scan.parquet

import java.io.{Closeable, IOException}

import scala.jdk.CollectionConverters._

import org.apache.hadoop.conf.Configuration
import org.apache.parquet.{HadoopReadOptions, ParquetReadOptions}
import org.apache.parquet.filter2.compat.{FilterCompat, RowGroupFilter}
import org.apache.parquet.filter2.compat.RowGroupFilter.FilterLevel
import org.apache.parquet.hadoop.ParquetFileReader
import org.apache.parquet.hadoop.metadata.{BlockMetaData, ColumnPath}
import org.apache.parquet.hadoop.metadata.FileMetaData.EncryptionType
import org.apache.parquet.hadoop.util.HadoopInputFile
import org.apache.parquet.io.SeekableInputStream
import org.apache.spark.sql.execution.datasources.PartitionedFile
import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn
import org.apache.spark.sql.flashover.ScanShim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{Operator, OperatorContext, OperatorIterator, OperatorMetrics}
import dev.flashover.describe.Describe.list
import dev.flashover.describe.Unsupported
import dev.flashover.scan.NativeFormat

/** Drives a `parquet` operator over the row groups of one split. */
private final class NativeFileReader(
    parquet: Operator,
    groups: Seq[BlockMetaData],
    stream: SeekableInputStream,
    isLocal: Boolean
) extends OperatorIterator[ColumnarBatch](parquet)
    with Closeable {
  private var bytesReported = 0L
  private var buffer = Array.emptyByteArray

  /** The index in the file of the first row that has not been given. */
  def nextRowIndex: Long = {
    val done = operator.total(OperatorMetrics.OutputRows)
    val starts = groups.scanLeft(0L)(_ + _.getRowCount)
    groups.zip(starts).takeWhile(_._2 < done).lastOption.fold(0L) { case (group, start) =>
      group.getRowIndexOffset + done - start
    }
  }

  override protected def output(): ColumnarBatch = {
    val bytes = operator.total(OperatorMetrics.BytesRead)
    if (isLocal) ScanShim.countLocalBytesRead(bytes - bytesReported)
    bytesReported = bytes
    operator.batch()
  }

  override protected def read(position: Long, size: Long): Unit = {
    if (buffer.length < size) buffer = new Array[Byte](size.toInt)
    stream.seek(position)
    stream.readFully(buffer, 0, size.toInt)
    operator.giveBytes(buffer, size.toInt, 0)
  }

  override protected def raise(): Unit = throw new ShortPageException

  override def close(): Unit =
    try operator.close()
    finally stream.close()
}

/** Damage on which Spark's reader would never return. */
private final class ShortPageException
    extends IOException("A Parquet page is damaged: it has fewer definition levels than rows")

private object NativeFileReader {

  /** Reads the footer and prunes row groups with parquet-mr, as Spark does. */
  def open(
      request: ScanRequest,
      file: PartitionedFile,
      conf: Configuration,
      context: OperatorContext
  ): NativeFileReader = {
    val path = file.toPath
    val options =
      HadoopReadOptions.builder(conf, path).withRange(file.start, file.start + file.length).build()
    val input = HadoopInputFile.fromPath(path, conf)
    val stream = input.newStream()
    try {
      val reader = ParquetFileReader.open(input, options, stream)
      val metadata = reader.getFileMetaData
      if (metadata.getEncryptionType != EncryptionType.UNENCRYPTED) {
        throw new Unsupported("it is encrypted")
      }
      if (options.usePageChecksumVerification) throw new Unsupported("its pages are to be verified")
      val columns = new Columns(request, metadata, conf)
      val groups = prune(request, reader, options).filter(_.getRowCount != 0)
      val local = NativeFormat.localPaths(file, conf)
      val description = list(
        "parquet",
        local,
        Some("rehearse").filter(_ => request.ignoresCorruptFiles),
        list("columns", columns.descriptions),
        list("groups", groups.map(describeGroup(_, columns.leaves)))
      )
      new NativeFileReader(context.open(description), groups, stream, local.nonEmpty)
    } catch {
      case failure: Throwable =>
        stream.close()
        throw failure
    }
  }

  private def prune(
      request: ScanRequest,
      reader: ParquetFileReader,
      options: ParquetReadOptions
  ): Seq[BlockMetaData] = {
    val levels = Seq(
      FilterLevel.STATISTICS -> options.useStatsFilter,
      FilterLevel.DICTIONARY -> options.useDictionaryFilter,
      FilterLevel.BLOOMFILTER -> options.useBloomFilter
    ).collect { case (level, true) => level }
    val kept = request.predicate(reader.getFileMetaData).fold(reader.getRowGroups) { predicate =>
      val filter = FilterCompat.get(predicate)
      RowGroupFilter.filterRowGroups(levels.asJava, filter, reader.getRowGroups, reader)
    }
    kept.asScala.toList
  }

  private def describeGroup(group: BlockMetaData, leaves: Seq[ParquetColumn]): String = {
    val chunks = group.getColumns.asScala.groupBy(_.getPath)
    if (group.getRowCount < 0 || group.getRowIndexOffset < 0) {
      throw new Unsupported("a row group's rows are not known")
    }
    val described =
      leaves.map(leaf => chunks.get(ColumnPath.get(leaf.path: _*)).map(_.toList)).map {
        case Some(List(chunk)) =>
          list(chunk.getCodec.name, chunk.getStartingPos, chunk.getTotalSize, chunk.getValueCount)
        case _ => throw new Unsupported("a row group lacks a column")
      }
    list("group", group.getRowCount, described, list("first", group.getRowIndexOffset))
  }
}
