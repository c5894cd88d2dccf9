package dev.flashover.plan.rules

import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.window.{Partial, WindowExec, WindowGroupLimitExec}

import dev.flashover.exec._
import dev.flashover.exec.WindowFunctions.Ranking

/** Window functions, and the limit that Spark puts under a filter of a rank. */
private[plan] object WindowRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case WindowExec(calls, partition, order, child) =>
      SortRule.requireSafe(order)
      FlashoverWindowExec(calls, partition, order, child)
    case WindowGroupLimitExec(partition, order, Ranking(ranking), limit, _, child) =>
      SortRule.requireSafe(order)
      FlashoverWindowGroupLimitExec(partition, order, ranking, limit, child)
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case limit: WindowGroupLimitExec if limit.mode == Partial => Seq(above.copy(order = true))
  }

  override def unsorted(above: Observed): PartialFunction[SparkPlan, Set[Int]] = {
    case _: WindowGroupLimitExec => Set(0)
  }
}
