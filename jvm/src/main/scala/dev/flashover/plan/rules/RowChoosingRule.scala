package dev.flashover.plan.rules

import org.apache.spark.sql.execution.{GlobalLimitExec, LocalLimitExec, SampleExec, SparkPlan}

import dev.flashover.exec.{Draws, FlashoverExec, FlashoverLimitExec, FlashoverSampleExec}
import dev.flashover.plan.Laziness

/** Limits and samples. */
private[plan] object RowChoosingRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case plan @ LocalLimitExec(limit, child) =>
      FlashoverLimitExec(Some(limit), offset = 0, Laziness.isWholeStage(plan), child)
    case plan @ GlobalLimitExec(limit, child, offset) =>
      FlashoverLimitExec(Some(limit).filter(_ >= 0), offset, Laziness.isWholeStage(plan), child)
    case plan @ SampleExec(lower, upper, withReplacement, seed, child) =>
      val draws = Draws(lower, upper, withReplacement, seed)
      FlashoverSampleExec(draws, Laziness.isWholeStage(plan), child)
  }
}
