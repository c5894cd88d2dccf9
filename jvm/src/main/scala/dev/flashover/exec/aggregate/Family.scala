package dev.flashover.exec.aggregate

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate.{AggregateFunction, DeclarativeAggregate}

import dev.flashover.describe.Unsupported
import dev.flashover.exec.Errors

/** What an aggregate function is given. */
private[exec] sealed trait Source {

  /** The inputs of a total that takes these of a row, and the option that says if it merges. */
  def inputs(arguments: Seq[Expression]): (Seq[Expression], Option[String]) = this match {
    case rows: Inputs => (arguments.map(rows.only), None)
    case Parts(columns) => (columns, Some("merge"))
  }

  /** For a buffer that starts with a value like the argument, and merges as it updates. */
  def value(argument: Expression): Expression = inputs(Seq(argument))._1.head
}

/** The rows that pass a filter. The function and the filter are bound to them. */
private[exec] final case class Inputs(filter: Option[Expression]) extends Source {

  /** Null for the other rows, on which it is not evaluated. */
  def only(value: Expression): Expression = filter.fold(value)(Family.when(_, value))
}

/** Earlier buffers, in these columns. */
private[exec] final case class Parts(columns: Seq[Expression]) extends Source

/** Aggregate functions that are made of the same kinds of total. */
private[exec] abstract class Family {
  protected type Cases[A] = PartialFunction[(AggregateFunction, Source), A]

  def buffer: Cases[Seq[Expression]]

  /** The results that are not just a declarative function's expression over its buffer. */
  def result: Cases[Expression] = PartialFunction.empty
}

private[exec] object Family {
  val True: Literal = Literal.TrueLiteral

  def refuse(reason: String): Nothing = throw new Unsupported(reason)

  def nullOf(value: Expression): Expression = Literal(null, value.dataType)

  def when(condition: Expression, value: Expression): Expression =
    If(condition, value, nullOf(value))

  def evaluate(function: DeclarativeAggregate, buffer: Seq[Expression]): Expression = {
    val partOf = AttributeMap(function.aggBufferAttributes.zip(buffer))
    function.evaluateExpression.transformUp { case part: Attribute => partOf(part) }
  }

  /** For an argument that Spark evaluates only on some rows, which depend on those before. */
  def requireSafe(function: AggregateFunction, argument: Expression): Unit =
    if (Errors.canRaise(argument)) {
      refuse(
        s"the argument of ${function.prettyName} could fail on a row that Spark never evaluates"
      )
    }
}
