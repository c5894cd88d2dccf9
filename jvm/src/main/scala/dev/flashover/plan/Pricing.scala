package dev.flashover.plan

import org.apache.spark.sql.catalyst.expressions.{Alias, And, Attribute, Expression, IsNotNull}
import org.apache.spark.sql.catalyst.trees.TreePattern._
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.adaptive.QueryStageExec
import org.apache.spark.sql.execution.exchange.Exchange
import org.apache.spark.sql.execution.python.EvalPythonExec

import dev.flashover.Settings
import dev.flashover.scan.ScanPlanner

/**
 * Gives back to Spark each island that would not repay its compiling and its conversions. An island
 * is a part of one stage whose nodes trade batches; an exchange belongs to the island below it.
 */
private final class Pricing(minInputBytes: Long) {

  def apply(plan: Placed): Placed = if (minInputBytes == 0) plan else judge(below(plan))

  /** Judges the islands that end below `node`. */
  private def below(node: Placed): Placed = {
    val children = node.children.map { child =>
      if (child.plan.isInstanceOf[Exchange]) judge(below(child)) else below(child)
    }
    val placed = node.place match {
      case Place.Spark(_) => node.copy(children = children)
      case _ => Placement.settle(node.plan, children)(None)
    }
    if (placed.givesBatches) placed else placed.copy(children = children.map(judge))
  }

  private def judge(top: Placed): Placed =
    if (top.givesBatches) objection(members(top)).fold(top)(giveBack(top, _)) else top

  private def isInside(child: Placed) = child.givesBatches && !child.plan.isInstanceOf[Exchange]

  private def members(node: Placed): Seq[Placed] =
    node +: node.children.filter(isInside).flatMap(members)

  private def giveBack(node: Placed, reason: String): Placed = {
    val children =
      node.children.map(child => if (isInside(child)) giveBack(child, reason) else child)
    Placement.settle(node.plan, children)(Some(reason))
  }

  private def objection(island: Seq[Placed]): Option[String] = {
    val (ours, passing) = island.partition(_.place == Place.Ours)
    val inputs = island.flatMap(_.children).filterNot(isInside)
    val plans = ours.map(_.plan)
    lazy val bytes = island.head.plan.collectLeaves().map(size).sum
    if (passing.exists(_.children.isEmpty) || inputs.exists(_.givesBatches)) {
      None // it reads one of our shuffles, which has to be converted somewhere
    } else if (plans.exists(_.isInstanceOf[EvalPythonExec])) {
      None // Python is slow enough to pay for any conversion
    } else if (bytes < minInputBytes) {
      Some(s"its input of $bytes bytes is under spark.flashover.minInputBytes ($minInputBytes)")
    } else if (if (inputs.isEmpty) plans.forall(onlyReads) else !plans.exists(matchesPatterns)) {
      Some(
        "converting rows would cost more than it saves here; " +
          "spark.flashover.minInputBytes=0 takes it anyway"
      )
    } else None
  }

  def size(leaf: SparkPlan): BigInt = leaf match {
    case scan: FileSourceScanExec => ScanPlanner.estimatedBytes(scan)
    case stage: QueryStageExec if stage.isMaterialized => stage.getRuntimeStatistics.sizeInBytes
    case _ => leaf.logicalLink.fold(BigInt(minInputBytes))(_.stats.sizeInBytes)
  }

  private def onlyReads(plan: SparkPlan): Boolean = plan match {
    case _: FileSourceScanExec => true
    case _: ProjectExec | _: FilterExec => plan.expressions.forall(isTrivial)
    case _ => false
  }

  private def isTrivial(expression: Expression): Boolean = !expression.exists {
    case _: Attribute | _: Alias | _: IsNotNull | _: And => false
    case _ => true
  }

  /** Regular expressions are slow enough in Spark to pay for a conversion on each side. */
  private def matchesPatterns(plan: SparkPlan): Boolean =
    plan.expressions.exists(
      _.containsAnyPattern(LIKE_FAMLIY, REGEXP_EXTRACT_FAMILY, REGEXP_REPLACE))
}

private object Pricing {

  /** Compiling a UDF pays on an input this many times smaller than other work does. */
  private val UdfAdvantage = 32

  /** Asked before the UDFs are lifted, since that has a cost too. */
  def objectionToUdfs(node: SparkPlan): Option[String] = {
    val least = Settings(node.conf).minInputBytes
    lazy val bytes = node.collectLeaves().map(new Pricing(least).size).sum
    Option.when(least > 0 && bytes < least / UdfAdvantage)(
      s"its input of $bytes bytes is under 1/$UdfAdvantage of spark.flashover.minInputBytes ($least)"
    )
  }
}
