package dev.flashover.python

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{SparkPlan, UnaryExecNode}
import org.apache.spark.sql.execution.python._
import org.apache.spark.sql.execution.python.flashover.ArrowCalls
import org.apache.spark.sql.flashover.Shim

import dev.flashover.bridge.Library
import dev.flashover.bridge.OperatorMetrics.{InputRows, OutputRows}
import dev.flashover.describe.Describe
import dev.flashover.describe.Describe.list
import dev.flashover.exec.{FlashoverColumnarToRowExec, Rows, RowsOfBatches}

/**
 * Spark's node for UDFs that stay in Python, or for `mapInArrow` or `mapInPandas`, but with our
 * columns sent to the worker as they are. Python does the work, so it keeps Spark's name.
 */
final case class ArrowCallExec(
    override val nodeName: String,
    udfs: Seq[PythonUDF],
    evalType: Int,
    output: Seq[Attribute],
    child: SparkPlan
) extends UnaryExecNode
    with PythonSQLMetrics {
  private def keepsRows: Boolean = !ArrowCalls.mapsBatches(evalType)

  override def producedAttributes: AttributeSet = outputSet -- inputSet
  override def outputPartitioning: Partitioning = child.outputPartitioning
  override def outputOrdering: Seq[SortOrder] = if (keepsRows) child.outputOrdering else Nil

  /** Where each value that Python gets is among the child's columns, or -1. */
  private def columns: Seq[Int] =
    if (!keepsRows) child.output.indices
    else
      udfs.flatMap(UdfCalls.argumentsOf).map(_._1).distinctBy(_.canonicalized).map { argument =>
        child.output.indexWhere(_.semanticEquals(argument))
      }

  private def description: String = list(
    "to-arrow",
    Describe.typesOf(child.output),
    list("columns", columns),
    list("rows", conf.arrowMaxRecordsPerBatch),
    list("bytes", conf.arrowMaxBytesPerBatch)
  )

  override protected def doExecute(): RDD[InternalRow] = {
    val input = child.execute().asInstanceOf[RowsOfBatches]
    val calls = new ArrowCalls(this, udfs, evalType, child.output, pythonMetrics)
    val (context, described, keeps) = (input.operators, description, keepsRows)
    val (quiet, types) = (context.without(InputRows, OutputRows), child.output.map(_.dataType))
    Shim.mapPartitions(input.source) { batches =>
      val cutter = context.open(described)
      calls.run(
        new ArrowFeed(cutter, batches, one => Rows.fromBatches(quiet, types, Iterator(one)), keeps))
    }
  }

  override protected def stringArgs: Iterator[Any] = Iterator(udfs)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

object ArrowCallExec {

  /** For a node of Spark's whose children have been converted. */
  def replacing(node: SparkPlan): Option[ArrowCallExec] = for {
    (udfs, evalType) <- ArrowCalls.of(node)
    rows <- node.children.collectFirst { case ours: FlashoverColumnarToRowExec => ours }
    call = ArrowCallExec(node.nodeName, udfs, evalType, node.output, rows)
    if call.columns.nonEmpty && !call.columns.contains(-1)
    if Library.refusal(call.description).isEmpty
  } yield call
}
