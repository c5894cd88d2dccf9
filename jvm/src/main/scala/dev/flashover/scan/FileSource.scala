package dev.flashover.scan

import java.io.Closeable

import scala.jdk.CollectionConverters._

import org.apache.spark.sql.catalyst.{FileSourceOptions, InternalRow}
import org.apache.spark.sql.connector.read.{InputPartition, PartitionReader, PartitionReaderFactory}
import org.apache.spark.sql.execution.datasources.{FileFormat, PartitionedFile}
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat
import org.apache.spark.sql.execution.datasources.text.TextFileFormat
import org.apache.spark.sql.execution.datasources.v2.{FilePartitionReaderFactory, FileScan}
import org.apache.spark.sql.execution.datasources.v2.csv.CSVScan
import org.apache.spark.sql.execution.datasources.v2.json.JsonScan
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScan
import org.apache.spark.sql.execution.datasources.v2.text.TextScan
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.util.CaseInsensitiveStringMap
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.OperatorContext

/** One of Spark's own V2 file sources, which reads a file as its V1 twin does. */
private final class FileSource(scan: FileScan, format: NativeFormat, request: FileRequest)
    extends NativeSource {
  override def descriptions: Seq[String] = format.descriptions(request)

  override def refusal: Option[String] = scan match {
    case parquet: ParquetScan if parquet.pushedAggregate.nonEmpty =>
      Some("Spark answers the aggregate from the files' footers")
    case _ => ScanPlanner.refusal(format, request).orElse(ScanPlanner.refusal(scan.readSchema()))
  }

  override def readers(
      sparks: PartitionReaderFactory,
      context: OperatorContext
  ): PartitionReaderFactory = {
    val files = format.reader(request, context)
    new FileSource.Readers(
      new WithConstants(files, scan.readPartitionSchema, Nil, context),
      new FileSourceOptions(request.options)
    )
  }
}

private object FileSource {
  def of(scan: FileScan): Option[FileSource] = {
    def source(twin: FileFormat, filters: Array[Filter], options: CaseInsensitiveStringMap) = {
      val request = FileRequest(
        scan.sparkSession,
        twin,
        scan.dataSchema,
        scan.readDataSchema,
        filters.toList,
        options.asCaseSensitiveMap.asScala.toMap
      )
      NativeFormat.of(twin).map(new FileSource(scan, _, request))
    }
    scan match {
      case _ if !scan.getClass.getName.startsWith(classOf[FileScan].getPackage.getName) => None
      case files: ParquetScan => source(new ParquetFileFormat, files.pushedFilters, files.options)
      case files: CSVScan => source(new CSVFileFormat, files.pushedFilters, files.options)
      case files: JsonScan => source(new JsonFileFormat, files.pushedFilters, files.options)
      case files: TextScan => source(new TextFileFormat, Array.empty, files.options)
      case _ => None
    }
  }

  private final class Readers(
      reader: NativeFormat.Reader,
      override protected val options: FileSourceOptions
  ) extends FilePartitionReaderFactory {
    override def supportColumnarReads(partition: InputPartition): Boolean = true

    override def buildReader(file: PartitionedFile): PartitionReader[InternalRow] =
      throw new IllegalStateException("Flashover's scan gives batches, not rows")

    override def buildColumnarReader(file: PartitionedFile): PartitionReader[ColumnarBatch] =
      new BatchReader(reader(file))
  }
}

/** Batches, behind the interface of V2 sources. */
private[scan] final class BatchReader(batches: Iterator[ColumnarBatch])
    extends PartitionReader[ColumnarBatch] {
  private var current: Option[ColumnarBatch] = None

  override def next(): Boolean = {
    current = batches.nextOption()
    current.nonEmpty
  }

  override def get(): ColumnarBatch = current.get
  override def close(): Unit = Some(batches).collect { case open: Closeable => open.close() }
}
