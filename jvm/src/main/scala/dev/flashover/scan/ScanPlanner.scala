package dev.flashover.scan

import org.apache.spark.sql.execution.FileSourceScanExec
import org.apache.spark.sql.execution.datasources.v2.{BatchScanExec, FileScan}
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.types.{ArrayType, DataType, MapType, StructType}

import dev.flashover.bridge.Library
import dev.flashover.scan.tables.IcebergSource

/** Gives our node for a scan of files, or the reason that it stays on Spark. */
object ScanPlanner {

  /** Marks the fields of a struct of paths into a variant, which the optimizer has pushed down. */
  private val VariantPath = "__VARIANT_METADATA_KEY"

  def plan(scan: FileSourceScanExec, mergeSplits: Boolean): Either[String, FileScanExec] = {
    val format = scan.relation.fileFormat
    NativeFormat
      .of(format)
      .fold(Option(s"Flashover has no reader for ${format.getClass.getSimpleName}")) { native =>
        refusal(native, request(scan, Nil)).orElse(refusal(scan.schema))
      }
      .toLeft(FlashoverScanExec(scan, mergeSplits && !scan.bucketedScan))
  }

  def plan(scan: BatchScanExec, mergeSplits: Boolean): Either[String, FileScanExec] =
    sourceOf(scan)
      .fold(Option(s"Flashover has no reader for ${scan.scan.getClass.getSimpleName}"))(_.refusal)
      .toLeft(FlashoverBatchScanExec(scan, mergeSplits && scan.keyGroupedPartitioning.isEmpty))

  /** The size of the files that are left after static pruning. */
  def estimatedBytes(scan: FileSourceScanExec): Long = FileAccess.listedBytes(scan)

  private[scan] def sourceOf(scan: BatchScanExec): Option[NativeSource] = scan.scan match {
    case files: FileScan => FileSource.of(files)
    case other if IcebergSource.reads(other) => Some(new IcebergSource(scan.session, other))
    case _ => None
  }

  private[scan] def request(scan: FileSourceScanExec, filters: Seq[Filter]): FileRequest = {
    import scan.relation._
    FileRequest(sparkSession, fileFormat, dataSchema, scan.requiredSchema, filters, options)
  }

  private[scan] def refusal(format: NativeFormat, request: FileRequest): Option[String] = {
    val setting = "spark.sql.files.archive.reader.enabled"
    if (Shim.setting(setting).contains(true)) Some(s"$setting is set") else format.refusal(request)
  }

  /** Names a column whose type no batch can hold. */
  private[scan] def refusal(schema: StructType): Option[String] =
    schema
      .flatMap(field => refusalOf(field.dataType).map(_ + s" (column ${field.name})"))
      .headOption

  private def refusalOf(dataType: DataType): Option[String] = dataType match {
    case struct: StructType if struct.exists(_.metadata.contains(VariantPath)) =>
      Some("the type variant is not supported")
    case struct: StructType => struct.flatMap(field => refusalOf(field.dataType)).headOption
    case array: ArrayType => refusalOf(array.elementType)
    case map: MapType => refusalOf(map.keyType).orElse(refusalOf(map.valueType))
    case _ => Library.refusal(Constants.description(Seq(Constants.absent(dataType))))
  }
}
