package dev.flashover.plan.rules

import org.apache.spark.sql.execution.{FilterExec, ProjectExec, SparkPlan}
import org.apache.spark.sql.execution.python.EvalPythonExec

import dev.flashover.exec.{
  FlashoverExec,
  FlashoverFilterExec,
  FlashoverMapElementsExec,
  FlashoverProjectExec
}
import dev.flashover.lift.{Callee, Lifter}
import dev.flashover.plan.{Laziness, MapObjectsExec}
import dev.flashover.python.{FlashoverEvalPythonExec, UdfKind}
import dev.flashover.scan.FlashoverFileNameExec

/** Filters, projections and UDFs. */
private[plan] object RowWiseRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case plan @ FilterExec(condition, _) if FlashoverFileNameExec.callsIn(plan).nonEmpty =>
      val (input, wholeStage) = (FlashoverFileNameExec.below(plan), Laziness.isWholeStage(plan))
      val kept = FlashoverFilterExec(input.bind(condition), wholeStage, input)
      FlashoverProjectExec(plan.output, wholeStage, kept)
    case plan @ ProjectExec(columns, _) if FlashoverFileNameExec.callsIn(plan).nonEmpty =>
      val input = FlashoverFileNameExec.below(plan)
      FlashoverProjectExec(columns.map(input.bind), Laziness.isWholeStage(plan), input)
    case plan @ FilterExec(condition, child) =>
      FlashoverFilterExec(condition, Laziness.isWholeStage(plan), child)
    case plan @ ProjectExec(columns, child) =>
      FlashoverProjectExec(columns, Laziness.isWholeStage(plan), child)
    case MapObjectsExec(call, output, child) =>
      Callee.unapply(call).foreach(Lifter.lift) // Spark's own nodes are quicker than asking it.
      FlashoverMapElementsExec(call, output, child)
    case python: EvalPythonExec => FlashoverEvalPythonExec.replacing(python)
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    // A pandas UDF may be able to tell which rows share its batch.
    case python: EvalPythonExec if UdfKind.of(python).seesBatches =>
      Seq(Observed.Everything)
    case _: FilterExec | _: ProjectExec | _: MapObjectsExec | _: EvalPythonExec => Seq(above)
  }
}
