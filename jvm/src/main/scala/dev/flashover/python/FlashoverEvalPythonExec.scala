package dev.flashover.python

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.python.EvalPythonExec
import org.apache.spark.sql.flashover.PythonShim

import dev.flashover.describe.Unsupported
import dev.flashover.exec.{FlashoverExec, RowWiseExec, Segment}

/** Adds the results of compiled Python UDFs to its child's columns. */
final case class FlashoverEvalPythonExec(
    udfs: Seq[PythonUDF],
    resultAttrs: Seq[Attribute],
    evalType: Int,
    child: SparkPlan
) extends RowWiseExec {
  override def output: Seq[Attribute] = child.output ++ resultAttrs
  override def producedAttributes: AttributeSet = AttributeSet(resultAttrs)

  /** Spark computes every column, and makes every call, for every row. */
  override def wholeStage: Boolean = false

  @transient private lazy val work = new UdfCalls(udfs, evalType, this)

  override protected def extend(segment: Segment): Segment = {
    val carried = Segment.columns(segment.outputTypes)
    val ready = segment.project(carried ++ Segment.bind(work.inputs, child.output)).evaluateAll
    val values = Segment.columns(ready.outputTypes).drop(carried.size)
    ready.project(
      carried ++ work.calls.map(call => CompiledUdf(call, call.arguments.map(_._1).map(values))))
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

object FlashoverEvalPythonExec {

  /** Throws `Unsupported`. */
  def replacing(node: EvalPythonExec): FlashoverExec = {
    val ours =
      FlashoverEvalPythonExec(node.udfs, node.resultAttrs, PythonShim.evalType(node), node.child)
    if (!ours.work.calls.exists(_.needsWholeBatches)) ours
    else if (ours.work.calls.exists(_.rewrite.nonEmpty)) {
      throw new Unsupported("one UDF has a rewrite, and another needs Spark's own batches")
    } else FlashoverEvalPandasExec(ours.udfs, ours.resultAttrs, ours.evalType, ours.child)
  }
}
