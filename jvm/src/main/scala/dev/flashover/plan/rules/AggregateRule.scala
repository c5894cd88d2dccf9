package dev.flashover.plan.rules

import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.aggregate._

import dev.flashover.exec.{FlashoverExec, FlashoverHashAggregateExec}
import dev.flashover.plan.Laziness

/** Every aggregate becomes a hash aggregate. */
private[plan] object AggregateRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case plan @ (_: HashAggregateExec | _: ObjectHashAggregateExec | _: SortAggregateExec) =>
      hashed(plan.asInstanceOf[BaseAggregateExec])
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case plan: BaseAggregateExec =>
      val isPartial = plan.requiredChildDistributionExpressions.isEmpty
      val functions = plan.aggregateExpressions.map(_.aggregateFunction)
      Seq(Observed(above.partitions || !isPartial, order = !functions.forall(ignoresOrder)))
  }

  override def unsorted(above: Observed): PartialFunction[SparkPlan, Set[Int]] = {
    case _: SortAggregateExec => Set(0)
  }

  private def hashed(plan: BaseAggregateExec) = FlashoverHashAggregateExec(
    plan.requiredChildDistributionExpressions,
    plan.groupingExpressions,
    plan.aggregateExpressions,
    plan.aggregateAttributes,
    plan.initialInputBufferOffset,
    plan.resultExpressions,
    Laziness.isWholeStage(plan),
    plan.child
  )

  private def ignoresOrder(function: AggregateFunction): Boolean = function match {
    case _: Count | _: Sum | _: Average | _: Min | _: Max | _: CentralMomentAgg => true
    case _ => false
  }
}
