package dev.flashover.exec

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution._
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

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

final case class FlashoverColumnarToRowExec(child: SparkPlan)
    extends TransitionExec
    with ColumnarToRowTransition {
  override def supportsColumnar: Boolean = false

  override def descriptions: Seq[String] =
    Pipeline.of(child).descriptions :+ Rows.toRowsDescription(types)

  override protected def doExecute(): RDD[InternalRow] = {
    val (context, columnTypes) = (operatorContext, types)
    Shim.mapPartitions[ColumnarBatch, InternalRow](Pipeline.of(child).run(this))(
      Rows.fromBatches(context, columnTypes, _)
    )
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
