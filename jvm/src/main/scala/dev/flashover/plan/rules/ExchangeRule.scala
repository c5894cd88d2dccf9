package dev.flashover.plan.rules

import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec

import dev.flashover.describe.Parameters
import dev.flashover.exec.{FlashoverExchangeExec, FlashoverExec}

/** Shuffles. */
private[plan] object ExchangeRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case exchange: ShuffleExchangeExec =>
      val parameters = new Parameters(exchange)
      if (parameters.get[Boolean]("pipelined").contains(true)) refuse("the shuffle is pipelined")
      FlashoverExchangeExec(
        exchange.outputPartitioning,
        exchange.child,
        exchange.shuffleOrigin,
        parameters.optional("advisoryPartitionSize"))
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case exchange: ShuffleExchangeExec =>
      val deals = exchange.outputPartitioning.isInstanceOf[RoundRobinPartitioning]
      Seq(if (deals) Observed.Everything else Observed.OnlyRows)
  }
}
