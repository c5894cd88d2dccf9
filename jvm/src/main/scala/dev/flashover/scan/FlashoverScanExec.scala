package dev.flashover.scan

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.{FileStatus, Path}
import org.apache.hadoop.mapreduce.Job
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, Expression, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{FileSourceScanExec, SparkPlan}
import org.apache.spark.sql.execution.datasources.{FileFormat, OutputWriterFactory, PartitionedFile}
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.sources.{DataSourceRegister, Filter}
import org.apache.spark.sql.types.StructType

/**
 * Replaces the scan of a V1 source. The output and filters repeat those of `template`, so that
 * Spark's rules can see and change them.
 */
final case class FlashoverScanExec(
    output: Seq[Attribute],
    partitionFilters: Seq[Expression],
    dataFilters: Seq[Expression],
    mergeSplits: Boolean,
    template: FileSourceScanExec
) extends FileScanExec {

  private def sparkScan: FileSourceScanExec =
    template.copy(output = output, partitionFilters = partitionFilters, dataFilters = dataFilters)

  private def format: NativeFormat = NativeFormat.of(template.relation.fileFormat).get

  /** It lacks the columns of `_metadata`, since Spark would add them as vectors of its own. */
  @transient private lazy val source: FileSourceScanExec = {
    val relation = template.relation
    val metadata = sparkScan.fileConstantMetadataColumns
    val standIn = new StandIn(
      relation.fileFormat,
      filters =>
        new WithConstants(
          format.reader(ScanPlanner.request(template, filters), operatorContext),
          relation.partitionSchema,
          metadata.map(column =>
            column.dataType -> MetadataColumns.valueOf(relation.fileFormat, column.name)),
          operatorContext
        )
    )
    Shim.withActive(relation.sparkSession) {
      val files = relation.copy(fileFormat = standIn)(relation.sparkSession)
      sparkScan.copy(relation = files, output = output.dropRight(metadata.size))
    }
  }

  override def nodeName: String =
    s"FlashoverScan ${format.name} ${template.tableIdentifier.fold("")(_.unquotedString)}".trim

  override def descriptions: Seq[String] = format.descriptions(ScanPlanner.request(template, Nil))
  override def outputPartitioning: Partitioning = source.outputPartitioning
  override def outputOrdering: Seq[SortOrder] = source.outputOrdering

  override protected def splits: RDD[InternalRow] = source.inputRDD
  override protected def sparkMetrics: Map[String, SQLMetric] = source.driverMetrics

  override def simpleString(maxFields: Int): String =
    source.simpleString(maxFields).replaceFirst("FileScan", "FlashoverScan")

  override def verboseStringWithOperatorId(): String =
    formattedNodeName + source.verboseStringWithOperatorId().trim.dropWhile(_ != '\n') + "\n"

  override protected def doCanonicalize(): SparkPlan =
    FlashoverScanExec(sparkScan.doCanonicalize(), mergeSplits)
}

object FlashoverScanExec {
  def apply(scan: FileSourceScanExec, mergeSplits: Boolean): FlashoverScanExec =
    FlashoverScanExec(scan.output, scan.partitionFilters, scan.dataFilters, mergeSplits, scan)
}

/** Is to Spark's scan what `format` is, but for its reader. */
private final class StandIn(format: FileFormat, reader: Seq[Filter] => NativeFormat.Reader)
    extends FileFormat
    with DataSourceRegister {
  override def toString: String = format.toString
  override def shortName(): String = format.asInstanceOf[DataSourceRegister].shortName()

  override def isSplitable(spark: SparkSession, options: Map[String, String], path: Path): Boolean =
    format.isSplitable(spark, options, path)

  override def inferSchema(
      spark: SparkSession,
      options: Map[String, String],
      files: Seq[FileStatus]
  ): Option[StructType] = format.inferSchema(spark, options, files)

  override def prepareWrite(
      spark: SparkSession,
      job: Job,
      options: Map[String, String],
      dataSchema: StructType
  ): OutputWriterFactory = format.prepareWrite(spark, job, options, dataSchema)

  override def buildReaderWithPartitionValues(
      spark: SparkSession,
      dataSchema: StructType,
      partitionSchema: StructType,
      requiredSchema: StructType,
      filters: Seq[Filter],
      options: Map[String, String],
      hadoopConf: Configuration
  ): PartitionedFile => Iterator[InternalRow] =
    reader(filters).asInstanceOf[PartitionedFile => Iterator[InternalRow]]
}
