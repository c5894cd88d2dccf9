package dev.flashover.plan

import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.aggregate.{BaseAggregateExec, SortAggregateExec}
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec
import org.apache.spark.sql.execution.python.EvalPythonExec
import org.apache.spark.sql.internal.StaticSQLConf.SPARK_CACHE_SERIALIZER

import dev.flashover.exec._

/**
 * Builds the plan that a placement describes, with a transition wherever batches meet rows. Spark's
 * own transitions never see one of our batches.
 */
private object Conversion {

  /** What the nodes above can tell about a node's output. */
  private final case class Observed(partitions: Boolean, order: Boolean)
  private val Everything = Observed(partitions = true, order = true)

  /** AQE needs the exchange of a stage to stay at its root. */
  def ofStage(exchange: Placed): SparkPlan = build(exchange, Everything)

  def ofQuery(root: Placed): SparkPlan = asRows(root, Everything) match {
    // A columnar cache serializer would strip a transition at the root, and read our batches.
    case rows: FlashoverColumnarToRowExec if hasOwnCacheSerializer(rows) =>
      ProjectExec(rows.output, rows)
    case rows => rows
  }

  private def hasOwnCacheSerializer(plan: SparkPlan): Boolean =
    !SPARK_CACHE_SERIALIZER.defaultValue.contains(plan.conf.getConf(SPARK_CACHE_SERIALIZER))

  private def asRows(node: Placed, observed: Observed): SparkPlan =
    if (node.givesBatches) FlashoverColumnarToRowExec(build(node, observed))
    else build(node, observed)

  /** Spark does not look below a transition, so its own are added here. */
  private def asBatches(node: Placed, observed: Observed): SparkPlan =
    if (node.givesBatches) build(node, observed)
    else {
      val addTransitions = ApplyColumnarRulesAndInsertTransitions(Nil, outputsColumnar = false)
      FlashoverRowToColumnarExec(addTransitions(build(node, observed)))
    }

  private def build(node: Placed, observed: Observed): SparkPlan = {
    val children = inputs(node).map { child =>
      if (node.givesBatches) asBatches(child, observedBy(node.plan, observed))
      else asRows(child, Everything)
    }
    val plan = if (children.isEmpty) node.plan else node.plan.withNewChildren(children)
    def inPlace(replacement: SparkPlan) = {
      replacement.copyTagsFrom(node.plan)
      replacement
    }
    plan match {
      case CoalesceExec(count, child) if node.givesBatches =>
        inPlace(CoalesceBatchesExec(count, child))
      case _ if node.place != Place.Ours => plan
      case _ =>
        val ours = inPlace(Replacements.replace(plan, mergeSplits = !observed.partitions))
        val owesOrder = plan.isInstanceOf[SortAggregateExec] && plan.outputOrdering.nonEmpty
        if (owesOrder && observed.order) FlashoverSortExec(plan.outputOrdering, false, ours)
        else ours
    }
  }

  /** A hash aggregate has no use for the sort that Spark put under a sort aggregate. */
  private def inputs(node: Placed): Seq[Placed] = (node.plan, node.children.map(_.plan)) match {
    case (aggregate: SortAggregateExec, Seq(sort: SortExec))
        if node.place == Place.Ours && !sort.global &&
          sort.sortOrder.corresponds(aggregate.requiredChildOrdering.head)(_.semanticEquals(_)) =>
      node.children.head.children
    case _ => node.children
  }

  private def observedBy(plan: SparkPlan, above: Observed): Observed = plan match {
    case _: FilterExec | _: ProjectExec | _: EvalPythonExec => above.copy(order = true)
    case _: ShuffleExchangeExec => Observed(partitions = false, order = false)
    case _: TakeOrderedAndProjectExec => Observed(partitions = false, order = true)
    case aggregate: BaseAggregateExec if aggregate.requiredChildDistributionExpressions.isEmpty =>
      Observed(above.partitions, order = true)
    case _ => Everything
  }
}
