package dev.flashover.scan

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{AttributeReference, Expression, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.connector.read.PartitionReaderFactory
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.datasources.v2._
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.flashover.Shim

import dev.flashover.bridge.OperatorContext

/** A V2 source whose files C reads. */
private[scan] trait NativeSource {
  def refusal: Option[String]
  def descriptions: Seq[String]

  /** The columnar readers of the source's partitions. `sparks` are its own. */
  def readers(sparks: PartitionReaderFactory, context: OperatorContext): PartitionReaderFactory
}

/**
 * Replaces the scan of a V2 source. The output and filters repeat those of `template`, so that
 * Spark's rules can see and change them.
 */
final case class FlashoverBatchScanExec(
    output: Seq[AttributeReference],
    runtimeFilters: Seq[Expression],
    mergeSplits: Boolean,
    template: BatchScanExec
) extends FileScanExec {

  @transient private lazy val sparkScan: BatchScanExec =
    Shim.withActive(session)(template.copy(output = output, runtimeFilters = runtimeFilters))

  @transient private lazy val source: NativeSource = ScanPlanner.sourceOf(template).get

  override def nodeName: String = s"Flashover${template.nodeName}"
  override def descriptions: Seq[String] = source.descriptions
  override def outputPartitioning: Partitioning = sparkScan.outputPartitioning
  override def outputOrdering: Seq[SortOrder] = sparkScan.outputOrdering

  override protected def sparkMetrics: Map[String, SQLMetric] = sparkScan.customMetrics

  override protected def splits: RDD[InternalRow] = sparkScan.inputRDD match {
    case sparks: DataSourceRDD =>
      val parts =
        sparks.partitions.toList.map(_.asInstanceOf[DataSourceRDDPartition]).map(SourceParts.of)
      val readers = source.readers(sparkScan.readerFactory, operatorContext)
      new DataSourceRDD(sparkContext, parts, readers, true, sparkScan.customMetrics)
    case empty => empty
  }

  override def simpleString(maxFields: Int): String =
    "Flashover" + sparkScan.simpleString(maxFields)

  override protected def doCanonicalize(): SparkPlan =
    FlashoverBatchScanExec(sparkScan.doCanonicalize(), mergeSplits)
}

object FlashoverBatchScanExec {
  def apply(scan: BatchScanExec, mergeSplits: Boolean): FlashoverBatchScanExec =
    FlashoverBatchScanExec(scan.output, scan.runtimeFilters, mergeSplits, scan)
}
