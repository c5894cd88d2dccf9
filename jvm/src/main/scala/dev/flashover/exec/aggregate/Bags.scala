package dev.flashover.exec.aggregate

import java.lang.Double.doubleToRawLongBits

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero
import org.apache.spark.sql.catalyst.util.ArrayData
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types._
import org.apache.spark.unsafe.types.UTF8String

import dev.flashover.SparkRelease
import dev.flashover.describe.{Deferred, Describe, Parameters, SparkClass}
import dev.flashover.describe.Describe.{list, quote}
import dev.flashover.exec.Totals
import dev.flashover.exec.aggregate.Family._

/** The functions that keep a group's values: lists, sets, percentiles and the mode. */
private[exec] final class Bags(totals: Totals) extends Family {
  import Bags._

  override def buffer: Cases[Seq[Expression]] = { case (Bag(name, values), source) =>
    bag(name, values, source)(Seq(BinaryType))
  }

  override def result: Cases[Expression] = { case (function @ Bag(name, values), source) =>
    def single(options: Any*) = bag(name, values, source, options)(Seq(function.dataType)).head
    function match {
      case Joined(joined) => single(list("joined", quote(joined.separator)), joined.keys)
      case mode: Mode => single("mode", descending(reverses(mode).contains(false)))
      case percentile: PercentileBase =>
        val ranks = list("percentiles", fractions(percentile).map(rank(percentile, _)))
        val options = Seq(ranks) ++ descending(percentile.reverse)
        percentile.dataType match {
          case ArrayType(item, _) =>
            val each = bag(name, values, source, options)(fractions(percentile).map(_ => item))
            when(IsNotNull(each.head), CreateArray(each))
          case _ => single(options)
        }
      case _: CollectSet if source.isInstanceOf[Inputs] && !equalsAsInSql(values.head.dataType) =>
        refuse("here, the order of a set of arrays or structs depends on how Spark holds them")
      case _ => single("result")
    }
  }

  private def bag(name: String, values: Seq[Expression], source: Source, options: Any*)(
      types: Seq[DataType]
  ) = {
    val (inputs, merge) = source.inputs(values)
    val item = list("item", Describe.dataType(values.head.dataType))
    totals.columns(name, inputs, merge, item, options)(types)
  }
}

private object Bags {

  /** Whether the JVM's `equals`, which Spark's hash tables use, is SQL's `=`. */
  def equalsAsInSql(dataType: DataType): Boolean = dataType match {
    case FloatType | DoubleType | BinaryType | _: ArrayType | _: MapType | _: StructType => false
    case _ => true
  }

  /** The kind of total, and what it keeps of a row: a value, and perhaps its weight. */
  private object Bag {
    def unapply(function: AggregateFunction): Option[(String, Seq[Expression])] = function match {
      case _: Collect[_] if new Parameters(function).get[Boolean]("ignoreNulls").contains(false) =>
        refuse(s"${function.prettyName} with RESPECT NULLS is not supported")
      case collect: CollectList => Some(("list", Seq(collect.child)))
      case collect: CollectSet => Some(("set", Seq(member(collect.child))))
      case Joined(joined) => Some(("list", Seq(joined.withKeys)))
      case mode: Mode => Some(("tally", Seq(candidate(mode))))
      case percentile: PercentileBase => Some(("tally", weighed(percentile)))
      case _ => None
    }
  }

  /** The order of a set comes from the JVM's hashes, and C has only some of those. */
  private def member(value: Expression): Expression = {
    def isPlain(dataType: DataType): Boolean = dataType match {
      case ArrayType(item, _) => isPlain(item)
      case StructType(fields) => fields.forall(field => isPlain(field.dataType))
      case _ => equalsAsInSql(dataType)
    }
    if (isPlain(value.dataType) && !value.dataType.isInstanceOf[DecimalType]) value
    else refuse(s"collect_set of ${value.dataType.simpleString} is not supported")
  }

  /** A call of `listagg`. */
  private final class Joined(call: Parameters) {
    private val value = call[Expression]("child")
    private val order = call[Seq[SortOrder]]("orderExpressions")
    private val isOwnKey = order.size < 2 && order.forall(_.child.semanticEquals(value))

    def withKeys: Expression =
      if (isOwnKey) value else when(IsNotNull(value), CreateStruct(value +: order.map(_.child)))

    def keys: String = Describe.orderKeys(order, order.indices.map(_ + (if (isOwnKey) 0 else 1)))

    def separator: Array[Byte] = call[Expression]("delimiter").eval() match {
      case text: UTF8String => text.getBytes
      case bytes: Array[Byte] => bytes
      case _ => Array.emptyByteArray
    }
  }

  private object Joined {
    def unapply(function: AggregateFunction): Option[Joined] =
      Some(function).collect { case SparkClass("ListAgg", call) => new Joined(call) }
  }

  private def reverses(mode: Mode): Option[Boolean] = new Parameters(mode).optional("reverseOpt")

  private def candidate(mode: Mode): Expression = mode.child.dataType match {
    case _ if reverses(mode).isEmpty =>
      refuse("mode leaves ties to chance, unless it is mode(value, true) or has an ORDER BY")
    case FloatType | DoubleType =>
      if (SparkRelease.since("4.2.0")) NormalizeNaNAndZero(mode.child) else mode.child
    case other if equalsAsInSql(other) => mode.child
    case other => refuse(s"mode of ${other.simpleString} is not supported")
  }

  private def weighed(percentile: PercentileBase): Seq[Expression] = {
    val value = percentile.child
    if (Shim.isTime(value.dataType)) refuse(s"${percentile.prettyName} of TIME is not supported")
    percentile.frequencyExpression match {
      case Literal(1L | 1, _) => Seq(value)
      case frequency =>
        val weight = Cast(frequency, LongType)
        val isNegative = And(IsNotNull(value), LessThan(weight, Literal(0L)))
        val failure = Deferred(FailingUpdate(percentile, value.dataType), Nil)
        Seq(If(isNegative, failure, when(GreaterThan(weight, Literal(0L)), value)), weight)
    }
  }

  private def fractions(percentile: PercentileBase): Seq[Double] =
    percentile.percentageExpression.eval() match {
      case fraction: Double => Seq(fraction)
      case several: ArrayData if several.numElements() > 0 => several.toDoubleArray().toSeq
      case _ => refuse(s"${percentile.prettyName} has no percentage")
    }

  private def rank(percentile: PercentileBase, fraction: Double): String = {
    val rule = percentile match {
      case SparkClass("PercentileDisc", call) =>
        if (call.get[Boolean]("legacyCalculation").getOrElse(true)) "lower" else "discrete"
      case _ => if (SparkRelease.since("4.3.0")) "stepping" else "continuous"
    }
    list(rule, doubleToRawLongBits(fraction))
  }

  private def descending(yes: Boolean) = if (yes) Seq("descending") else Nil
}

/** Has a percentile take a row on which it raises an error, so that the error is Spark's own. */
private final case class FailingUpdate(child: Expression, dataType: DataType)
    extends UnaryExpression
    with CodegenFallback {
  override def eval(input: InternalRow): Any = {
    val percentile = child.asInstanceOf[PercentileBase]
    percentile.update(percentile.createAggregationBuffer(), input)
    null
  }

  override protected def withNewChildInternal(newChild: Expression): Expression =
    copy(child = newChild)
}
