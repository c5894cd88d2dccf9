package dev.flashover.plan.rules

import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.aggregate._

import dev.flashover.describe.Options
import dev.flashover.exec.{FlashoverExec, FlashoverHashAggregateExec}
import dev.flashover.plan.Laziness

/** Every aggregate becomes a hash aggregate. */
private[plan] object AggregateRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case plan @ (_: HashAggregateExec | _: ObjectHashAggregateExec | _: SortAggregateExec) =>
      SetOrder.requireUnseen(plan)
      hashed(plan.asInstanceOf[BaseAggregateExec])
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case plan: BaseAggregateExec =>
      val isPartial = plan.requiredChildDistributionExpressions.isEmpty
      val functions = plan.aggregateExpressions.map(_.aggregateFunction)
      val partitions = above.partitions || !isPartial || functions.exists(dependsOnPartitions)
      Seq(Observed(partitions, order = !functions.forall(ignoresOrder)))
  }

  override def unsorted(above: Observed): PartialFunction[SparkPlan, Set[Int]] = {
    case _: SortAggregateExec => Set(0)
  }

  private def hashed(plan: BaseAggregateExec): FlashoverExec = {
    val wholeStage = Laziness.isWholeStage(plan)
    val hasNoTable = plan.groupingExpressions.isEmpty || plan.isInstanceOf[SortAggregateExec]
    FlashoverHashAggregateExec(
      plan.requiredChildDistributionExpressions,
      plan.groupingExpressions,
      plan.aggregateExpressions,
      plan.aggregateAttributes,
      plan.initialInputBufferOffset,
      plan.resultExpressions,
      wholeStage,
      buffersInVariables = wholeStage && hasNoTable,
      plan.child
    )
  }

  /**
   * A set's order follows from its largest part, merging rounds the mean even of a constant, and
   * only a part of an average can overflow.
   */
  private def dependsOnPartitions(function: AggregateFunction): Boolean = function match {
    case _: CollectSet | _: CentralMomentAgg | _: Covariance | _: PearsonCorrelation => true
    case _: RegrSlope | _: RegrIntercept => true
    case average: Average => average.sumDataType.typeName.startsWith("decimal(38,")
    case _ => false
  }

  private def ignoresOrder(function: AggregateFunction): Boolean = function match {
    case _: Sum | _: Average => !Options.mode(function).contains("try")
    case _: Count | _: Min | _: Max | _: BitAggregate | _: PercentileBase | _: Mode => true
    case _: CentralMomentAgg | _: Covariance | _: PearsonCorrelation => true
    case _: HyperLogLogPlusPlus | _: BloomFilterAggregate => true
    case _ => false
  }
}
