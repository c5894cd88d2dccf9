package dev.flashover.exec.aggregate

import org.apache.spark.sql.catalyst.expressions.{Expression, IsNotNull}
import org.apache.spark.sql.catalyst.expressions.aggregate.{Product => ProductOf, _}
import org.apache.spark.sql.types.DoubleType

import dev.flashover.SparkRelease
import dev.flashover.describe.Describe
import dev.flashover.exec.{Errors, Totals}
import dev.flashover.exec.aggregate.Family._

/** Variances, correlations and their kin, products, and bitwise totals. */
private[exec] final class Folds(totals: Totals) extends Family {
  override def buffer: Cases[Seq[Expression]] = {
    case (function: CentralMomentAgg, source) =>
      moments("moments", function.children, function.aggBufferAttributes.size, source)
    case (function @ (_: Covariance | _: PearsonCorrelation), source) =>
      moments("comoments", function.children, function.aggBufferAttributes.size, source)
    case (function @ (_: RegrSlope | _: RegrIntercept), source) => regression(function, source)
    case (function: ProductOf, source) => single("product", function, source)
    case (function: BitAggregate, source) =>
      single(function.nodeName.stripPrefix("bit_"), function, source)
  }

  private def moments(name: String, arguments: Seq[Expression], size: Int, source: Source) = {
    val (inputs, merge) = source.inputs(lazily(arguments))
    val skips = merge.filter(_ => SparkRelease.since("4.3.0")).map(_ => "skips-empty")
    totals.columns(name, inputs, merge, skips, Describe.list("columns", size))(
      Seq.fill(size)(DoubleType)
    )
  }

  /** Spark skips the second argument where the first is null. */
  private def lazily(arguments: Seq[Expression]) = arguments match {
    case Seq(x, y) if Errors.canRaise(y) => Seq(x, when(IsNotNull(x), y))
    case _ => arguments
  }

  /** The buffer of a covariance, and then that of the variance of x. */
  private def regression(function: AggregateFunction, source: Source): Seq[Expression] = {
    val (y, x) = (function.children.head, function.children.last)
    val (ofBoth, ofX) = source match {
      case Parts(parts) => (Parts(parts.take(4)), Parts(parts.drop(4)))
      case _ => (source, source)
    }
    val paired = if (SparkRelease.since("3.5.2")) when(IsNotNull(y), x) else x
    moments("comoments", Seq(x, y), 4, ofBoth) ++ moments("moments", Seq(paired), 3, ofX)
  }

  private def single(name: String, function: AggregateFunction, source: Source) =
    Seq(totals.column(name, Seq(source.value(function.children.head)))(function.dataType))
}
