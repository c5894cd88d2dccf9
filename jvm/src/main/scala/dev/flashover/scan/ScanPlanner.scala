package dev.flashover.scan

import org.apache.spark.sql.execution.FileSourceScanExec
import org.apache.spark.sql.execution.datasources.parquet.{ParquetFileFormat, ParquetUtils}
import org.apache.spark.sql.flashover.ScanShim
import org.apache.spark.sql.types.{ArrayType, DataType, MapType, StructField, StructType}

import dev.flashover.bridge.Library
import dev.flashover.describe.Describe

/** Decides whether a file scan can be ours. What depends on a file is left to [[FileReader]]. */
object ScanPlanner {

  /**
   * Our node for `scan`, or the reason that it stays on Spark. With `mergeSplits`, a task may read
   * several of Spark's partitions, in their order.
   */
  def plan(scan: FileSourceScanExec, mergeSplits: Boolean): Either[String, FlashoverScanExec] =
    refusal(scan).toLeft(FlashoverScanExec(scan, mergeSplits && !scan.bucketedScan))

  /** The size of the files that are left after static pruning. */
  def estimatedBytes(scan: FileSourceScanExec): Long = scan.selectedPartitions.totalFileSize

  private def refusal(scan: FileSourceScanExec): Option[String] = {
    val format = scan.relation.fileFormat
    val fields = scan.requiredSchema ++ scan.relation.partitionSchema
    if (format.getClass != classOf[ParquetFileFormat]) {
      Some(s"files are read only as plain Parquet, and these use ${format.getClass.getSimpleName}")
    } else if (ScanShim.isStreaming(scan)) {
      Some("the scan is part of a streaming query")
    } else if (scan.output.size != fields.size || fields.exists(isRowIndex)) {
      Some("the query reads the _metadata column")
    } else if (ParquetUtils.hasFieldIds(scan.requiredSchema)) {
      Some("the schema has Parquet field ids")
    } else if (!ParquetUtils.isBatchReadSupportedForSchema(scan.conf, scan.schema)) {
      Some("Spark's vectorized Parquet reader is off for these types, which changes their rules")
    } else {
      fields
        .flatMap(field => refusal(field.dataType).map(why => s"$why (column ${field.name})"))
        .headOption
    }
  }

  private def isRowIndex(field: StructField): Boolean = field.name == SparkFileReader.RowIndex.name

  private def refusal(dataType: DataType): Option[String] = dataType match {
    case _ if ScanShim.isVariantStruct(dataType) => Some("the type variant is not supported")
    case struct: StructType => struct.flatMap(field => refusal(field.dataType)).headOption
    case array: ArrayType => refusal(array.elementType)
    case map: MapType => refusal(map.keyType).orElse(refusal(map.valueType))
    case _ =>
      Library.refusal(Describe.list("parquet", Describe.list("columns", Columns.absent(dataType))))
  }
}
