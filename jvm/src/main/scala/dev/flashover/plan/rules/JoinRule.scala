package dev.flashover.plan.rules

import org.apache.spark.sql.catalyst.optimizer.BuildLeft
import org.apache.spark.sql.catalyst.plans._
import org.apache.spark.sql.execution.{ProjectExec, SparkPlan}
import org.apache.spark.sql.execution.adaptive.QueryStageExec
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec
import org.apache.spark.sql.execution.joins._

import dev.flashover.exec.FlashoverExec
import dev.flashover.exec.join.{FlashoverBroadcastExec, FlashoverJoinExec, JoinRole, JoinShape}
import dev.flashover.exec.join.JoinLayout.{Broadcast, Cartesian, Shuffled}
import dev.flashover.plan.Laziness

/** Joins and broadcasts. A sort-merge join becomes a hash join. */
private[plan] object JoinRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case BroadcastExchangeExec(mode, child) => FlashoverBroadcastExec(mode, child)
    case project @ ProjectExec(_, join: FlashoverJoinExec) =>
      val narrowed = Seq(join.narrowedTo(project.references))
      RowWiseRule.replace(above)(project).withNewChildren(narrowed).asInstanceOf[FlashoverExec]
    case join: BaseJoinExec =>
      import join._
      val order =
        if (join.isInstanceOf[SortMergeJoinExec] && !owesOrder(join, above)) Nil else outputOrdering
      val mayReorder = order.isEmpty && (join.isInstanceOf[ShuffledJoin] || !above.order)
      val shaped = shape(join, above).copy(mayReorder = mayReorder)
      FlashoverJoinExec(leftKeys, rightKeys, shaped, condition, output, left, right)(
        outputPartitioning,
        order
      )
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case exchange: BroadcastExchangeExec =>
      // Splits stay as they are without AQE, or partition pruning would not find its equal.
      Seq(Observed(partitions = !exchange.conf.adaptiveExecutionEnabled, order = false))
    case _: ShuffledJoin => Seq.fill(2)(above.copy(partitions = true))
    case _: BaseJoinExec => Seq.fill(2)(above)
  }

  /** Rows come out in the probe side's order, so only that side may still need its sort. */
  override def unsorted(above: Observed): PartialFunction[SparkPlan, Set[Int]] = {
    case join: SortMergeJoinExec if owesOrder(join, above) =>
      Set(if (buildsLeft(join, above)) 0 else 1)
    case _: SortMergeJoinExec => Set(0, 1)
  }

  private def owesOrder(join: SparkPlan, above: Observed) =
    above.order && join.outputOrdering.nonEmpty

  private def shape(plan: BaseJoinExec, above: Observed): JoinShape = {
    val (left, right) = roles(plan.joinType)
    val lazily = Laziness.isWholeStage(plan)
    plan match {
      case join: BroadcastHashJoinExec =>
        JoinShape(Broadcast, left, right, join.buildSide == BuildLeft, reversed = true)
          .copy(nullAware = join.isNullAwareAntiJoin, postpones = lazily)
      case join: BroadcastNestedLoopJoinExec =>
        JoinShape(Broadcast, left, right, join.buildSide == BuildLeft, postpones = lazily)
      case join: ShuffledHashJoinExec =>
        JoinShape(Shuffled, left, right, join.buildSide == BuildLeft, reversed = true)
      case join: SortMergeJoinExec => JoinShape(Shuffled, left, right, buildsLeft(join, above))
      case _: CartesianProductExec => JoinShape(Cartesian, left, right, buildsLeft = false)
      case _ => refuse("this kind of join is not supported")
    }
  }

  private def roles(joinType: JoinType): (JoinRole, JoinRole) = joinType match {
    case _: InnerLike => (JoinRole.Inner, JoinRole.Inner)
    case LeftOuter => (JoinRole.Outer, JoinRole.Inner)
    case RightOuter => (JoinRole.Inner, JoinRole.Outer)
    case FullOuter => (JoinRole.Outer, JoinRole.Outer)
    case LeftSemi => (JoinRole.Semi, JoinRole.Unseen)
    case LeftAnti => (JoinRole.Anti, JoinRole.Unseen)
    case _: ExistenceJoin => (JoinRole.Exists, JoinRole.Unseen)
    case _ => refuse("the subquery may give several rows, which only Spark's join detects")
  }

  /** The smaller side, if it can be. Only a probe row can stop at its first match, as Spark's does. */
  private def buildsLeft(join: SortMergeJoinExec, above: Observed): Boolean =
    if (owesOrder(join, above)) join.joinType == RightOuter
    else if (join.condition.nonEmpty && !roles(join.joinType)._1.pairsUp) false
    else inputBytes(join.left) < inputBytes(join.right)

  private def inputBytes(side: SparkPlan): BigInt = side
    .collectLeaves()
    .flatMap {
      case stage: QueryStageExec => stage.computeStats()
      case leaf => leaf.logicalLink.map(_.stats)
    }
    .map(_.sizeInBytes)
    .sum
}
