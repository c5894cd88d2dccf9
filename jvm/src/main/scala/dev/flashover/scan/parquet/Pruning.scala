package dev.flashover.scan.parquet

import scala.collection.mutable
import scala.jdk.CollectionConverters._

import org.apache.parquet.ParquetReadOptions
import org.apache.parquet.filter2.compat.{FilterCompat, RowGroupFilter}
import org.apache.parquet.filter2.compat.RowGroupFilter.FilterLevel
import org.apache.parquet.filter2.compat.RowGroupFilter.FilterLevel._
import org.apache.parquet.hadoop.ParquetFileReader
import org.apache.parquet.hadoop.metadata.{BlockMetaData, ColumnChunkMetaData, ColumnPath}
import org.apache.parquet.internal.column.columnindex.{ColumnIndex, OffsetIndex}
import org.apache.parquet.internal.filter2.columnindex.{ColumnIndexFilter, ColumnIndexStore}
import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn
import org.apache.spark.sql.sources._

import dev.flashover.describe.Describe.list
import dev.flashover.describe.Unsupported

/**
 * The `rows` of a chunk's pages within `bytes`, less the first `skipped`. Its data starts at
 * `data`.
 */
private[scan] final case class Pages(data: Long, bytes: Extent, skipped: Long, rows: Long)

private[scan] final case class ChunkPart(chunk: ColumnChunkMetaData, pages: Option[Pages]) {
  private def start = chunk.getStartingPos

  def extents: Seq[Extent] = pages
    .fold(Seq(Extent(start, start + chunk.getTotalSize)))(part =>
      Seq(Extent(start, part.data), part.bytes))
    .filter(extent => extent.start < extent.end)

  def description: String = list(
    chunk.getCodec.name,
    start,
    chunk.getTotalSize,
    chunk.getValueCount,
    pages.map(part =>
      list("part", part.data, part.bytes.start, part.bytes.end, part.skipped, part.rows))
  )
}

/** Adjacent rows of a row group, and the chunks that hold them. */
private[scan] final case class GroupPart(firstInFile: Long, rows: Long, chunks: Seq[ChunkPart]) {
  def description: String =
    list("group", rows, chunks.map(_.description), list("first", firstInFile))
}

/** Finds the rows of a split that may pass `filters`. Later operators still test each one. */
private final class Pruning(
    request: ScanRequest,
    reader: ParquetFileReader,
    options: ParquetReadOptions,
    filters: Seq[Filter]
) {
  import Pruning._

  private val filter = request.predicate(reader.getFileMetaData, filters).map(FilterCompat.get)

  /** Nearly every query tests for nulls, and few pages hold nothing else. */
  private val pageFilter = filter.filter { _ =>
    options.useColumnIndexFilter && !request.ignoresCorruptFiles && !filters.forall(
      _.isInstanceOf[IsNotNull])
  }

  def parts(leaves: Seq[ParquetColumn]): Seq[GroupPart] = {
    val paths = leaves.map(leaf => ColumnPath.get(leaf.path: _*))
    groups.filter(_.getRowCount != 0).flatMap(new Group(_).parts(paths))
  }

  private def groups: Seq[BlockMetaData] = {
    val bounded = passing(reader.getRowGroups, filter, STATISTICS -> options.useStatsFilter)
    val undecided = filters.filterNot(options.useStatsFilter && boundsDecide(_, bounded))
    passing(
      bounded,
      request.predicate(reader.getFileMetaData, undecided).map(FilterCompat.get),
      DICTIONARY -> options.useDictionaryFilter,
      BLOOMFILTER -> options.useBloomFilter
    ).asScala.toList
  }

  private def passing(
      all: java.util.List[BlockMetaData],
      test: Option[FilterCompat.Filter],
      levels: (FilterLevel, Boolean)*
  ) = test.fold(all)(
    RowGroupFilter.filterRowGroups(levels.filter(_._2).map(_._1).asJava, _, all, reader))

  /** Reads only the indexes that turn out to be needed. */
  private final class Group(group: BlockMetaData) extends ColumnIndexStore {
    private val rows = group.getRowCount
    private val chunks = group.getColumns.asScala.toList.groupBy(_.getPath)
    private val offsets = mutable.Map.empty[ColumnPath, Option[OffsetIndex]]

    if (rows < 0 || group.getRowIndexOffset < 0)
      throw new Unsupported("a row group's rows are not known")

    override def getColumnIndex(path: ColumnPath): ColumnIndex = reader.readColumnIndex(chunk(path))

    override def getOffsetIndex(path: ColumnPath): OffsetIndex =
      offsetsOf(path).getOrElse(throw new ColumnIndexStore.MissingOffsetIndexException(path))

    def parts(paths: Seq[ColumnPath]): Seq[GroupPart] =
      fewerRows.filter(_.isEmpty || paths.forall(offsetsOf(_).nonEmpty)) match {
        case Some(ranges) =>
          for ((from, until) <- ranges) yield {
            val described = paths.map(path =>
              ChunkPart(chunk(path), Some(pages(getOffsetIndex(path), from, until))))
            GroupPart(group.getRowIndexOffset + from, until - from, described)
          }
        case None =>
          Seq(
            GroupPart(
              group.getRowIndexOffset,
              rows,
              paths.map(path => ChunkPart(chunk(path), None))))
      }

    private def chunk(path: ColumnPath): ColumnChunkMetaData = chunks.get(path) match {
      case Some(List(only)) if only.isEncrypted => throw new Unsupported("a column is encrypted")
      case Some(List(only)) => only
      case _ => throw new Unsupported("a row group lacks a column")
    }

    private def offsetsOf(path: ColumnPath) =
      offsets.getOrElseUpdate(path, Option(reader.readOffsetIndex(chunk(path))))

    private def fewerRows: Option[Seq[(Long, Long)]] = pageFilter
      .map(ColumnIndexFilter.calculateRowRanges(_, this, chunks.keySet.asJava, rows))
      .map(_.getRanges.asScala.foldLeft(Vector.empty[(Long, Long)]) {
        case (earlier :+ ((from, until)), next) if next.from - until < rows / MostParts =>
          earlier :+ (from -> (next.to + 1))
        case (earlier, next) => earlier :+ (next.from -> (next.to + 1))
      })
      .filter(_ != Seq(0L -> rows))

    private def pages(index: OffsetIndex, from: Long, until: Long): Pages = {
      val all = 0 until index.getPageCount
      val first = all.lastIndexWhere(index.getFirstRowIndex(_) <= from)
      val last = all.lastIndexWhere(index.getFirstRowIndex(_) < until)
      val firstRow = index.getFirstRowIndex(first)
      val bytes =
        Extent(index.getOffset(first), index.getOffset(last) + index.getCompressedPageSize(last))
      Pages(
        index.getOffset(0),
        bytes,
        from - firstRow,
        index.getLastRowIndex(last, rows) + 1 - firstRow)
    }
  }
}

private object Pruning {

  /** Each part reads the dictionaries again, so those that are close together are joined. */
  private val MostParts = 16

  /** Whether a dictionary, which is slow to read, could drop no group that its statistics keep. */
  private def boundsDecide(filter: Filter, groups: java.util.List[BlockMetaData]): Boolean = {
    def isBounded(column: String, value: Any) = value match {
      case _: String | _: Array[Byte] => false // their bounds may be cut short
      case _ =>
        groups.asScala.forall(
          _.getColumns.asScala.exists(chunk =>
            chunk.getPath.toDotString == column && Option(chunk.getStatistics).exists(
              _.hasNonNullValue)))
    }
    filter match {
      case And(left, right) => boundsDecide(left, groups) && boundsDecide(right, groups)
      case Or(left, right) => boundsDecide(left, groups) && boundsDecide(right, groups)
      case GreaterThan(column, value) => isBounded(column, value)
      case GreaterThanOrEqual(column, value) => isBounded(column, value)
      case LessThan(column, value) => isBounded(column, value)
      case LessThanOrEqual(column, value) => isBounded(column, value)
      case _ => false
    }
  }
}
