package dev.flashover.plan

import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.aggregate.SortAggregateExec
import org.apache.spark.sql.internal.StaticSQLConf.SPARK_CACHE_SERIALIZER

import dev.flashover.exec._
import dev.flashover.plan.rules.Observed
import dev.flashover.plan.rules.Observed.Everything
import dev.flashover.python.ArrowCallExec

/**
 * Builds the plan that a placement describes, with a transition wherever batches meet rows. Spark's
 * own transitions never see one of our batches.
 */
private object Conversion {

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
    if (node.givesBatches && !node.isBroadcast && !node.isWrite)
      FlashoverColumnarToRowExec(build(node, observed))
    else build(node, observed)

  /** Spark does not look below a transition, so its own are added here. */
  private def asBatches(node: Placed, observed: Observed): SparkPlan =
    if (node.givesBatches) build(node, observed)
    else {
      val addTransitions = ApplyColumnarRulesAndInsertTransitions(Nil, outputsColumnar = false)
      addTransitions(build(node, observed)) match {
        case rows if node.isBroadcast => rows
        case ColumnarToRowExec(vectors) => FlashoverVectorsToColumnarExec(vectors)
        case rows => FlashoverRowToColumnarExec(rows)
      }
    }

  private def build(node: Placed, observed: Observed): SparkPlan = {
    val children =
      if (!node.givesBatches) node.children.map(asRows(_, Everything))
      else
        inputs(node, observed).zip(Replacements.observes(node.plan, observed)).map {
          case (child, seen) => asBatches(child, seen)
        }
    val plan = if (children.isEmpty) node.plan else node.plan.withNewChildren(children)
    def inPlace(replacement: SparkPlan) = {
      replacement.copyTagsFrom(node.plan)
      replacement
    }
    plan match {
      case CoalesceExec(count, child) if node.givesBatches =>
        inPlace(CoalesceBatchesExec(count, child))
      case _: UnionExec if node.givesBatches =>
        inPlace(UnionBatchesExec(node.plan.outputPartitioning, children))
      case _ if node.place != Place.Ours => ArrowCallExec.replacing(plan).fold(plan)(inPlace)
      case _ =>
        val ours = inPlace(Replacements.replace(plan, observed))
        val owesOrder = plan.isInstanceOf[SortAggregateExec] && plan.outputOrdering.nonEmpty
        if (owesOrder && observed.order) FlashoverSortExec(plan.outputOrdering, false, ours)
        else ours
    }
  }

  /** The children, less the sorts that only Spark's node needs. */
  private def inputs(node: Placed, observed: Observed): Seq[Placed] = {
    val unsorted = Replacements.unsorted(node.plan, observed)
    node.children.zipWithIndex.map {
      case (Placed(sort: SortExec, _, Seq(input)), index)
          if unsorted(index) && !sort.global &&
            sort.sortOrder.corresponds(node.plan.requiredChildOrdering(index))(
              _.semanticEquals(_)) =>
        input
      case (child, _) => child
    }
  }
}
