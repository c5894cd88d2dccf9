package dev.flashover.plan

import org.apache.spark.sql.catalyst.plans.physical.BroadcastPartitioning
import org.apache.spark.sql.catalyst.trees.TreePattern.IN_SUBQUERY_EXEC
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec

import dev.flashover.exec.FlashoverColumnarToRowExec
import dev.flashover.exec.join.FlashoverBroadcastExec

/** Mends what Spark's rules do around the broadcasts of a converted plan. */
private object Broadcasts {
  def mend(plan: SparkPlan): SparkPlan = shareWithPruning(plan.transformUp {
    case RowToColumnarExec(child) if child.outputPartitioning.isInstanceOf[BroadcastPartitioning] =>
      child
  })

  /**
   * Without AQE, partition pruning has a broadcast of its own, which Spark later finds to equal the
   * join's. So that one has to be ours too.
   */
  private def shareWithPruning(plan: SparkPlan): SparkPlan =
    plan.transformAllExpressionsWithPruning(_.containsPattern(IN_SUBQUERY_EXEC)) {
      case pruning: InSubqueryExec =>
        pruning.plan match {
          case keys @ SubqueryBroadcastExec(
                _,
                _,
                _,
                BroadcastExchangeExec(mode, FlashoverColumnarToRowExec(child))) =>
            pruning.copy(plan = keys.copy(child = FlashoverBroadcastExec(mode, child)))
          case _ => pruning
        }
    }
}
