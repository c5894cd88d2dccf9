package dev.flashover.exec.join

import java.util.concurrent.Future

import org.apache.spark.broadcast.Broadcast
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.catalyst.plans.logical.Statistics
import org.apache.spark.sql.catalyst.plans.physical._
import org.apache.spark.sql.execution.{ColumnarToRowTransition, LeafExecNode, SparkPlan}
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec
import org.apache.spark.sql.execution.flashover.BroadcastShim
import org.apache.spark.sql.flashover.{QuickCollect, Shim}

import dev.flashover.bridge.{OperatorIterator, Parcel}
import dev.flashover.describe.Describe
import dev.flashover.exec._

/**
 * Sends a join's build side to every task, as parcels of rows. AQE runs it before it is known who
 * will join, so it also makes the relation that Spark's joins and partition pruning ask for.
 */
final case class FlashoverBroadcastExec(mode: BroadcastMode, child: SparkPlan)
    extends CarriedBroadcast
    with FlashoverExec
    with ColumnarToRowTransition {
  override def supportsColumnar: Boolean = false
  override def outputPartitioning: Partitioning = BroadcastPartitioning(mode)

  /** Every task reads each parcel with launches of its own, so they are large. */
  private def toRows: String =
    Rows.toRowsDescription(output.map(_.dataType), Describe.list("bytes", 4 << 20))

  override def descriptions: Seq[String] = Pipeline.of(child).descriptions :+ toRows

  /** Spark's own exchange minds the threads, the limits, the timeout and cancelling. */
  @transient override protected lazy val carrier: BroadcastExchangeExec =
    Shim.withActive(session) {
      BroadcastExchangeExec(IdentityBroadcastMode, ParcelSource(() => parcelsOfChild))
    }

  private def parcelsOfChild: RDD[InternalRow] = {
    val (context, description) = (operatorContext, toRows)
    Shim.mapPartitions(Pipeline.of(child).run(this)) { batches =>
      new OperatorIterator[InternalRow](context.open(description)) {
        override protected def input(): Unit = operator.giveNext(batches)
        override protected def output(): InternalRow = Parcel.of(operator)
      }
    }
  }

  def parcels: Broadcast[Array[InternalRow]] = carrier.executeBroadcast()

  /** Spark keeps the result. A lazy val would hold this node's lock, which `parcels` waits for. */
  override def doExecuteBroadcast[T](): Broadcast[T] = {
    val all = parcels.value
    val rows = all.iterator.flatMap(Parcel.rows(_, output.size)).map(_.copy())
    val relation = mode.transform(rows, Some(all.map(Parcel.count).sum))
    BroadcastShim.broadcast(this, relation).asInstanceOf[Broadcast[T]]
  }

  override protected def doPrepare(): Unit = carrier.prepare()
  override def relationFuture: Future[Broadcast[Any]] = carrier.relationFuture

  override protected def completionFuture: scala.concurrent.Future[Broadcast[Any]] =
    carrier.completionFuture

  override def runtimeStatistics: Statistics =
    carrier.runtimeStatistics.copy(rowCount = Some(BigInt(metrics("numInputRows").value)))

  /** It runs only once, however often the query does. */
  override def resetMetrics(): Unit = ()

  override protected def doCanonicalize(): SparkPlan =
    FlashoverBroadcastExec(mode.canonicalized, child.canonicalized)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

private final case class ParcelSource(parcels: () => RDD[InternalRow])
    extends LeafExecNode
    with QuickCollect {
  override val output: Seq[Attribute] = Parcel.columns
  override protected def doExecute(): RDD[InternalRow] = parcels()
}
