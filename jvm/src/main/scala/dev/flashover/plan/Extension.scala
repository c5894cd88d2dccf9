package dev.flashover.plan

import org.apache.spark.sql.SparkSessionExtensions
import org.apache.spark.sql.catalyst.rules.Rule
import org.apache.spark.sql.catalyst.trees.TreeNodeTag
import org.apache.spark.sql.execution.{ColumnarRule, ColumnarToRowExec, SparkPlan}
import org.apache.spark.sql.execution.adaptive.QueryStageExec

import dev.flashover.{ConnectExplain, Settings}
import dev.flashover.exec.FlashoverExchangeExec

/**
 * The rules that the plugin adds to every session.
 *
 * Under AQE, the preparation rule sees the whole query, first and at each re-planning, and the
 * columnar rule sees one stage at a time. Without AQE, the columnar rule sees the whole query.
 */
final class Extension extends (SparkSessionExtensions => Unit) {
  override def apply(extensions: SparkSessionExtensions): Unit = {
    extensions.injectQueryStagePrepRule(_ => PrepareForFlashover)
    extensions.injectColumnar(_ => FlashoverColumnarRule)
    ConnectExplain.register(extensions)
  }
}

private object PrepareForFlashover extends Rule[SparkPlan] {
  private val Seen = TreeNodeTag[Unit]("flashover.adaptive")

  /** Whether AQE has already prepared this query. */
  def hasSeen(plan: SparkPlan): Boolean = plan.exists { node =>
    node.getTagValue(Seen).nonEmpty || node.isInstanceOf[QueryStageExec] ||
    Nodes.isEmptiedByAqe(node)
  }

  override def apply(sparks: SparkPlan): SparkPlan = {
    val isNew = !hasSeen(sparks)
    val plan = TypedMaps.fuse(SplitUdfs(sparks))
    plan.foreach(_.setTagValue(Seen, ()))
    if (isNew) new Planner(plan).announce()
    if (!isNew && Settings(plan.conf).enabled) SmallSort(plan) else plan
  }
}

private[flashover] object FlashoverColumnarRule extends ColumnarRule {
  private object ConvertToFlashover extends Rule[SparkPlan] {
    override def apply(plan: SparkPlan): SparkPlan =
      if (PrepareForFlashover.hasSeen(plan)) TypedMaps.restore(new Planner(plan).stage)
      else {
        val planner = new Planner(TypedMaps.fuse(SplitUdfs(plan)))
        planner.announce()
        TypedMaps.restore(planner.query)
      }
  }

  /** AQE asks a stage for rows if its original exchange gave rows. */
  private object KeepExchangeAtRoot extends Rule[SparkPlan] {
    override def apply(plan: SparkPlan): SparkPlan = plan match {
      case ColumnarToRowExec(exchange: FlashoverExchangeExec) => Broadcasts.mend(exchange)
      case _ => Broadcasts.mend(plan)
    }
  }

  override def preColumnarTransitions: Rule[SparkPlan] = ConvertToFlashover
  override def postColumnarTransitions: Rule[SparkPlan] = KeepExchangeAtRoot
}
