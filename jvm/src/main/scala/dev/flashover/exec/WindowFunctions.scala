package dev.flashover.exec

import scala.collection.mutable

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.types._

import dev.flashover.describe.{SparkClass, Unsupported}
import dev.flashover.describe.Describe.list
import dev.flashover.exec.aggregate.Inputs

/**
 * Computes Spark's window functions from the columns that a `window` operator adds.
 *
 * @param upstream the segment that gives the child's columns
 */
private final class WindowFunctions(node: FlashoverWindowExec, upstream: Segment) {
  import WindowFunctions._

  private val child = node.child.output
  private val computed = mutable.ArrayBuffer.empty[Expression]
  private val added = mutable.ArrayBuffer.empty[Attribute]
  private val values = mutable.Map.empty[WindowExpression, Expression]
  private val boundChecks = mutable.ArrayBuffer.empty[Expression]

  val description: String = {
    val calls =
      node.windowExpression.flatMap(_.collect { case call: WindowExpression => call }).distinct
    val (rankings, framed) = calls.partition(call => Ranking.unapply(call.windowFunction).nonEmpty)
    val ranked = rankings.map { call =>
      values(call) = add(call.dataType)
      Ranking.unapply(call.windowFunction)
    }
    val frames = framed.map(frameOf).distinct.map { frame =>
      describe(frame, framed.filter(frameOf(_) == frame))
    }
    list("functions", ranked, frames)
  }

  /** The operator's input, over the child's columns. */
  def inputs: Seq[Expression] = Segment.columns(child.map(_.dataType)) ++ computed

  /** The operator's output, to which values and checks refer. */
  def outputs: Seq[Attribute] = child ++ computed.map(value => named(value.dataType)) ++ added

  def valueOf(call: WindowExpression): Expression = values(call)

  /** Expressions that fail where Spark does as it finds a frame. */
  def checks: Seq[Expression] = boundChecks.toVector

  /** The position of `value` in the operator's input. */
  def inputOf(value: Expression): Int = BindReferences.bindReference(value, child) match {
    case column: BoundReference => column.ordinal
    case bound =>
      if (!computed.contains(bound)) computed += bound
      child.size + computed.indexOf(bound)
  }

  private def add(dataType: DataType): Attribute = (added += named(dataType)).last

  private def describe(frame: SpecifiedWindowFrame, calls: Seq[WindowExpression]): String = {
    calls.flatMap(arguments).find(Errors.canRaise).foreach { argument =>
      refuse(s"the argument ${argument.sql} could fail on a row where Spark never computes it")
    }
    val edges = Seq(frame.lower, frame.upper)
      .map(new WindowEdge(frame.frameType, _, node.orderSpec, node.conf))
    val (aggregates, offsets) = calls.partition(_.windowFunction.isInstanceOf[AggregateExpression])
    val (lists, others) = aggregates.partition(givesList)
    list(
      "frame",
      edges.map(_.describe(inputOf)),
      Option.when(edges.exists(_.check.nonEmpty))(checkBounds(edges)),
      offsets.map(offset),
      Seq(lists, others).filter(_.nonEmpty).map(aggregate)
    )
  }

  private def checkBounds(edges: Seq[WindowEdge]): String = {
    for (edge <- edges; isUsed = add(BooleanType); check <- edge.check) {
      boundChecks += If(isUsed, check, Literal(null, check.dataType))
    }
    list("used-bounds")
  }

  private def offset(call: WindowExpression): String = {
    val function = call.windowFunction.asInstanceOf[OffsetWindowFunction]
    val (value, found) = (add(call.dataType), add(BooleanType))
    values(call) = function.default match {
      case null | Literal(null, _) => value
      case default if default.dataType == NullType => value
      case default => If(found, value, default)
    }
    val index = offsetOf(function)
    val withNulls = Option.when(!function.ignoreNulls || index == 0)("with-nulls")
    list("nth", inputOf(function.input), if (index == 0) 1 else index, withNulls)
  }

  /** The frame's rows are a group without keys. */
  private def aggregate(calls: Seq[WindowExpression]): String = {
    val totals = new Totals(Nil)
    val buffers = new Buffers(totals, upstream, holdsLargeSums = true)
    val results = calls.map(_.windowFunction).map {
      case AggregateExpression(function, _, false, None, _) =>
        buffers.result(BindReferences.bindReference(function, child), Inputs(None))
      case other => refuse(s"${other.sql} is not supported over a window")
    }
    val columns = totals.outputTypes.map(add)
    for ((call, result) <- calls.zip(results)) {
      values(call) = result.transformUp { case total: BoundReference => columns(total.ordinal) }
    }
    list(
      "totals",
      list("columns", totals.inputs.map(inputOf)),
      totals.description(partial = false),
      Option.when(calls.forall(givesList))("gives-lists")
    )
  }
}

private[flashover] object WindowFunctions {

  /** A function that depends only on where the row stands, as the operators name it. */
  object Ranking {
    def unapply(function: Expression): Option[String] = Some(function).collect {
      case _: RowNumber => "row_number"
      case _: Rank => "rank"
      case _: DenseRank => "dense_rank"
      case _: PercentRank => "percent_rank"
      case _: CumeDist => "cume_dist"
      case NTile(IntegerLiteral(tiles)) => list("ntile", tiles)
    }
  }

  private def refuse(reason: String): Nothing = throw new Unsupported(reason)

  private def named(dataType: DataType): Attribute = AttributeReference("window", dataType)()

  private def arguments(call: WindowExpression): Seq[Expression] = call.windowFunction match {
    case aggregate: AggregateExpression => aggregate.aggregateFunction.children
    case function => function.children
  }

  /** Whether the result is as large as the frame, so that going through the frame costs no more. */
  private def givesList(call: WindowExpression): Boolean = call.windowFunction.children.exists {
    case _: CollectList | SparkClass("ListAgg", _) => true
    case _ => false
  }

  private def offsetOf(function: OffsetWindowFunction): Int = function.offset match {
    case IntegerLiteral(offset) => offset
    case _ => refuse(s"the offset of ${function.prettyName} is not a number")
  }

  /** `lead` counts through the rows after this one, and `lag` back through those before. */
  private def frameOf(call: WindowExpression): SpecifiedWindowFrame = call.windowFunction match {
    case shift: FrameLessOffsetWindowFunction =>
      Integer.signum(offsetOf(shift)) match {
        case 1 => SpecifiedWindowFrame(RowFrame, Literal(1), UnboundedFollowing)
        case -1 => SpecifiedWindowFrame(RowFrame, UnboundedPreceding, Literal(-1))
        case _ => SpecifiedWindowFrame(RowFrame, CurrentRow, CurrentRow)
      }
    case _: NthValue | _: AggregateExpression =>
      call.windowSpec.frameSpecification.asInstanceOf[SpecifiedWindowFrame]
    case other => refuse(s"the window function ${other.prettyName} is not supported")
  }
}
