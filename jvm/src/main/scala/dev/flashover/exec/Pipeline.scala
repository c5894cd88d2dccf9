package dev.flashover.exec

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.OperatorMetrics
import dev.flashover.bridge.OperatorMetrics.{InputRows, OutputRows}

/** A node that ends in a segment, which the node above it extends and runs. */
trait FusedExec extends FlashoverExec {
  def pipeline: Pipeline

  final override protected def doExecuteColumnar(): RDD[ColumnarBatch] = pipeline.run(this)
}

/** A source of batches, and the segment that `nodes` have made of their work on them so far. */
final case class Pipeline(
    source: () => RDD[ColumnarBatch],
    segment: Segment,
    nodes: Vector[FlashoverExec]
) {
  def types: Seq[DataType] = segment.outputTypes

  def map(change: Segment => Segment): Pipeline = copy(segment = change(segment))

  def through(node: FlashoverExec): Pipeline = copy(nodes = nodes :+ node)

  def withKeys(keys: Seq[Expression]): (Pipeline, Seq[Int]) = {
    val (extended, positions) = segment.withKeys(keys)
    (copy(segment = extended), positions)
  }

  def descriptions: Seq[String] = if (isIdle) Nil else Leg.of(segment).map(_.description)

  /** The batches for `consumer`, which may have added expressions of its own. */
  def run(consumer: FlashoverExec): RDD[ColumnarBatch] = {
    (nodes :+ consumer).foreach(_.awaitSubqueries())
    val input = source() // first, as it awaits the subqueries of any work that was postponed
    if (isIdle) input else Shim.mapPartitions(input)(runner(consumer))
  }

  /** What `run` does to the source's batches in a task. Call it once the subqueries have run. */
  def runner(consumer: FlashoverExec): Iterator[ColumnarBatch] => Iterator[ColumnarBatch] = {
    val first = nodes.headOption.getOrElse(consumer)
    val work = first.operatorContext.without(InputRows, OutputRows)
    val legs = if (isIdle) Nil else Leg.of(segment.withSubqueryResults)
    val runners = legs.zipWithIndex.map { case (leg, index) =>
      val inner = Seq(InputRows).filter(_ => index > 0) ++
        Seq(OutputRows).filter(_ => index < legs.size - 1)
      val metrics = work.metrics ++ rowCounts.without(inner: _*)
      (leg.runner(first.replayReasons), work.copy(metrics = metrics))
    }
    runners.foldLeft(_) { case (earlier, (run, context)) => run(context, earlier) }
  }

  private def rowWiseNodes = nodes.filter(_.isInstanceOf[RowWiseExec])

  private def isIdle = segment.isIdentity && rowWiseNodes.isEmpty

  /** A segment counts rows only at its ends, so the first filter is credited with every drop. */
  private def rowCounts: OperatorMetrics = {
    val unfiltered = rowWiseNodes.takeWhile(!_.isInstanceOf[FlashoverFilterExec]).size
    val targets = rowWiseNodes.zipWithIndex.flatMap { case (node, index) =>
      Seq(
        (if (index <= unfiltered) InputRows else OutputRows) -> node.metrics("numInputRows"),
        (if (index < unfiltered) InputRows else OutputRows) -> node.metrics("numOutputRows")
      )
    }
    new OperatorMetrics(targets.toArray)
  }
}

object Pipeline {
  def of(plan: SparkPlan): Pipeline = plan match {
    case fused: FusedExec => fused.pipeline
    case _ => from(plan.output.map(_.dataType))(plan.executeColumnar())
  }

  def from(types: Seq[DataType])(source: => RDD[ColumnarBatch]): Pipeline =
    Pipeline(() => source, Segment(types), Vector.empty)
}
