package dev.flashover.plan

import java.util.Locale

import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.adaptive._
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec

import dev.flashover.describe.Uncompiled
import dev.flashover.exec.{FlashoverExec, FusedExec, ReplayReasons, TransitionExec}
import dev.flashover.scan.FlashoverCachedScanExec

/** Reads a plan that has been placed, whether or not it has been converted or run. */
private[flashover] object Explanation {
  private val MostReasons = 5

  /** A line for each operator that does work: where it runs and, if on Spark, why. */
  def all(plan: SparkPlan, withSubqueries: Boolean): String = {
    val found = operators(plan, withSubqueries, depth = 0)
    val lines = found.map { case (depth, node, place) =>
      val indented = "  " * depth + name(node)
      place match {
        case Place.Spark(reason) => s"Spark      $indented: $reason"
        case _ =>
          val rewrites = Decisions.rewrites(node).toSeq.sorted.map { case (rewrite, note) =>
            s"uses the rewrite $rewrite ($note)"
          }
          val notes = rewrites ++ Decisions.asked(node).map(answers) ++ replays(node)
          s"Flashover  $indented${if (notes.isEmpty) "" else notes.mkString(": ", "; ", "")}"
      }
    }
    val choices = found.collect { case (_, node, Place.Ours) => Choice.of(node) }.flatten.collect {
      case Choice.Taken(device, Some(estimate)) =>
        s"Pricing chose ${device.fold("Flashover")("the " + _.toUpperCase(Locale.ROOT))} (estimates: $estimate)"
    }
    (lines ++ choices.distinct).mkString("\n")
  }

  /**
   * A line for each operator that stays on Spark, unless it or a UDF that it calls is `allowed`, and
   * for each function that Spark answers inside one of ours.
   */
  def fallbacks(plan: SparkPlan, allowed: Set[String] = Set.empty): String =
    operators(plan, withSubqueries = false, depth = 0)
      .flatMap {
        case (_, node, Place.Ours) if !allowed(name(node)) =>
          Decisions
            .asked(node)
            .filterNot(cause => allowed(cause.name))
            .map(cause => s"  ${name(node)}: ${answers(cause)}")
        case (_, node, Place.Spark(reason)) if !(name(node) +: udfNames(node)).exists(allowed) =>
          Seq(s"  ${name(node)}: $reason")
        case _ => Nil
      }
      .mkString("\n")

  /** The operators that the tasks of a converted plan open, from the scans upwards. */
  def descriptions(plan: SparkPlan): Seq[String] =
    (inputs(plan).flatMap(descriptions) ++ openedBy(plan)).distinct

  /** Those of one node. A node of Spark's runs the segment in which a child of ours ends. */
  def openedBy(node: SparkPlan): Seq[String] = node match {
    case ours: FlashoverExec => ours.descriptions
    case _ => node.children.collect { case last: FusedExec => last.pipeline.descriptions }.flatten
  }

  private def operators(
      plan: SparkPlan,
      withSubqueries: Boolean,
      depth: Int
  ): Seq[(Int, SparkPlan, Place)] = {
    val own = placeOf(plan).map((depth, plan, _)).toSeq
    val below = inputs(plan) ++ (if (withSubqueries) plan.subqueries ++ cachedPlan(plan) else Nil)
    own ++ below.flatMap(operators(_, withSubqueries, depth + own.size))
  }

  private def name(node: SparkPlan): String = node match {
    case Nodes.CacheStage(scan) => name(scan)
    case _ => node.nodeName.trim.stripPrefix("Flashover")
  }

  private def cachedPlan(node: SparkPlan): Option[SparkPlan] = node match {
    case Nodes.CacheStage(scan) => cachedPlan(scan)
    case ours: FlashoverCachedScanExec => cachedPlan(ours.source)
    case scan: InMemoryTableScanExec => Some(scan.relation.cachedPlan)
    case _ => None
  }

  private def answers(cause: Uncompiled): String = s"Spark answers ${cause.name} (${cause.reason})"

  private def udfNames(node: SparkPlan): Seq[String] = node.expressions.flatMap(_.collect {
    case udf: UserDefinedExpression => udf.name
  })

  private def replays(node: SparkPlan): Option[String] = Some(node)
    .collect {
      case ours: FlashoverExec if ours.metrics.get("replayedRows").exists(_.value > 0) => ours
    }
    .flatMap { ours =>
      val reasons = ours.replayReasons.value
      val count = ours.metrics("replayedRows").value - reasons.getOrElse(ReplayReasons.Asked, 0L)
      val commonest = (reasons - ReplayReasons.Asked).toSeq
        .sortBy { case (why, rows) => (-rows, why) }
        .take(MostReasons)
        .map { case (why, rows) => s"$rows for $why" }
      val why = if (commonest.isEmpty) "" else commonest.mkString(" (", "; ", ")")
      Option.when(count > 0)(
        s"$count of ${ours.metrics("numInputRows").value} rows were replayed$why")
    }

  private def placeOf(plan: SparkPlan): Option[Place] = plan match {
    case _: TransitionExec | _: ColumnarToRowExec | _: WholeStageCodegenExec | _: InputAdapter =>
      None
    case _: FlashoverExec => Some(Place.Ours)
    case _ => plan.getTagValue(Place.Tag).filterNot(_.isInstanceOf[Place.Passes])
  }

  private def inputs(plan: SparkPlan): Seq[SparkPlan] = plan match {
    case adaptive: AdaptiveSparkPlanExec => Seq(adaptive.executedPlan)
    case Nodes.CacheStage(_) => Nil
    case stage: QueryStageExec => Seq(stage.plan)
    case _ => plan.children
  }
}
