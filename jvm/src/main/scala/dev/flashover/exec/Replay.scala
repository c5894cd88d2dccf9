package dev.flashover.exec

import org.apache.spark.TaskContext
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{
  BatchIterator,
  Operator,
  OperatorContext,
  OperatorMetrics,
  RowReader,
  RowWriter
}

/**
 * Runs a segment with Spark's own code, so that the values and errors are Spark's. `extra` follows
 * the segment's outputs.
 */
private final class SparkSegment(segment: Segment, extra: Seq[Expression]) {
  import SparkSegment.unshared

  private val values = new GenericInternalRow(segment.width - segment.inputs.size)
  private val row = new JoinedRow().withRight(values)
  private val partition = TaskContext.getPartitionId()

  private val steps: Seq[() => Boolean] = {
    var valueCount = 0
    segment.steps.map {
      case Segment.Keep(condition) =>
        val predicate = Predicate.create(unshared(condition))
        predicate.initialize(partition)
        () => predicate.eval(row)
      case Segment.Let(expressions) =>
        valueCount += expressions.size
        let(expressions, valueCount - expressions.size)
    }
  }

  private val output = initialized(UnsafeProjection.create(segment.outputs.map(unshared) ++ extra))

  /** None if a `Keep` drops the row. */
  def apply(input: InternalRow): Option[UnsafeRow] = {
    row.withLeft(input)
    if (steps.forall(step => step())) Some(output(row)) else None
  }

  private def let(expressions: Seq[Expression], first: Int): () => Boolean = {
    val projection = initialized(MutableProjection.create(expressions.map(unshared)))
    val types = expressions.map(_.dataType).toArray
    () => {
      val results = projection(row)
      for (i <- types.indices) values.update(first + i, results.get(i, types(i)))
      true
    }
  }

  private def initialized[P <: Projection](projection: P): P = {
    projection.initialize(partition)
    projection
  }
}

private object SparkSegment {

  /**
   * Keeps Spark from computing a repeated part ahead of its guards. Where the query's own code would
   * do that, the segment has a step for it.
   */
  def unshared(value: Expression): Expression =
    if (value.children.isEmpty) value
    else If(Literal.TrueLiteral, value, Literal(null, value.dataType))
}

/** Drives a compiled segment, and answers the rows that it defers. */
private final class SegmentIterator(
    operator: Operator,
    segment: Segment,
    reasons: ReplayReasons,
    batches: Iterator[ColumnarBatch]
) extends BatchIterator(operator, batches) {
  private lazy val spark = Answers(segment, extra = Seq(Literal.FalseLiteral))
  private lazy val dropped = RowWriter.flaggedNulls(segment.outputTypes)
  private lazy val answers = new RowWriter
  private val held = new HeldError

  override protected def replay(): Unit = {
    operator.takeReasons().foreach(reasons.add)
    val rows = new RowReader(operator.bytes(), operator.count, segment.inputs.size)
    held.attempt(spark(rows).foreach(answer => answers.add(answer.getOrElse(dropped))))
    answers.moveTo(operator)
  }

  override protected def raise(): Unit = {
    held.raise()
    super.raise()
  }
}

private object SegmentIterator {

  /**
   * Has Spark answer every row. C can refuse a segment that planning accepted piece by piece, or
   * before its subqueries had values.
   */
  def onSpark(
      context: OperatorContext,
      segment: Segment,
      batches: Iterator[ColumnarBatch]
  ): Iterator[ColumnarBatch] = {
    import OperatorMetrics.{InputRows, OutputRows, ReplayedRows}
    val rows = Rows.fromBatches(context.without(OutputRows), segment.inputs, batches)
    val answers = Answers(segment, extra = Nil)(rows).flatMap { answer =>
      context.metrics.add(ReplayedRows, 1)
      answer
    }
    Rows.toBatches(context.without(InputRows), segment.outputTypes, answers)
  }
}
