package dev.flashover.scan

import org.apache.spark.rdd.{PartitionCoalescer, PartitionGroup, RDD}
import org.apache.spark.sql.catalyst.expressions.{Attribute, Expression, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{FileSourceScanExec, LeafExecNode, SparkPlan}
import org.apache.spark.sql.execution.metric.{SQLMetric, SQLMetrics}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.exec.FlashoverExec

/**
 * Reads Parquet files in C. It is Spark's own scan with another reader of single files, so Spark
 * still lists, prunes and splits them, and decides what a failure means.
 *
 * The output and filters repeat those of `template`, so that Spark's rules can see and change them.
 */
final case class FlashoverScanExec(
    output: Seq[Attribute],
    partitionFilters: Seq[Expression],
    dataFilters: Seq[Expression],
    mergeSplits: Boolean,
    template: FileSourceScanExec
) extends LeafExecNode
    with FlashoverExec {

  private def sparkScan: FileSourceScanExec =
    template.copy(output = output, partitionFilters = partitionFilters, dataFilters = dataFilters)

  @transient private lazy val source: FileSourceScanExec = {
    val relation = template.relation
    val format = new NativeParquetFormat(() => operatorContext)
    relation.sparkSession.withActive {
      sparkScan.copy(relation = relation.copy(fileFormat = format)(relation.sparkSession))
    }
  }

  override def nodeName: String =
    s"FlashoverScan parquet ${template.tableIdentifier.fold("")(_.unquotedString)}".trim

  override def descriptions: Seq[String] = Nil
  override def outputPartitioning: Partitioning = source.outputPartitioning
  override def outputOrdering: Seq[SortOrder] = source.outputOrdering

  override protected def ownMetrics: Map[String, SQLMetric] =
    source.driverMetrics + ("bytesRead" -> SQLMetrics.createSizeMetric(sparkContext, "bytes read"))

  override def simpleString(maxFields: Int): String =
    source.simpleString(maxFields).replaceFirst("FileScan", "FlashoverScan")

  override def verboseString(maxFields: Int): String = simpleString(maxFields)

  override def verboseStringWithOperatorId(): String =
    formattedNodeName + source.verboseStringWithOperatorId().trim.dropWhile(_ != '\n') + "\n"

  override protected def doCanonicalize(): SparkPlan =
    FlashoverScanExec(sparkScan.doCanonicalize(), mergeSplits)

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] = {
    val splits = source.inputRDD.asInstanceOf[RDD[ColumnarBatch]]
    val tasks = AdjacentSplits.taskCount(splits.getNumPartitions, sparkContext.defaultParallelism)
    if (!mergeSplits || tasks == splits.getNumPartitions) splits
    else splits.coalesce(tasks, shuffle = false, Some(AdjacentSplits))
  }
}

object FlashoverScanExec {
  def apply(scan: FileSourceScanExec, mergeSplits: Boolean): FlashoverScanExec =
    FlashoverScanExec(scan.output, scan.partitionFilters, scan.dataFilters, mergeSplits, scan)
}

/** Gives each task a run of splits, since a task's fixed cost rivals that of reading one. */
private object AdjacentSplits extends PartitionCoalescer with Serializable {
  private val TasksPerCore = 2

  /** Keeps a retry cheap, and leaves tasks for executors that have yet to start. */
  private val MostSplitsPerTask = 8

  def taskCount(splits: Int, cores: Int): Int =
    splits.min((TasksPerCore * cores).max((splits - 1) / MostSplitsPerTask + 1))

  override def coalesce(tasks: Int, parent: RDD[_]): Array[PartitionGroup] = {
    val splits = parent.partitions
    def first(task: Int): Int = (task.toLong * splits.length / tasks).toInt
    Array.tabulate(tasks) { task =>
      val group = new PartitionGroup(parent.preferredLocations(splits(first(task))).headOption)
      group.partitions ++= splits.slice(first(task), first(task + 1))
      group
    }
  }
}
