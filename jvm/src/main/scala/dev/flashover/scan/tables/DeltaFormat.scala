package dev.flashover.scan.tables

import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.types.StructType

import dev.flashover.bridge.OperatorContext
import dev.flashover.describe.Unsupported
import dev.flashover.scan.{FileRequest, NativeFormat}
import dev.flashover.scan.parquet.ParquetFormat

/**
 * The files of a Delta Lake table. Delta has chosen them by then, and its reader is Spark's, with
 * the columns' physical names and, where rows were deleted, a column that says which.
 */
private[scan] object DeltaFormat extends NativeFormat {
  val ClassName = "org.apache.spark.sql.delta.DeltaParquetFileFormat"

  override def name: String = "delta"

  override def refusal(request: FileRequest): Option[String] = try {
    val marksRows = request.requiredSchema.fieldNames.exists(_.startsWith("__delta_internal_")) ||
      new Foreign(request.format)("hasTablePath").as[Boolean]
    Option
      .when(marksRows)("Delta's own reader applies the table's deletion vectors")
      .orElse(ParquetFormat.refusal(physical(request)))
  } catch { case refused: Unsupported => Some(refused.reason) }

  override def reader(request: FileRequest, context: OperatorContext): NativeFormat.Reader =
    ParquetFormat.reader(physical(request), context)

  private def physical(request: FileRequest): FileRequest = {
    val delta = new Foreign(request.format)
    request.copy(
      format = new ParquetFileFormat,
      dataSchema = delta("prepareSchemaForRead", request.dataSchema).as[StructType],
      requiredSchema = delta("prepareSchemaForRead", request.requiredSchema).as[StructType],
      filters = delta("prepareFiltersForRead", request.filters).as[Seq[Filter]]
    )
  }
}
