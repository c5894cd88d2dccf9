package dev.flashover.bridge

import org.apache.spark.SparkContext
import org.apache.spark.sql.execution.metric.{SQLMetric, SQLMetrics}

/** Says which of the SQL tab's metrics each `fo_metric` of an operator adds to. */
final class OperatorMetrics(private val targets: Array[(Int, SQLMetric)]) extends Serializable {
  def add(metric: Int, amount: Long): Unit =
    targets.foreach { case (source, target) => if (source == metric) target += amount }

  /** For a node that runs several operators, and must count its rows only once. */
  def without(metrics: Int*): OperatorMetrics =
    new OperatorMetrics(targets.filterNot(target => metrics.contains(target._1)))

  def ++(other: OperatorMetrics): OperatorMetrics = new OperatorMetrics(targets ++ other.targets)
}

object OperatorMetrics {
  // The values of fo_metric.
  final val InputRows = 0
  final val OutputRows = 1
  final val ReplayedRows = 2
  final val GpuBatches = 3
  final val BytesRead = 4
  final val WorkTime = 5
  final val CompileTime = 6
  final val GateTime = 7
  final val ReadTime = 8
  final val CopyTime = 9
  final val SpilledBytes = 10
  final val Count = 11

  /** Only the JVM counts this one. */
  final val ReplayTime = Count

  private val Names = Seq(
    InputRows -> "numInputRows",
    OutputRows -> "numOutputRows",
    ReplayedRows -> "replayedRows",
    GpuBatches -> "gpuBatches",
    BytesRead -> "bytesRead",
    WorkTime -> "workTime",
    CompileTime -> "compileTime",
    GateTime -> "gpuWaitTime",
    ReadTime -> "readTime",
    CopyTime -> "copyTime",
    ReplayTime -> "replayTime",
    SpilledBytes -> "spilledBytes"
  )

  /** The metrics that every node has. Scans and shuffles add `bytesRead`. */
  def create(spark: SparkContext): Map[String, SQLMetric] = Map(
    "numInputRows" -> SQLMetrics.createMetric(spark, "number of input rows"),
    "numOutputRows" -> SQLMetrics.createMetric(spark, "number of output rows"),
    "replayedRows" -> SQLMetrics.createMetric(spark, "rows answered by Spark"),
    "gpuBatches" -> SQLMetrics.createMetric(spark, "batches on the GPU"),
    "workTime" -> SQLMetrics.createNanoTimingMetric(spark, "work time"),
    "compileTime" -> SQLMetrics.createNanoTimingMetric(spark, "compile time"),
    "gpuWaitTime" -> SQLMetrics.createNanoTimingMetric(spark, "time waiting for the GPU"),
    "readTime" -> SQLMetrics.createNanoTimingMetric(spark, "read time"),
    "copyTime" -> SQLMetrics.createNanoTimingMetric(spark, "copy time"),
    "replayTime" -> SQLMetrics.createNanoTimingMetric(spark, "time of Spark's answers"),
    "spilledBytes" -> SQLMetrics.createSizeMetric(spark, "spill size")
  )

  /** Sends each `fo_metric` to the node's metric of the usual name. */
  def apply(metrics: Map[String, SQLMetric]): OperatorMetrics = new OperatorMetrics(
    Names.flatMap { case (source, name) => metrics.get(name).map(source -> _) }.toArray
  )
}
