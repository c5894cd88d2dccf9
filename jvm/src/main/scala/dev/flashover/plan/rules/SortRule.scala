package dev.flashover.plan.rules

import org.apache.spark.sql.catalyst.expressions.SortOrder
import org.apache.spark.sql.execution.{SortExec, SparkPlan, TakeOrderedAndProjectExec}

import dev.flashover.exec.{Errors, FlashoverExec, FlashoverSortExec, FlashoverTopKExec}

/** Sorts, with and without a limit. */
private[plan] object SortRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case sort: SortExec =>
      requireSafe(sort.sortOrder.drop(1)) // Spark computes the first key of every row
      FlashoverSortExec(sort.sortOrder, sort.global, sort.child)
    case top: TakeOrderedAndProjectExec =>
      requireSafe(top.sortOrder)
      FlashoverTopKExec(top.limit, top.offset, top.sortOrder, top.projectList, top.child)
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case _: TakeOrderedAndProjectExec => Seq(Observed(partitions = false, order = true))
  }

  def requireSafe(keys: Seq[SortOrder]): Unit =
    keys.map(_.child).find(Errors.canRaise).foreach { key =>
      refuse(
        s"the key ${key.sql} could fail on a row where Spark never computes it; " +
          "select it as a column first"
      )
    }
}
