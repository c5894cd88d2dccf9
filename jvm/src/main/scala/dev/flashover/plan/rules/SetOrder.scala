package dev.flashover.plan.rules

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate.{AggregateExpression, CollectSet}
import org.apache.spark.sql.catalyst.plans.logical.{Aggregate, LogicalPlan}
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage

import dev.flashover.SparkRelease
import dev.flashover.describe.Unsupported

/** C orders a `collect_set` as Scala 2.13 does, so Spark 3 keeps those whose order can be seen. */
private object SetOrder {
  def requireUnseen(plan: SparkPlan): Unit =
    if (plan.expressions.exists(showsOrder) && !SparkRelease.since("4.0.0") &&
      !plan.logicalLink.exists(hidesOrder)) {
      throw new Unsupported(
        "on Spark 3, collect_set runs only right inside sort_array, array_sort, size or array_contains"
      )
    }

  /** A partial aggregate does not know its results, but the query's does. */
  private def hidesOrder(query: LogicalPlan): Boolean = query match {
    case stage: LogicalQueryStage => hidesOrder(stage.logicalPlan)
    case aggregate: Aggregate => !aggregate.aggregateExpressions.exists(showsOrder)
    case _ => false
  }

  private def showsOrder(value: Expression): Boolean = value match {
    case _: CollectSet => true
    case _: SortArray | _: Size | _: ArrayContains if isSet(value.children.head) =>
      value.children.tail.exists(showsOrder)
    case ArraySort(set, order, _) if isSet(set) && isDefault(order) => false
    case _ => value.children.exists(showsOrder)
  }

  private def isSet(value: Expression): Boolean = value match {
    case call: AggregateExpression => call.aggregateFunction.isInstanceOf[CollectSet]
    case _ => false
  }

  /** Spark's own comparator, as the optimizer leaves it, only compares its two variables. */
  private def isDefault(comparator: Expression): Boolean = !comparator.exists {
    case order: BinaryComparison => !order.children.forall(_.isInstanceOf[NamedLambdaVariable])
    case _: LambdaFunction | _: If | _: And | _: IsNull | _: NamedLambdaVariable | _: Literal =>
      false
    case _ => true
  }
}
