package dev.flashover.exec

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.catalyst.plans.physical.{Partitioning, UnknownPartitioning}
import org.apache.spark.sql.execution.{SparkPlan, UnionExec}
import org.apache.spark.sql.flashover.LineShim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.describe.SparkClass

/**
 * Spark's `Union`, for batches. Spark's own would append their partitions even where it has promised
 * to pair them up.
 */
final case class UnionBatchesExec(
    override val outputPartitioning: Partitioning,
    children: Seq[SparkPlan]
) extends SparkPlan {
  @transient override lazy val output: Seq[Attribute] = UnionExec(children).output
  override def supportsColumnar: Boolean = true

  /** A union of partitions that each have a key keeps them all. */
  private def pairsUp: Boolean = outputPartitioning match {
    case _: UnknownPartitioning | SparkClass("KeyedPartitioning", _) => false
    case _ => true
  }

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] = {
    val parts = children.map(_.executeColumnar())
    lazy val filled = parts.filter(_.getNumPartitions > 0)
    if (!pairsUp || filled.isEmpty) sparkContext.union(parts)
    else LineShim.pairPartitions(filled, outputPartitioning.numPartitions)
  }

  override protected def doExecute(): RDD[InternalRow] =
    throw new IllegalStateException(s"$nodeName gives batches, not rows")

  override protected def withNewChildrenInternal(newChildren: IndexedSeq[SparkPlan]): SparkPlan =
    copy(children = newChildren)
}
