package dev.flashover.plan

import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.python.EvalPythonExec

/** What a streaming query leaves to Spark: whatever reads its offsets, keeps its state or writes. */
private object Streams {

  /** By name, since not every line has both. */
  private val Unending = Set("ContinuousScanExec", "RealTimeStreamScanExec")

  def refusal(plan: SparkPlan): Option[String] =
    if (!plan.exists(_.logicalLink.exists(_.isStreaming))) None
    else if (plan.exists(node => Unending(node.getClass.getSimpleName))) {
      Some("rows of a continuous stream cannot wait for a batch to fill")
    } else
      Option.unless(takesRowsSingly(plan))("in a stream, only work on single rows is supported")

  private def takesRowsSingly(plan: SparkPlan): Boolean = plan match {
    case _: FilterExec | _: ProjectExec | _: EvalPythonExec | _: GenerateExec | _: ExpandExec =>
      true
    case _ => false
  }
}
