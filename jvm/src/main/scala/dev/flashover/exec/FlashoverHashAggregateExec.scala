package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec

import dev.flashover.exec.aggregate.{Inputs, Parts}

/**
 * Any of Spark's aggregates: a segment computes the keys and arguments, the `aggregate` operator
 * totals them, and the next segment makes Spark's buffers or results of the totals.
 *
 * @param buffersInVariables Spark would keep the buffers in variables of its code, and not in rows
 */
final case class FlashoverHashAggregateExec(
    requiredChildDistributionExpressions: Option[Seq[Expression]],
    groupingExpressions: Seq[NamedExpression],
    aggregateExpressions: Seq[AggregateExpression],
    aggregateAttributes: Seq[Attribute],
    initialInputBufferOffset: Int,
    resultExpressions: Seq[NamedExpression],
    wholeStage: Boolean,
    buffersInVariables: Boolean,
    child: SparkPlan
) extends BaseAggregateExec
    with FusedExec {
  override def isStreaming: Boolean = false
  override def numShufflePartitions: Option[Int] = None

  override lazy val allAttributes: AttributeSeq =
    child.output ++ aggregateBufferAttributes ++ aggregateAttributes ++
      aggregateExpressions.flatMap(_.aggregateFunction.inputAggBufferAttributes)

  /** Whether a later aggregate merges this one's groups, so that a key may come out twice. */
  private def isPartial: Boolean = requiredChildDistributionExpressions.isEmpty

  override def descriptions: Seq[String] = work.input.descriptions :+ work.description

  override def pipeline: Pipeline = Pipeline
    .from(work.totals.outputTypes)(runOperator(work.input.run(this), work.description))
    .through(this)
    .map(segment => results(segment.project(work.keysAndValues)))

  @transient private lazy val work = new Work

  private final class Work {
    private val upstream = Pipeline.of(child).map(_.evaluateAll)
    private val keys = Segment.bind(groupingExpressions, child.output)
    val totals = new Totals(keys)
    val keysAndValues: Seq[Expression] = Segment.columns(keys.map(_.dataType)) ++
      values(new Buffers(totals, upstream.segment, holdsLargeSums))
    val input: Pipeline = upstream.map(_.project(totals.inputs))
    val description: String = totals.description(isPartial)
  }

  private def givesBuffers: Boolean =
    aggregateExpressions.exists(call => call.mode == Partial || call.mode == PartialMerge)

  private def holdsLargeSums: Boolean = buffersInVariables ||
    !aggregateBufferAttributes.forall(part => UnsafeRow.isMutable(part.dataType))

  /**
   * Each function's buffer or result. The buffers to merge are the child's last columns, in the
   * order of their functions.
   */
  private def values(buffers: Buffers): Seq[Expression] = {
    def merges(call: AggregateExpression) = call.mode == PartialMerge || call.mode == Final
    def size(call: AggregateExpression) = call.aggregateFunction.aggBufferAttributes.size
    def bound[E <: Expression](expression: E) =
      BindReferences.bindReference(expression, child.output)
    val columns = Segment.columns(child.output.map(_.dataType))
    val parts = columns.takeRight(aggregateExpressions.filter(merges).map(size).sum).iterator
    aggregateExpressions.toVector.flatMap { call =>
      val (function, source) =
        if (merges(call)) (call.aggregateFunction, Parts(Seq.fill(size(call))(parts.next())))
        else (bound(call.aggregateFunction), Inputs(call.filter.map(bound)))
      if (givesBuffers) buffers.buffer(function, source) else Seq(buffers.result(function, source))
    }
  }

  /** `segment` gives the keys and then the values, which is all that a partial step needs. */
  private def results(segment: Segment): Segment =
    if (givesBuffers) segment
    else {
      val names = groupingExpressions.map(_.toAttribute) ++ aggregateAttributes
      val projected = segment.evaluateAll.project(Segment.bind(resultExpressions, names))
      if (wholeStage) projected else projected.evaluateAll
    }

  override protected def stringArgs: Iterator[Any] =
    Iterator(groupingExpressions, aggregateExpressions)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
