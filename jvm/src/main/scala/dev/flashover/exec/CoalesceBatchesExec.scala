package dev.flashover.exec

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{CoalesceExec, SparkPlan, UnaryExecNode}
import org.apache.spark.sql.vectorized.ColumnarBatch

/** Spark's `Coalesce`, for batches. It only joins partitions, so it does not bear our name. */
final case class CoalesceBatchesExec(numPartitions: Int, child: SparkPlan) extends UnaryExecNode {
  override def output: Seq[Attribute] = child.output
  override def outputPartitioning: Partitioning =
    CoalesceExec(numPartitions, child).outputPartitioning
  override def supportsColumnar: Boolean = true

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] =
    CoalesceBatchesExec.coalesce(child.executeColumnar(), numPartitions)

  override protected def doExecute(): RDD[InternalRow] =
    throw new IllegalStateException(s"$nodeName gives batches, not rows")

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

object CoalesceBatchesExec {
  def coalesce(batches: RDD[ColumnarBatch], partitions: Int): RDD[ColumnarBatch] =
    if (batches.getNumPartitions == 0 && partitions == 1) {
      batches.sparkContext.parallelize(Seq.empty[ColumnarBatch], 1)
    } else if (batches.getNumPartitions <= partitions) batches
    else batches.coalesce(partitions)
}
