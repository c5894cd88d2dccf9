package dev.flashover.scan.tables

import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.connector.read.{PartitionReaderFactory, Scan}
import org.apache.spark.sql.execution.datasources.parquet.{
  ParquetFileFormat,
  ParquetOptions,
  ParquetUtils
}
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types._

import dev.flashover.bridge.OperatorContext
import dev.flashover.describe.Unsupported
import dev.flashover.scan.{FileRequest, NativeSource, ScanPlanner}
import dev.flashover.scan.parquet.{ParquetFormat, ScanRequest}

/**
 * A query's scan of an Iceberg table. Iceberg chooses and splits the files, whose columns have ids.
 */
private[scan] final class IcebergSource(spark: SparkSession, scan: Scan) extends NativeSource {
  import IcebergSource._

  /** Throws [[Unsupported]]. */
  private lazy val schema: StructType =
    withIds(scan.readSchema(), new Foreign(scan)("projection|expectedSchema")("asStruct"))
      .asInstanceOf[StructType]

  override def descriptions: Seq[String] = Nil

  override def refusal: Option[String] =
    try ScanPlanner.refusal(schema)
    catch { case refused: Unsupported => Some(refused.reason) }

  override def readers(
      own: PartitionReaderFactory,
      context: OperatorContext): PartitionReaderFactory = {
    val files = FileRequest(spark, new ParquetFileFormat, schema, schema, Nil, Options)
    val request = new ScanRequest(schema, Nil, Options, spark.sessionState.conf, likeSpark = false)
    new IcebergReaders(request, ParquetFormat.sharedConf(files, files.sparkReader()), own, context)
  }
}

private[scan] object IcebergSource {
  def reads(scan: Scan): Boolean =
    scan.getClass.getName == "org.apache.iceberg.spark.source.SparkBatchQueryScan"

  /** Spark's reader with these matches columns as Iceberg's does. */
  private val Options = Map(
    SQLConf.PARQUET_FIELD_ID_READ_ENABLED.key -> "true",
    SQLConf.IGNORE_MISSING_PARQUET_FIELD_ID.key -> "false",
    "spark.sql.legacy.parquet.returnNullStructIfAllFieldsMissing" -> "false",
    ParquetOptions.DATETIME_REBASE_MODE -> "CORRECTED",
    ParquetOptions.INT96_REBASE_MODE -> "CORRECTED",
    "ignoreCorruptFiles" -> "false"
  )

  /** Those whose values mean in a file what they would to Spark. */
  private val PlainTypes =
    "BOOLEAN INTEGER LONG FLOAT DOUBLE DECIMAL DATE TIMESTAMP STRING FIXED BINARY".split(' ').toSet

  /** Iceberg's specification keeps the ids above this for columns such as `_file`. */
  private val LastColumnId = Int.MaxValue - 200

  private def withIds(sparks: DataType, own: Foreign): DataType =
    (sparks, own("typeId").toString) match {
      case (StructType(fields), "STRUCT") if fields.length == own("fields").items.size =>
        StructType(
          fields.zip(own("fields").items).map { case (field, column) => withId(field, column) })
      case (array: ArrayType, "LIST") =>
        array.copy(elementType = withIds(array.elementType, own("elementType")))
      case (map: MapType, "MAP") =>
        map.copy(
          keyType = withIds(map.keyType, own("keyType")),
          valueType = withIds(map.valueType, own("valueType")))
      case (_, kind) if PlainTypes(kind) => sparks
      case _ => throw new Unsupported(s"Iceberg's own reader converts its type $own")
    }

  private def withId(field: StructField, column: Foreign): StructField = {
    val id = column("fieldId").as[Int]
    val hasDefault = column.has("initialDefault") && column("initialDefault").value != null
    if (id > LastColumnId || hasDefault) {
      throw new Unsupported(s"Iceberg's own reader supplies the column ${field.name}")
    }
    val metadata = new MetadataBuilder().putLong(ParquetUtils.FIELD_ID_METADATA_KEY, id).build()
    StructField(field.name, withIds(field.dataType, column("type")), field.nullable, metadata)
  }
}
