package dev.flashover.exec

import org.apache.spark.{Partition, TaskContext}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution._
import org.apache.spark.sql.flashover.{QuickCollect, Shim}
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.OperatorContext

/** A border between Spark's rows and our batches. */
sealed trait TransitionExec extends FlashoverExec with UnaryExecNode {
  override def output: Seq[Attribute] = child.output
  override def outputOrdering: Seq[SortOrder] = child.outputOrdering
  override def outputPartitioning: Partitioning = child.outputPartitioning

  protected def types: Seq[DataType] = output.map(_.dataType).toVector
}

final case class FlashoverRowToColumnarExec(child: SparkPlan)
    extends TransitionExec
    with RowToColumnarTransition {
  override def descriptions: Seq[String] = Seq(Rows.fromRowsDescription(types))

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] = {
    val (context, columnTypes) = (operatorContext, types)
    Shim.mapPartitions(child.execute())(Rows.toBatches(context, columnTypes, _))
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

/** `child` gives Spark's own columnar batches, as its readers of ORC do. */
final case class FlashoverVectorsToColumnarExec(child: SparkPlan)
    extends TransitionExec
    with RowToColumnarTransition {
  override def descriptions: Seq[String] = Seq(Vectors.description(types))

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] = {
    val (context, columnTypes) = (operatorContext, types)
    Shim.mapPartitions(child.executeColumnar())(Vectors.toBatches(context, columnTypes, _))
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

final case class FlashoverColumnarToRowExec(child: SparkPlan)
    extends TransitionExec
    with ColumnarToRowTransition
    with QuickCollect {
  override def supportsColumnar: Boolean = false

  override def descriptions: Seq[String] =
    Pipeline.of(child).descriptions :+ Rows.toRowsDescription(types)

  override protected def doExecute(): RDD[InternalRow] =
    new RowsOfBatches(Pipeline.of(child).run(this), operatorContext, types)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

/** A class of its own, so that a reader that wants the batches can find them behind the rows. */
private[flashover] final class RowsOfBatches(
    batches: RDD[ColumnarBatch],
    val operators: OperatorContext,
    types: Seq[DataType]
) extends RDD[InternalRow](batches) {
  def source: RDD[ColumnarBatch] = firstParent[ColumnarBatch]

  override protected def getPartitions: Array[Partition] = source.partitions

  override def compute(split: Partition, task: TaskContext): Iterator[InternalRow] =
    Rows.fromBatches(operators, types, source.iterator(split, task))
}
