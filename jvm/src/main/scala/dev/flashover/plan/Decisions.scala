package dev.flashover.plan

import org.apache.spark.sql.execution.SparkPlan

import dev.flashover.describe.Uncompiled
import dev.flashover.exec.FlashoverExec

/** What the planner noted on a node. */
private[flashover] object Decisions {

  /** Why the node stayed on Spark. */
  def reason(node: SparkPlan): Option[String] =
    node.getTagValue(Place.Tag).collect {
      case Place.Spark(why) => why
      case Place.Ours if !node.isInstanceOf[FlashoverExec] => "spark.flashover.explainOnly is set"
    }

  /** A note on each rewrite that one of our nodes uses, by its name. */
  def rewrites(node: SparkPlan): Map[String, String] =
    node.getTagValue(Place.RewritesTag).getOrElse(Map.empty)

  /** The functions that Spark answers inside one of our nodes, and why. */
  def asked(node: SparkPlan): Seq[Uncompiled] = node.getTagValue(Place.AskedTag).getOrElse(Nil)
}
