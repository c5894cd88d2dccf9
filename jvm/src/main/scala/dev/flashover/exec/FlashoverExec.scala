package dev.flashover.exec

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.trees.TreeNodeTag
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.Settings
import dev.flashover.bridge.{BatchIterator, OperatorContext, OperatorMetrics}

/**
 * A plan node whose work is done in C. Its batches are `NativeBatch`es, which only another such
 * node can read.
 */
trait FlashoverExec extends SparkPlan {

  /**
   * The operators that the node's tasks open, so that they can be checked, shown and compiled
   * ahead. It must be cheap, and may throw `Unsupported`.
   */
  def descriptions: Seq[String]

  /** Metrics besides those that every node has. */
  protected def ownMetrics: Map[String, SQLMetric] = Map.empty

  override lazy val metrics: Map[String, SQLMetric] =
    OperatorMetrics.create(sparkContext) ++ ownMetrics

  @transient final lazy val replayReasons: ReplayReasons = {
    val reasons = new ReplayReasons
    sparkContext.register(reasons)
    reasons
  }

  /** Made on the driver, for the node's tasks to open operators with. */
  final def operatorContext: OperatorContext =
    OperatorContext(
      getTagValue(FlashoverExec.DeviceTag).getOrElse(Settings(conf).device),
      OperatorMetrics(metrics))

  /** A node that is fused into another is never executed, so its subqueries are awaited here. */
  final def awaitSubqueries(): Unit = executeQuery(())

  /** Runs an operator from batches to batches, with all metrics but the `uncounted`. */
  final protected def runOperator(
      input: RDD[ColumnarBatch],
      description: String,
      uncounted: Int*
  ): RDD[ColumnarBatch] = {
    val context = operatorContext.without(uncounted: _*)
    Shim.mapPartitions(input)(new BatchIterator(context.open(description), _))
  }

  override def supportsColumnar: Boolean = true

  override protected def doExecute(): RDD[InternalRow] =
    throw new IllegalStateException(s"$nodeName gives batches, not rows")
}

object FlashoverExec {

  /** The device that pricing chose, where the setting left a choice. */
  val DeviceTag: TreeNodeTag[String] = TreeNodeTag("flashover.device")
}
