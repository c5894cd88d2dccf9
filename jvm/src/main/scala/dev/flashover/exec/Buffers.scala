package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.types._

import dev.flashover.describe.{Options, Unsupported}

/**
 * Computes the buffers of Spark's aggregate functions from totals. The layouts are Spark's, so
 * either side can merge what the other began.
 *
 * @param input the segment that feeds the operator
 */
private final class Buffers(totals: Totals, input: Segment) {
  import Buffers._

  /** The buffer after a group's rows. `function` and `filter` are bound to the input. */
  def update(function: AggregateFunction, filter: Option[Expression]): Seq[Expression] = {
    def filtered(value: Expression) = filter.fold(value)(If(_, value, nullOf(value)))
    def value = filtered(function.children.head)

    requireExact(function)
    function match {
      case Count(arguments) =>
        arguments.filter(argument => argument.nullable && !input.isNeverNull(argument)) match {
          case Seq() if filter.isEmpty => Seq(totals.countRows)
          case Seq(only) => Seq(totals.count(filtered(only)))
          case several =>
            val counted = (filter ++ several.map(IsNotNull)).reduce[Expression](And)
            Seq(totals.count(If(counted, True, nullOf(True))))
        }
      case _: Sum if isDecimal(function) =>
        val (sum, overflowed) = totals.sumOfDecimals(value, sumType(function))
        Seq(decimalSum(sum, overflowed), And(IsNull(sum), Not(overflowed)))
      case _: Sum => Seq(plainSum(function, value))
      case _: Average if isDecimal(function) =>
        val (sum, overflowed) = totals.sumOfDecimals(value, sumType(function))
        Seq(decimalSum(sum, overflowed), totals.count(value))
      case _: Average => Seq(orZero(plainSum(function, value)), totals.count(value))
      case _: Min => Seq(totals.extreme("min", value))
      case _: Max => Seq(totals.extreme("max", value))
      case End(name, ignoreNulls) =>
        if (filter.nonEmpty && !ignoreNulls) refuse(s"$name with FILTER needs IGNORE NULLS")
        if (name == "first" && Errors.canRaise(value)) {
          refuse("the argument of first could fail on a row that Spark never evaluates")
        }
        both(totals.end(name, value, withNulls = !ignoreNulls))
      case _ => refuse(function)
    }
  }

  /** The buffer after merging a group's buffers, whose columns are `parts`. */
  def merge(function: AggregateFunction, parts: Seq[Expression]): Seq[Expression] = {
    requireExact(function)
    function match {
      case _: Count => Seq(mergeCounts(parts.head))
      case _: Sum if isDecimal(function) =>
        val allEmpty = Coalesce(Seq(totals.extreme("min", parts.last), True))
        Seq(mergeDecimals(function, parts.head), allEmpty)
      case _: Sum => Seq(plainSum(function, parts.head))
      case _: Average if isDecimal(function) =>
        Seq(mergeDecimals(function, parts.head), mergeCounts(parts.last))
      case _: Average => Seq(orZero(plainSum(function, parts.head)), mergeCounts(parts.last))
      case _: Min => Seq(totals.extreme("min", parts.head))
      case _: Max => Seq(totals.extreme("max", parts.head))
      case End(name, true) => both(totals.end(name, parts.head, withNulls = false))
      case End(name, false) =>
        // A null stands both for a null value and for no value, and only the first kind counts.
        val isNullIfSet = If(parts.last, IsNull(parts.head), nullOf(True))
        val (wasNull, wasSet) = totals.end(name, isNullIfSet, withNulls = false)
        val (value, _) = totals.end(name, parts.head, withNulls = false)
        Seq(If(wasNull, nullOf(value), value), wasSet)
      case _ => refuse(function)
    }
  }

  private def plainSum(function: AggregateFunction, value: Expression): Expression =
    if (sumType(function) == LongType) {
      val (sum, overflowed) = totals.sumOfIntegers(value)
      if (isAnsi(function)) If(overflowed, overflowOf(Literal(Long.MaxValue)), sum) else sum
    } else if (value.dataType == DoubleType) totals.sumOfDoubles(value)
    else totals.sumOfDoubles(Cast(value, DoubleType))

  private def mergeCounts(count: Expression): Expression = {
    val (sum, _) = totals.sumOfIntegers(count)
    if (totals.hasKeys) sum else orZero(sum)
  }

  /** A part is null if it has overflowed. */
  private def mergeDecimals(function: AggregateFunction, part: Expression): Expression = {
    val (sum, overflowed) = totals.sumOfDecimals(part, part.dataType)
    val partOverflowed = LessThan(totals.count(part), totals.countRows)
    if (totals.hasKeys || !isAnsi(function)) decimalSum(sum, Or(overflowed, partOverflowed))
    else {
      // Without keys, Spark holds on to a sum that is too large, and fails in another way later.
      val failure =
        Cast(overflowOf(Literal(Decimal("9" * DecimalType.MAX_PRECISION))), sum.dataType)
      If(partOverflowed, nullOf(sum), If(overflowed, failure, orZero(sum)))
    }
  }

  private def requireExact(function: AggregateFunction): Unit = function match {
    case _: Sum | _: Average if !sumType(function).isInstanceOf[NumericType] =>
      refuse(s"${function.prettyName} of intervals is not supported")
    case _: Sum if sumType(function) == LongType && Options.mode(function).contains("try") =>
      refuse("try_sum of integers is not supported")
    case _: Average if !totals.hasKeys && isWidestDecimal(sumType(function)) =>
      refuse("without GROUP BY, avg takes decimals of at most 27 digits")
    case _ =>
  }
}

private object Buffers {
  private val True = Literal.TrueLiteral

  private object End {
    def unapply(function: AggregateFunction): Option[(String, Boolean)] = function match {
      case First(_, ignoreNulls) => Some(("first", ignoreNulls))
      case Last(_, ignoreNulls) => Some(("last", ignoreNulls))
      case _ => None
    }
  }

  private def refuse(reason: String): Nothing = throw new Unsupported(reason)

  private def refuse(function: AggregateFunction): Nothing =
    refuse(s"the aggregate function ${function.prettyName} is not supported")

  private def sumType(function: AggregateFunction) = function.aggBufferAttributes.head.dataType

  private def isDecimal(function: AggregateFunction) = sumType(function).isInstanceOf[DecimalType]

  private def isWidestDecimal(dataType: DataType) = dataType match {
    case decimal: DecimalType => decimal.precision == DecimalType.MAX_PRECISION
    case _ => false
  }

  private def isAnsi(function: AggregateFunction) = Options.mode(function).contains("ansi")

  private def both(columns: (Expression, Expression)) = Seq(columns._1, columns._2)

  private def nullOf(value: Expression) = Literal(null, value.dataType)

  private def orZero(sum: Expression) = Coalesce(Seq(sum, Literal.default(sum.dataType)))

  private def decimalSum(sum: Expression, overflowed: Expression) =
    If(overflowed, nullOf(sum), orZero(sum))

  /** Compiled code defers this, and Spark then raises the error that its own sum would have. */
  private def overflowOf(largest: Literal) = Add(largest, largest, EvalMode.ANSI)
}
