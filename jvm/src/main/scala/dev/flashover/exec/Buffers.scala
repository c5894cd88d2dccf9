package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.catalyst.expressions.aggregate.{AggregateFunction, DeclarativeAggregate}

import dev.flashover.exec.aggregate._

/**
 * Computes the buffers and results of Spark's aggregate functions from totals. The layouts are
 * Spark's, so either side can merge what the other began.
 *
 * @param input the segment that feeds the operator
 * @param holdsLargeSums whether Spark would keep a decimal sum that has too many digits, as it does
 *   wherever the buffer is not an `UnsafeRow`
 */
private final class Buffers(totals: Totals, input: Segment, holdsLargeSums: Boolean) {
  private val families = Seq(
    new Sums(totals, input, holdsLargeSums),
    new Choices(totals),
    new Folds(totals),
    new Sketches(totals),
    new Bags(totals)
  )

  def buffer(function: AggregateFunction, source: Source): Seq[Expression] =
    families.view.flatMap(_.buffer.lift((function, source))).headOption.getOrElse {
      Family.refuse(s"the aggregate function ${function.prettyName} is not supported")
    }

  def result(function: AggregateFunction, source: Source): Expression =
    families.view.flatMap(_.result.lift((function, source))).headOption.getOrElse {
      val parts = buffer(function, source)
      Family.evaluate(function.asInstanceOf[DeclarativeAggregate], parts)
    }
}
