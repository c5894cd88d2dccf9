package dev.flashover.plan.rules

import org.apache.spark.sql.catalyst.expressions.{Expression, ExpressionSet, SortOrder}
import org.apache.spark.sql.execution.{SortExec, SparkPlan, TakeOrderedAndProjectExec}
import org.apache.spark.sql.execution.adaptive.{AQEShuffleReadExec, ShuffleQueryStageExec}
import org.apache.spark.sql.execution.exchange.Exchange

import dev.flashover.exec.{Errors, FlashoverExec, FlashoverSortExec, FlashoverTopKExec}

/** Sorts, with and without a limit. */
private[plan] object SortRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case sort: SortExec =>
      // Spark computes the first key of every row, and those by which it has just shuffled.
      requireSafe(
        sort.sortOrder.drop(1).filterNot(key => shuffleKeys(sort.child).contains(key.child)))
      FlashoverSortExec(sort.sortOrder, sort.global, sort.child)
    case top: TakeOrderedAndProjectExec =>
      requireSafe(top.sortOrder)
      FlashoverTopKExec(top.limit, top.offset, top.sortOrder, top.projectList, top.child)
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case _: TakeOrderedAndProjectExec => Seq(Observed(partitions = false, order = true))
  }

  private def shuffleKeys(plan: SparkPlan): ExpressionSet = (plan, plan.outputPartitioning) match {
    case (read: AQEShuffleReadExec, _) => shuffleKeys(read.child)
    case (_: Exchange | _: ShuffleQueryStageExec, keyed: Expression) =>
      ExpressionSet(keyed.children.map {
        case order: SortOrder => order.child
        case key => key
      })
    case _ => ExpressionSet()
  }

  def requireSafe(keys: Seq[SortOrder]): Unit =
    keys.map(_.child).find(Errors.canRaise).foreach { key =>
      refuse(
        s"the key ${key.sql} could fail on a row where Spark never computes it; " +
          "select it as a column first"
      )
    }
}
