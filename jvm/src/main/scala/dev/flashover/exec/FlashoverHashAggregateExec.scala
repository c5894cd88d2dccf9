package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec

/**
 * Any of Spark's aggregates: a segment computes the keys and arguments, the `aggregate` operator
 * totals them, and the next segment makes Spark's buffers or results of the totals.
 */
final case class FlashoverHashAggregateExec(
    requiredChildDistributionExpressions: Option[Seq[Expression]],
    groupingExpressions: Seq[NamedExpression],
    aggregateExpressions: Seq[AggregateExpression],
    aggregateAttributes: Seq[Attribute],
    initialInputBufferOffset: Int,
    resultExpressions: Seq[NamedExpression],
    wholeStage: Boolean,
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
    .map(segment => results(segment.project(work.keysAndBuffers)))

  @transient private lazy val work = new Work

  private final class Work {
    private val upstream = Pipeline.of(child).map(_.evaluateAll)
    private val keys = Segment.bind(groupingExpressions, child.output)
    val totals = new Totals(keys)
    val keysAndBuffers: Seq[Expression] =
      Segment.columns(keys.map(_.dataType)) ++ bufferValues(new Buffers(totals, upstream.segment))
    val input: Pipeline = upstream.map(_.project(totals.inputs))
    val description: String = totals.description(isPartial)
  }

  /** The buffers to merge are the child's last columns, in the order of their functions. */
  private def bufferValues(buffers: Buffers): Seq[Expression] = {
    def merges(call: AggregateExpression) = call.mode == PartialMerge || call.mode == Final
    def size(call: AggregateExpression) = call.aggregateFunction.aggBufferAttributes.size
    val columns = Segment.columns(child.output.map(_.dataType))
    val parts = columns.takeRight(aggregateExpressions.filter(merges).map(size).sum).iterator
    aggregateExpressions.toVector.flatMap { call =>
      if (merges(call)) buffers.merge(call.aggregateFunction, Seq.fill(size(call))(parts.next()))
      else {
        val function = BindReferences.bindReference(call.aggregateFunction, child.output)
        buffers.update(function, call.filter.map(BindReferences.bindReference(_, child.output)))
      }
    }
  }

  /** `segment` gives the keys and then the buffers, which is all that a partial step needs. */
  private def results(segment: Segment): Segment =
    if (aggregateExpressions.exists(call => call.mode == Partial || call.mode == PartialMerge)) {
      segment
    } else {
      val (keys, buffers) = Segment.columns(segment.outputTypes).splitAt(groupingExpressions.size)
      val parts = buffers.iterator
      val values = aggregateExpressions.toVector.map { call =>
        val function = call.aggregateFunction.asInstanceOf[DeclarativeAggregate]
        val partOf = AttributeMap(function.aggBufferAttributes.map(_ -> parts.next()))
        function.evaluateExpression.transformUp { case part: Attribute => partOf(part) }
      }
      val names = groupingExpressions.map(_.toAttribute) ++ aggregateAttributes
      val evaluated = segment.evaluateAll.project(keys ++ values).evaluateAll
      val projected = evaluated.project(Segment.bind(resultExpressions, names))
      if (wholeStage) projected else projected.evaluateAll
    }

  override protected def stringArgs: Iterator[Any] =
    Iterator(groupingExpressions, aggregateExpressions)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
