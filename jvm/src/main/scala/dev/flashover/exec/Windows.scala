package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{SparkPlan, UnaryExecNode}

import dev.flashover.describe.Describe
import dev.flashover.describe.Describe.list

/** A node with a window's PARTITION BY and ORDER BY. */
sealed trait WindowedExec extends FusedExec with UnaryExecNode {
  def partitionSpec: Seq[Expression]
  def orderSpec: Seq[SortOrder]

  final override def outputPartitioning: Partitioning = child.outputPartitioning

  final protected def keys: Seq[SortOrder] = partitionSpec.map(SortOrder(_, Ascending)) ++ orderSpec

  final protected def describeKeys(positions: Seq[Int]): Seq[String] =
    Seq(Describe.orderKeys(keys, positions), list("partition-keys", partitionSpec.size))
}

/**
 * A segment computes the keys, arguments and bounds, the `window` operator ranks the rows and
 * totals their frames, and the next segment makes Spark's results of that.
 */
final case class FlashoverWindowExec(
    windowExpression: Seq[NamedExpression],
    partitionSpec: Seq[Expression],
    orderSpec: Seq[SortOrder],
    child: SparkPlan
) extends WindowedExec {
  override def output: Seq[Attribute] = child.output ++ windowExpression.map(_.toAttribute)
  override def outputOrdering: Seq[SortOrder] = child.outputOrdering

  override def descriptions: Seq[String] = work.input.descriptions :+ work.description

  override def pipeline: Pipeline = Pipeline
    .from(work.outputTypes)(runOperator(work.input.run(this), work.description))
    .through(this)
    .map(_.project(work.checksAndResults).evaluateAll)
    .map(all => all.copy(outputs = all.outputs.takeRight(output.size)))

  @transient private lazy val work = new Work

  private final class Work {
    private val upstream = Pipeline.of(child).map(_.evaluateAll)
    private val functions = new WindowFunctions(FlashoverWindowExec.this, upstream.segment)
    private val positions = keys.map(key => functions.inputOf(key.child))
    private val columns = functions.outputs

    val input: Pipeline = upstream.map(_.project(functions.inputs))
    val outputTypes = columns.map(_.dataType)
    val description: String =
      list("window", Describe.types(input.types), describeKeys(positions), functions.description)

    val checksAndResults: Seq[Expression] = {
      val results = windowExpression.map(_.transformDown { case call: WindowExpression =>
        functions.valueOf(call)
      })
      Segment.bind(functions.checks ++ child.output ++ results, columns)
    }
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

/** The rows of each partition up to a rank, sorted. Its input need not be. */
final case class FlashoverWindowGroupLimitExec(
    partitionSpec: Seq[Expression],
    orderSpec: Seq[SortOrder],
    ranking: String,
    limit: Int,
    child: SparkPlan
) extends WindowedExec {
  override def output: Seq[Attribute] = child.output
  override def outputOrdering: Seq[SortOrder] = keys

  @transient private lazy val input = new SortInput(child, keys)

  private def description: String = list(
    "group-limit",
    Describe.types(input.pipeline.types),
    describeKeys(input.positions),
    list("by", ranking),
    list("limit", limit)
  )

  override def descriptions: Seq[String] = input.pipeline.descriptions :+ description

  override def pipeline: Pipeline =
    input.result(this)(runOperator(input.pipeline.run(this), description))

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
