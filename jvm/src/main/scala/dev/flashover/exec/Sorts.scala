package dev.flashover.exec

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions.{Attribute, NamedExpression, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical._
import org.apache.spark.sql.execution.{OrderPreservingUnaryExecNode, SparkPlan, UnaryExecNode}
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.OperatorMetrics.{InputRows, OutputRows}
import dev.flashover.describe.Describe

/** A child's columns, followed by those of a sort's keys that have to be computed. */
private final class SortInput(child: SparkPlan, order: Seq[SortOrder]) {
  val (pipeline, positions) =
    Pipeline.of(child).withKeys(Segment.bind(order.map(_.child), child.output))

  def description(options: String*): String = Describe.list(
    "sort",
    Describe.types(pipeline.types),
    Describe.orderKeys(order, positions),
    options
  )

  /** The child's columns of `sorted`. */
  def result(node: FlashoverExec)(sorted: => RDD[ColumnarBatch]): Pipeline =
    Pipeline.from(pipeline.types)(sorted).through(node).map(_.take(child.output.size))
}

final case class FlashoverSortExec(sortOrder: Seq[SortOrder], global: Boolean, child: SparkPlan)
    extends FusedExec
    with UnaryExecNode {
  override def output: Seq[Attribute] = child.output
  override def outputOrdering: Seq[SortOrder] = sortOrder
  override def outputPartitioning: Partitioning = child.outputPartitioning

  @transient private lazy val input = new SortInput(child, sortOrder)

  override def descriptions: Seq[String] = input.pipeline.descriptions :+ input.description()

  override def pipeline: Pipeline =
    input.result(this)(runOperator(input.pipeline.run(this), input.description()))

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

/** ORDER BY with LIMIT. As in Spark, `limit` counts the rows that `offset` then skips. */
final case class FlashoverTopKExec(
    limit: Int,
    offset: Int,
    sortOrder: Seq[SortOrder],
    projectList: Seq[NamedExpression],
    child: SparkPlan
) extends FusedExec
    with OrderPreservingUnaryExecNode {
  override def output: Seq[Attribute] = projectList.map(_.toAttribute)
  override def outputPartitioning: Partitioning = SinglePartition
  override protected def outputExpressions: Seq[NamedExpression] = projectList
  override protected def orderingExpressions: Seq[SortOrder] = sortOrder

  override protected def ownMetrics: Map[String, SQLMetric] = BlockShuffle.metrics(sparkContext)

  @transient private lazy val input = new SortInput(child, sortOrder)

  private def best(skip: Int): String =
    input.description(Describe.list("limit", limit), Describe.list("offset", skip))

  override def descriptions: Seq[String] = input.pipeline.descriptions :+ best(offset)

  override def pipeline: Pipeline = input
    .result(this)(bestOfAll(input.pipeline.run(this)))
    .map(_.project(Segment.bind(projectList, child.output)).evaluateAll)

  private def bestOfAll(batches: RDD[ColumnarBatch]): RDD[ColumnarBatch] =
    if (batches.getNumPartitions == 1) runOperator(batches, best(offset))
    else {
      val types = input.pipeline.types
      val candidates = runOperator(batches, best(skip = 0), OutputRows)
      val context = operatorContext.without(InputRows, OutputRows)
      val shuffle =
        new BlockShuffle(candidates, types, types.size, BlockShuffle.Single, context, metrics, conf)
      runOperator(shuffle.read(), best(offset), InputRows)
    }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
