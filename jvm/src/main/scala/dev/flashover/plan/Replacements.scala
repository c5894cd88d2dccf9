package dev.flashover.plan

import scala.util.control.NonFatal

import org.apache.spark.sql.catalyst.expressions.SortOrder
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.aggregate._
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec
import org.apache.spark.sql.execution.exchange.{BroadcastExchangeExec, ShuffleExchangeExec}
import org.apache.spark.sql.execution.joins.BaseJoinExec
import org.apache.spark.sql.execution.python.EvalPythonExec

import dev.flashover.bridge.Library
import dev.flashover.describe.Unsupported
import dev.flashover.exec._
import dev.flashover.python.FlashoverEvalPythonExec
import dev.flashover.scan.ScanPlanner

/** Which of our nodes does the work of each of Spark's. */
private object Replacements {

  /** Why `plan` cannot be replaced, whatever happens to its neighbours. */
  def refusal(plan: SparkPlan): Option[String] =
    try {
      if (plan.isInstanceOf[EvalPythonExec]) Pricing.objectionToUdfs(plan).foreach(refuse)
      val node = replace(plan, mergeSplits = false)
      val result = node match {
        case fused: FusedExec => fused.pipeline.descriptions
        case _ => Nil
      }
      val carried = (plan +: plan.children).flatMap(_.output).map(_.dataType).distinct
      (node.descriptions ++ result :+ Rows.toRowsDescription(carried))
        .foreach(Library.requireSupported)
      None
    } catch {
      case refused: Unsupported => Some(refused.reason)
      case NonFatal(failure) => Some(s"Flashover failed to plan it ($failure)")
    }

  /** Our node, with the same children. Throws [[Unsupported]]. */
  def replace(plan: SparkPlan, mergeSplits: Boolean): FlashoverExec = plan match {
    case scan: FileSourceScanExec => ScanPlanner.plan(scan, mergeSplits).fold(refuse, identity)
    case FilterExec(condition, child) =>
      FlashoverFilterExec(condition, Laziness.isWholeStage(plan), child)
    case ProjectExec(columns, child) =>
      FlashoverProjectExec(columns, Laziness.isWholeStage(plan), child)
    case python: EvalPythonExec => FlashoverEvalPythonExec.replacing(python)
    case _: HashAggregateExec | _: ObjectHashAggregateExec | _: SortAggregateExec =>
      aggregate(plan.asInstanceOf[BaseAggregateExec])
    case sort: SortExec =>
      requireSafe(sort.sortOrder.drop(1)) // Spark computes the first key of every row
      FlashoverSortExec(sort.sortOrder, sort.global, sort.child)
    case top: TakeOrderedAndProjectExec =>
      requireSafe(top.sortOrder)
      FlashoverTopKExec(top.limit, top.offset, top.sortOrder, top.projectList, top.child)
    case exchange: ShuffleExchangeExec =>
      import exchange._
      FlashoverExchangeExec(outputPartitioning, child, shuffleOrigin, advisoryPartitionSize)
    case _ => refuse(whyNot(plan))
  }

  private def aggregate(plan: BaseAggregateExec) = FlashoverHashAggregateExec(
    plan.requiredChildDistributionExpressions,
    plan.groupingExpressions,
    plan.aggregateExpressions,
    plan.aggregateAttributes,
    plan.initialInputBufferOffset,
    plan.resultExpressions,
    Laziness.isWholeStage(plan),
    plan.child
  )

  private def requireSafe(keys: Seq[SortOrder]): Unit =
    keys.map(_.child).find(Errors.canRaise).foreach { key =>
      refuse(
        s"the key ${key.sql} could fail on a row where Spark never computes it; " +
          "select it as a column first"
      )
    }

  private def whyNot(plan: SparkPlan): String = plan match {
    case _: BaseJoinExec | _: BroadcastExchangeExec => "joins are not supported"
    case _: InMemoryTableScanExec => "cached data is in Spark's own format"
    case _: LeafExecNode => "Flashover reads only Parquet files, through Spark's built-in source"
    case _ => "this operator is not supported"
  }

  private def refuse(reason: String): Nothing = throw new Unsupported(reason)
}
