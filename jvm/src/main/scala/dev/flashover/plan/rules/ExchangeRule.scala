package dev.flashover.plan.rules

import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec

import dev.flashover.exec.{FlashoverExchangeExec, FlashoverExec}

/** Shuffles. */
private[plan] object ExchangeRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case exchange: ShuffleExchangeExec =>
      import exchange._
      FlashoverExchangeExec(outputPartitioning, child, shuffleOrigin, advisoryPartitionSize)
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case ShuffleExchangeExec(_: RoundRobinPartitioning, _, _, _) => Seq(Observed.Everything)
    case _: ShuffleExchangeExec => Seq(Observed.OnlyRows)
  }
}
