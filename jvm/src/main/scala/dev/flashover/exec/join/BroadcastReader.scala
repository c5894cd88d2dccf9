package dev.flashover.exec.join

import scala.annotation.tailrec

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec
import org.apache.spark.sql.execution.flashover.BroadcastShim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{OperatorContext, Parcel}
import dev.flashover.exec.Rows

/** Reads a broadcast, ours or Spark's, in a task. */
private object BroadcastReader {

  @tailrec def ours(plan: SparkPlan): Option[FlashoverBroadcastExec] = plan match {
    case stage: BroadcastQueryStageExec => ours(stage.plan)
    case reused: ReusedExchangeExec => ours(reused.child)
    case exchange: FlashoverBroadcastExec => Some(exchange)
    case _ => None
  }

  /** Waits for the broadcast. The result is for tasks to call. */
  def apply(plan: SparkPlan, context: OperatorContext): () => Iterator[ColumnarBatch] = {
    val types = plan.output.map(_.dataType).toVector
    ours(plan).map(_.parcels) match {
      case Some(parcels) =>
        () => Parcel.open(context.open(Rows.fromRowsDescription(types)), parcels.value.iterator)
      case None =>
        val relation = plan.executeBroadcast[Any]()
        () => Rows.toBatches(context, types, rowsOf(relation.value, types.size))
    }
  }

  private def rowsOf(relation: Any, columns: Int): Iterator[InternalRow] =
    if (BroadcastShim.hasNullKey(relation)) Iterator(new GenericInternalRow(columns))
    else BroadcastShim.rows(relation)
}
