package dev.flashover.write

import java.nio.{ByteBuffer, ByteOrder}

import scala.annotation.nowarn
import scala.jdk.CollectionConverters._

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.Path
import org.apache.hadoop.mapreduce.TaskAttemptContext
import org.apache.parquet.bytes.BytesInput
import org.apache.parquet.column.{ColumnDescriptor, Encoding, ParquetProperties}
import org.apache.parquet.column.page.DictionaryPage
import org.apache.parquet.column.statistics.Statistics
import org.apache.parquet.hadoop.{ParquetFileWriter, ParquetWriter}
import org.apache.parquet.hadoop.ParquetOutputFormat._
import org.apache.parquet.hadoop.codec.CodecConfig
import org.apache.parquet.hadoop.util.{HadoopOutputFile, HadoopStreams}
import org.apache.parquet.io.{OutputFile, PositionOutputStream}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.datasources.OutputWriter
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport
import org.apache.spark.sql.internal.SQLConf

/**
 * A Parquet file of pages that C has encoded. parquet-mr adds their headers, the page indexes and
 * the footer, with the schema and properties that Spark would give it.
 */
private final class PageFile(override val path: String, task: TaskAttemptContext)
    extends OutputWriter {
  import PageFile._

  private val conf = task.getConfiguration
  private val layout = new ParquetWriteSupport().init(conf)
  private val columns = layout.getSchema.getColumns.asScala.toVector
  private val keepsStatistics =
    columns.map(leaf => WriteLayout.isOn(conf, StatisticsEnabled, leaf.getPath))
  private val codec = CodecConfig.from(task).getCodec
  private val calendars = columns.map(leaf => new OldCalendar(leaf.getPrimitiveType, SQLConf.get))
  private val output = new BufferedFile(new Path(path), conf)
  private val file = new ParquetFileWriter(
    output,
    layout.getSchema,
    ParquetFileWriter.Mode.CREATE,
    getLongBlockSize(conf),
    conf.getInt(MAX_PADDING_BYTES, ParquetWriter.MAX_PADDING_SIZE_DEFAULT),
    conf.getInt(
      COLUMN_INDEX_TRUNCATE_LENGTH,
      ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH),
    conf.getInt(STATISTICS_TRUNCATE_LENGTH, ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH),
    getPageWriteChecksumEnabled(conf)
  )
  file.start()

  /** Past the last between row groups. */
  private var column = columns.size
  private var entriesLeft = 0L

  def startGroup(rows: Long): Unit = {
    column = 0
    file.startBlock(rows)
  }

  def add(record: Array[Byte]): Unit = {
    val page = new Page(record)
    if (entriesLeft == 0) {
      entriesLeft = page.chunkEntries
      file.startColumn(columns(column), entriesLeft, codec)
    }
    if (page.kind == Dictionary) {
      file.writeDictionaryPage(new DictionaryPage(page.body, page.size, page.entries, Indexed))
    } else addData(page, columns(column))
  }

  private def addData(page: Page, leaf: ColumnDescriptor): Unit = {
    page.bounds.headOption.foreach(calendars(column).check)
    file.writeDataPage(
      page.entries,
      page.size,
      page.body,
      if (keepsStatistics(column)) page.statistics(leaf) else unknown(leaf),
      page.rows,
      Encoding.RLE,
      Encoding.RLE,
      if (page.kind == Indices) Indexed else Encoding.PLAIN
    )
    entriesLeft -= page.entries
    if (entriesLeft == 0) {
      file.endColumn()
      if (column == columns.size - 1) file.endBlock()
      column += 1
    }
  }

  /** Spark is shown each file's first row, which is in the pages too. */
  override def write(row: InternalRow): Unit = ()

  /** Spark also closes a file that it is about to discard. */
  override def close(): Unit =
    if (column < columns.size) output.abandon()
    else file.end((layout.getExtraMetaData.asScala.toMap + Signature).asJava)
}

private object PageFile {
  private val Signature = "dev.flashover.writer" -> "1"
  private val StatisticsEnabled = "parquet.column.statistics.enabled"

  // The values of fo_record_kind.
  private final val Indices = 1
  private final val Dictionary = 2

  @nowarn("cat=deprecation")
  private val Indexed = Encoding.PLAIN_DICTIONARY

  /** A page without statistics takes away those of its chunk, and its column index. */
  private def unknown(leaf: ColumnDescriptor): Statistics[_] =
    Statistics.getBuilderForReading(leaf.getPrimitiveType).build()

  /** Reads an `fo_page_record`. */
  private final class Page(record: Array[Byte]) {
    private val in = ByteBuffer.wrap(record).order(ByteOrder.nativeOrder)
    val chunkEntries: Long = in.getLong
    val kind, rows, entries = in.getInt
    private val nulls, leastSize, mostSize = in.getInt
    val size: Int = in.getInt
    private val storedSize = in.getInt
    val bounds: Seq[Array[Byte]] = Seq(leastSize, mostSize).filter(_ >= 0).map { length =>
      val value = new Array[Byte](length)
      in.get(value)
      value
    }

    def body: BytesInput = BytesInput.from(record, in.position(), storedSize)

    /** The bounds are merged by parquet-mr, which has an order of its own for INT96. */
    def statistics(leaf: ColumnDescriptor): Statistics[_] =
      if (bounds.isEmpty && nulls < entries) unknown(leaf)
      else {
        val all: Statistics[_] = Statistics.createStats(leaf.getPrimitiveType)
        for (bound <- bounds) all.mergeStatistics(only(bound, leaf))
        all.incrementNumNulls(nulls)
        all
      }
  }

  /**
   * The builder that replaces this method drops NaN, and the page would then seem to be all null.
   */
  @nowarn("cat=deprecation")
  private def only(value: Array[Byte], leaf: ColumnDescriptor): Statistics[_] = {
    val statistics: Statistics[_] = Statistics.createStats(leaf.getPrimitiveType)
    statistics.setMinMaxFromBytes(value, value)
    statistics
  }
}

/** parquet-mr's own file would make a system call for every 4 KB. */
private final class BufferedFile(path: Path, conf: Configuration) extends OutputFile {
  private val BufferBytes = 256 << 10
  private val usual = HadoopOutputFile.fromPath(path, conf)
  private var created: Option[PositionOutputStream] = None

  def abandon(): Unit = created.foreach(_.close())

  override def supportsBlockSize: Boolean = usual.supportsBlockSize
  override def defaultBlockSize: Long = usual.defaultBlockSize
  override def getPath: String = usual.getPath
  override def createOrOverwrite(groupBytes: Long): PositionOutputStream =
    usual.createOrOverwrite(groupBytes)

  override def create(groupBytes: Long): PositionOutputStream = {
    val system = path.getFileSystem(conf)
    val blockBytes = defaultBlockSize.max(groupBytes)
    val stream =
      system.create(path, false, BufferBytes, system.getDefaultReplication(path), blockBytes)
    created = Some(HadoopStreams.wrap(stream))
    created.get
  }
}
