package dev.flashover.exec.aggregate

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback
import org.apache.spark.sql.catalyst.util.ArrayData
import org.apache.spark.sql.types._

import dev.flashover.describe.{Deferred, Describe, Options}
import dev.flashover.exec.{Segment, Totals}
import dev.flashover.exec.aggregate.Family._

/** `count`, `sum` and `avg`, and their `try_` forms. */
private[exec] final class Sums(totals: Totals, input: Segment, holdsLargeSums: Boolean)
    extends Family {
  import Sums._

  override def buffer: Cases[Seq[Expression]] = {
    case (Count(arguments), rows: Inputs) => Seq(countOf(arguments, rows))
    case (_: Count, Parts(parts)) => Seq(mergeCounts(parts.head))
    case (sum: Sum, source) if sum.aggBufferAttributes.size == 1 => Seq(plainSum(sum, source))
    case (sum: Sum, source) => Seq(sumFromZero(sum, source), isEmpty(sum, source))
    case (average: Average, source) => Seq(sumFromZero(average, source), countOf(average, source))
  }

  override def result: Cases[Expression] = {
    case call @ (sum: Sum, source) if holdsLargeSums && isWidest(sum) && is(sum, "ansi") =>
      val largest = Literal(Decimal("9" * DecimalType.MAX_PRECISION))
      val failure = Cast(overflowOf(largest), sum.dataType)
      If(isTooLarge(sum, source), failure, evaluate(sum, buffer(call)))
    case call @ (average: Average, source) if holdsLargeSums && isWidest(average) =>
      val added = summand(average, source)
      val item = Describe.list("item", Describe.dataType(added.dataType))
      val all = totals.column("list", Seq(added), item, "result")(ArrayType(added.dataType))
      val parts = buffer(call)
      val held = evaluate(average, Seq(LargeSum(all, sumType(average)), parts.last))
      If(isTooLarge(average, source), Deferred(held, Nil), evaluate(average, parts))
  }

  private def countOf(arguments: Seq[Expression], rows: Inputs): Expression =
    arguments.filter(argument => argument.nullable && !input.isNeverNull(argument)) match {
      case Seq() if rows.filter.isEmpty => totals.countRows
      case Seq(only) => totals.count(rows.only(only))
      case several =>
        totals.count(when((rows.filter ++ several.map(IsNotNull)).reduce[Expression](And), True))
    }

  private def countOf(average: Average, source: Source): Expression = source match {
    case rows: Inputs => countOf(Seq(average.child), rows)
    case Parts(parts) => mergeCounts(parts.last)
  }

  private def mergeCounts(count: Expression) = totals.column("count", Seq(count), "merge")(LongType)

  private def isEmpty(sum: Sum, source: Source): Expression = source match {
    case Parts(parts) => Coalesce(Seq(totals.extreme("min", parts.last), True))
    case _ if isDecimal(sum) =>
      val (value, overflowed) = exactSum(sum, source)
      And(IsNull(value), Not(overflowed))
    case rows: Inputs => EqualTo(totals.count(rows.only(sum.child)), Literal(0L))
  }

  /** Null if there was no value. */
  private def plainSum(function: AggregateFunction, source: Source): Expression =
    sumType(function) match {
      case DoubleType => totals.column("sum", Seq(summand(function, source)))(DoubleType)
      case LongType if !is(function, "ansi") => exactSum(function, source)._1
      case checked =>
        val (sum, overflowed) = exactSum(function, source)
        val largest =
          if (checked.defaultSize == 4) Literal(Int.MaxValue, checked)
          else Literal(Long.MaxValue, checked)
        If(overflowed, overflowOf(largest), sum)
    }

  /** Zero if there was no value, and null if it or a part has overflowed. */
  private def sumFromZero(function: AggregateFunction, source: Source): Expression =
    if (isDecimal(function)) {
      val (sum, overflowed) = exactSum(function, source)
      If(Or(overflowed, partOverflowed(source)), nullOf(sum), orZero(sum))
    } else if (is(function, "try") && sumType(function) != DoubleType) {
      val spoiledByNull = if (source.isInstanceOf[Parts]) Some("with-nulls") else None
      totals.column("checked-sum", Seq(widened(summand(function, source))), spoiledByNull)(
        sumType(function)
      )
    } else orZero(plainSum(function, source))

  /** The sum, and whether it overflowed. */
  private def exactSum(function: AggregateFunction, source: Source): (Expression, Expression) = {
    val result = Some(sumType(function)).filter(_ != LongType).map(Describe.dataType)
    val columns = totals.columns("sum", Seq(summand(function, source)), result)(
      Seq(sumType(function), BooleanType)
    )
    (columns.head, columns.last)
  }

  private def partOverflowed(source: Source): Expression = source match {
    case Parts(parts) => LessThan(totals.count(parts.head), totals.countRows)
    case _ => Literal.FalseLiteral
  }

  private def isTooLarge(function: AggregateFunction, source: Source) =
    And(exactSum(function, source)._2, Not(partOverflowed(source)))
}

private object Sums {
  private def sumType(function: AggregateFunction) = function.aggBufferAttributes.head.dataType

  private def isDecimal(function: AggregateFunction) = sumType(function).isInstanceOf[DecimalType]

  /** A narrower sum has ten digits to spare. */
  private def isWidest(function: AggregateFunction) = sumType(function) match {
    case decimal: DecimalType => decimal.precision == DecimalType.MAX_PRECISION
    case _ => false
  }

  private def is(function: AggregateFunction, mode: String) = Options.mode(function).contains(mode)

  private def summand(function: AggregateFunction, source: Source): Expression = {
    val value = source.value(function.children.head)
    val needsCast = sumType(function) == DoubleType && value.dataType != DoubleType
    if (needsCast) Cast(value, DoubleType) else value
  }

  private def widened(value: Expression) = value.dataType match {
    case ByteType | ShortType | IntegerType => Cast(value, LongType)
    case _ => value
  }

  private def orZero(sum: Expression) = Coalesce(Seq(sum, Literal.default(sum.dataType)))

  /** Compiled code defers this, and Spark then raises the error that its own sum would have. */
  private def overflowOf(largest: Literal) = Add(largest, largest, EvalMode.ANSI)
}

/** The sum of an array of decimals, however many digits it has. */
private final case class LargeSum(child: Expression, dataType: DataType)
    extends UnaryExpression
    with CodegenFallback {
  override protected def nullSafeEval(values: Any): Any =
    values.asInstanceOf[ArrayData].toSeq[Decimal](itemType).reduce(_ + _)

  private def itemType = child.dataType.asInstanceOf[ArrayType].elementType

  override protected def withNewChildInternal(newChild: Expression): Expression =
    copy(child = newChild)
}
