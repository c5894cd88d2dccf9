package dev.flashover.python

import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec
import org.apache.spark.sql.execution.python.EvalPythonExec
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.UserDefinedType
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.SparkRelease
import dev.flashover.describe.Describe

/**
 * From Spark 4.2, UDFs that lie straight over a columnar scan get that scan's batches, whatever
 * `maxRecordsPerBatch` says. Only Spark's own reader knows where those end.
 */
private[flashover] object ScannedBatches {
  private val Setting = "spark.sql.execution.arrow.pythonUDF.columnarInput.enabled"

  val Reason =
    s"a UDF can tell which rows share a batch of Spark's reader, unless $Setting is false"

  val Failure = s"Spark fails on a user-defined type beside a UDF here, unless $Setting is false"

  def areOn(conf: SQLConf): Boolean =
    SparkRelease.since("4.2.0") && conf.getConfString(Setting, "true").trim.toBoolean

  /** Whether the UDFs of this node of Spark's get them, and may be able to tell. */
  def reach(node: EvalPythonExec): Boolean = isOverScan(node) && UdfKind.of(node).seesBatches

  /** Whether Spark fails as it makes batches again of this node's rows. */
  def failAt(plan: SparkPlan): Boolean = plan match {
    case node: EvalPythonExec if isOverScan(node) =>
      Describe.holds(node.schema)(_.isInstanceOf[UserDefinedType[_]])
    case _ => false
  }

  /** Whether the child of `plan` must stay on Spark. */
  def matterTo(plan: SparkPlan, isCompiled: Boolean): Boolean = plan match {
    case node: EvalPythonExec if reach(node) =>
      !isCompiled || FlashoverEvalPythonExec.replacing(node).isInstanceOf[FlashoverEvalPandasExec]
    case _ => false
  }

  /**
   * Stretches of batches that have one number of rows, but for a last one that may have fewer. Each
   * must be read to its end before the next.
   */
  def stretches(batches: Iterator[ColumnarBatch]): Iterator[(Int, Iterator[ColumnarBatch])] = {
    val all = batches.filter(_.numRows > 0).buffered
    Iterator.continually(all).takeWhile(_.hasNext).map { _ =>
      val rows = all.head.numRows
      rows -> new Iterator[ColumnarBatch] {
        private var wasFull = true
        override def hasNext: Boolean = wasFull && all.hasNext && all.head.numRows <= rows
        override def next(): ColumnarBatch = {
          wasFull = all.head.numRows == rows
          all.next()
        }
      }
    }
  }

  private def isOverScan(node: EvalPythonExec): Boolean =
    node.supportsColumnar && !node.child.exists {
      case _: EvalPythonExec | _: ShuffleQueryStageExec => true
      case _ => false
    }
}
