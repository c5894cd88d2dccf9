package dev.flashover.plan.rules

import org.apache.spark.sql.execution.SparkPlan

import dev.flashover.describe.Unsupported
import dev.flashover.exec.FlashoverExec

/** What the nodes above can tell about a node's output. */
private[plan] final case class Observed(partitions: Boolean, order: Boolean)

private[plan] object Observed {
  val Everything: Observed = Observed(partitions = true, order = true)
  val OnlyRows: Observed = Observed(partitions = false, order = false)
}

/** How one family of Spark's nodes becomes ours. `above` is what is observed of the node. */
private[plan] trait Rule {

  /**
   * Our node, with the same children. It may `refuse`. Whether it does must not depend on `above`,
   * since a node is placed before that is known.
   */
  def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec]

  /** What our node observes of each child, where that is not everything. */
  def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = PartialFunction.empty

  /** The positions of the children that our node does not need in the order that Spark's does. */
  def unsorted(above: Observed): PartialFunction[SparkPlan, Set[Int]] = PartialFunction.empty

  final protected def refuse(reason: String): Nothing = throw new Unsupported(reason)
}
