package dev.flashover.plan.rules

import org.apache.spark.sql.execution.{FilterExec, ProjectExec, SparkPlan}
import org.apache.spark.sql.execution.python.EvalPythonExec
import org.apache.spark.sql.flashover.PythonShim

import dev.flashover.exec.{FlashoverExec, FlashoverFilterExec, FlashoverProjectExec}
import dev.flashover.plan.Laziness
import dev.flashover.python.FlashoverEvalPythonExec

/** Filters, projections and UDFs. */
private[plan] object RowWiseRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case plan @ FilterExec(condition, child) =>
      FlashoverFilterExec(condition, Laziness.isWholeStage(plan), child)
    case plan @ ProjectExec(columns, child) =>
      FlashoverProjectExec(columns, Laziness.isWholeStage(plan), child)
    case python: EvalPythonExec => FlashoverEvalPythonExec.replacing(python)
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    // A pandas UDF may be able to tell which rows share its batch.
    case python: EvalPythonExec if PythonShim.takesSeries(PythonShim.evalType(python)) =>
      Seq(Observed.Everything)
    case _: FilterExec | _: ProjectExec | _: EvalPythonExec => Seq(above)
  }
}
