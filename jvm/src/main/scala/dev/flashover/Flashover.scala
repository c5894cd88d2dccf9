package dev.flashover

import org.apache.spark.sql.Dataset
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec
import org.apache.spark.sql.flashover.Shim

import dev.flashover.bridge.Library
import dev.flashover.exec.{FlashoverExec, Segment}
import dev.flashover.plan.{Explanation, FlashoverColumnarRule, Planner}

/** Answers questions about a query, before or after it has run. Neither method runs it. */
object Flashover {

  /** Each operator, where it runs, and why if that is on Spark. */
  def explain(frame: Dataset[_]): String = explain(frame, ofRun = None)

  private[flashover] def explain(frame: Dataset[_], ofRun: Option[String]): String =
    unlessOff(frame) {
      val lines = ofRun.getOrElse(Explanation.all(Shim.executedPlan(frame), withSubqueries = true))
      if (lines.isEmpty) "Flashover has planned no part of this query."
      else if (Settings(Shim.conf(frame)).explainOnly)
        s"explainOnly: Spark runs everything.\n$lines"
      else lines
    }

  /** The IR and the C of each segment. */
  def show(frame: Dataset[_]): String = unlessOff(frame) {
    val segments = Explanation.descriptions(converted(frame)).filter(Segment.isDescribedBy)
    if (segments.isEmpty) "Flashover runs no segment of this query."
    else segments.map(Library.show).mkString("\n")
  }

  private[flashover] def endsInBatches(frame: Dataset[_]): Boolean =
    !Settings(Shim.conf(frame)).explainOnly && converted(frame).isInstanceOf[FlashoverExec]

  private def converted(frame: Dataset[_]): SparkPlan = Shim.executedPlan(frame) match {
    case adaptive: AdaptiveSparkPlanExec if !Shim.isFinal(adaptive) =>
      new Planner(adaptive.initialPlan).query
    case plan => plan
  }

  /** Why Flashover plans nothing of this query. */
  private[flashover] def obstacle(frame: Dataset[_]): Option[String] = SQLPlugin.obstacle.orElse {
    if (!Shim.columnarRules(frame).contains(FlashoverColumnarRule)) {
      Some(s"spark.plugins does not name ${classOf[SQLPlugin].getName}")
    } else if (!Settings(Shim.conf(frame)).enabled) Some("spark.flashover.enabled is false")
    else None
  }

  private def unlessOff(frame: Dataset[_])(answer: => String): String =
    obstacle(frame).fold(answer)(why => s"Spark runs everything: $why.")
}
