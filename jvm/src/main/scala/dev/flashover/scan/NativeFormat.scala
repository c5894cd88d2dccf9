package dev.flashover.scan

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.{LocalFileSystem, RawLocalFileSystem}
import org.apache.spark.{SparkException, TaskKilledException}
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.datasources.{FileFormat, PartitionedFile}
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat
import org.apache.spark.sql.execution.datasources.text.TextFileFormat
import org.apache.spark.sql.flashover.QuickConfiguration
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.types.StructType
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{NativeException, OperatorContext}
import dev.flashover.describe.Describe.{list, quote}
import dev.flashover.scan.parquet.ParquetFormat
import dev.flashover.scan.tables.DeltaFormat
import dev.flashover.scan.text.{CsvFormat, JsonFormat, TextFormat}

/** What a scan wants from the inside of its files. `format` is Spark's V1 source for them. */
final case class FileRequest(
    spark: SparkSession,
    format: FileFormat,
    dataSchema: StructType,
    requiredSchema: StructType,
    filters: Seq[Filter],
    options: Map[String, String]
) {
  lazy val hadoopConf: Configuration =
    new QuickConfiguration(spark.sessionState.newHadoopConfWithOptions(options))

  /** Spark's own reader of these columns. */
  def sparkReader(schema: StructType = requiredSchema): PartitionedFile => Iterator[InternalRow] =
    format.buildReaderWithPartitionValues(
      spark,
      dataSchema,
      new StructType,
      schema,
      filters,
      options + (FileFormat.OPTION_RETURNING_BATCH -> "false"),
      hadoopConf
    )
}

/** A kind of file that C reads. Listing, splitting and the columns of paths are common to all. */
trait NativeFormat {
  def name: String

  /** Why Spark must do the whole scan. What depends on a file is left to the reader. */
  def refusal(request: FileRequest): Option[String]

  /** The operators to check and compile ahead. */
  def descriptions(request: FileRequest): Seq[String] = Nil

  /** Made on the driver, for tasks to call. */
  def reader(request: FileRequest, context: OperatorContext): NativeFormat.Reader
}

object NativeFormat {

  /** Gives batches of the required columns of one split, and is closed if it is `Closeable`. */
  type Reader = PartitionedFile => Iterator[ColumnarBatch]

  /** A subclass of one of Spark's formats may read in any way, so classes must match exactly. */
  def of(format: FileFormat): Option[NativeFormat] = Option(format.getClass).collect {
    case kind if kind == classOf[ParquetFileFormat] => ParquetFormat
    case kind if kind.getName == DeltaFormat.ClassName => DeltaFormat
    case kind if kind == classOf[TextFileFormat] => TextFormat
    case kind if kind == classOf[CSVFileFormat] => CsvFormat
    case kind if kind == classOf[JsonFileFormat] => JsonFormat
  }

  /** The items that tell an operator where the file is. Empty unless C can read it itself. */
  def localPaths(file: PartitionedFile, conf: Configuration): Seq[String] = {
    val path = file.toPath
    path.getFileSystem(conf) match {
      case system if system.getUri.getScheme != "file" => Nil
      case raw: RawLocalFileSystem => Seq(list("file", quote(raw.pathToFile(path).getPath)))
      case checked: LocalFileSystem =>
        val sums = Seq(checked.pathToFile(checked.getChecksumFile(path))).filter(_.exists)
        list("file", quote(checked.pathToFile(path).getPath)) +:
          sums.map(found => list("checksums", quote(found.getPath)))
      case _ => Nil
    }
  }

  /** Whether another reader may do better. */
  def isAboutFile(failure: Throwable): Boolean = failure match {
    case ours: NativeException =>
      import NativeException.{Corrupt, Io, Unsupported}
      Seq(Unsupported, Corrupt, Io).contains(ours.status)
    case _ => !failure.isInstanceOf[TaskKilledException]
  }

  /**
   * With `ignoreCorruptFiles` Spark takes any `RuntimeException` for damage, and drops the rest of
   * the file. A failure of our own must not lose rows so.
   */
  def notAboutFile(failure: Throwable): Throwable = failure match {
    case killed: TaskKilledException => killed
    case _ => new SparkException(failure.getMessage, failure)
  }
}
