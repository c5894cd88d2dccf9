package dev.flashover.plan.rules

import org.apache.spark.sql.catalyst.expressions.{Expression, SortOrder}
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.window.WindowExec

import dev.flashover.describe.SparkClass
import dev.flashover.exec._
import dev.flashover.exec.WindowFunctions.Ranking

/** Window functions, and the limit that Spark puts under a filter of a rank. */
private[plan] object WindowRule extends Rule {
  private val GroupLimit = "WindowGroupLimitExec"

  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case plan @ WindowExec(calls, partition, order, child) =>
      SetOrder.requireUnseen(plan)
      SortRule.requireSafe(order)
      FlashoverWindowExec(calls, partition, order, child)
    case plan @ SparkClass(GroupLimit, limit) =>
      val (partition, order) =
        (limit[Seq[Expression]]("partitionSpec"), limit[Seq[SortOrder]]("orderSpec"))
      val ranking = Ranking
        .unapply(limit[Expression]("rankLikeFunction"))
        .getOrElse(refuse("its ranking is not supported"))
      SortRule.requireSafe(order)
      FlashoverWindowGroupLimitExec(
        partition,
        order,
        ranking,
        limit[Int]("limit"),
        plan.children.head)
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case SparkClass(GroupLimit, limit) if limit[Any]("mode").toString == "Partial" =>
      Seq(above.copy(order = true))
  }

  override def unsorted(above: Observed): PartialFunction[SparkPlan, Set[Int]] = {
    case SparkClass(GroupLimit, _) => Set(0)
  }
}
