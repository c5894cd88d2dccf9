package org.apache.spark.sql.execution.python.flashover

import java.io.DataOutputStream

import scala.jdk.CollectionConverters._

import org.apache.arrow.memory.BufferAllocator
import org.apache.arrow.vector.VectorSchemaRoot
import org.apache.arrow.vector.ipc.ArrowStreamWriter

import org.apache.spark.{JobArtifactSet, TaskContext}
import org.apache.spark.api.python.{BasePythonRunner, ChainedPythonFunctions, PythonEvalType}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, PythonUDF, UnsafeProjection}
import org.apache.spark.sql.catalyst.types.DataTypeUtils
import org.apache.spark.sql.errors.QueryExecutionErrors.arrowDataTypeMismatchError
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.execution.python._
import org.apache.spark.sql.execution.python.EvalPythonExec.ArgumentMetadata
import org.apache.spark.sql.types.{DataType, StructType, UserDefinedType}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.python.ArrowFeed

/** Spark's Arrow runners, fed by an [[ArrowFeed]]. It is made on the driver, and runs in tasks. */
final class ArrowCalls(
    node: SparkPlan,
    udfs: Seq[PythonUDF],
    val evalType: Int,
    input: Seq[Attribute],
    val metrics: Map[String, SQLMetric]
) extends Serializable {
  private val output = node.output
  private val checksMappedType = node.conf.pysparkArrowValidateSchema
  val zone: String = node.conf.sessionLocalTimeZone
  val settings: Map[String, String] = ArrowPythonRunner.getPythonRunnerConfMap(node.conf)
  val artifacts: Option[String] = JobArtifactSet.getCurrentJobArtifactState.map(_.uuid)

  def run(feed: ArrowFeed): Iterator[InternalRow] =
    if (ArrowCalls.mapsBatches(evalType)) mapBatches(feed)
    else new AddsResults(feed).createEvaluator().eval(TaskContext.getPartitionId(), feed.rows)

  private def call(
      feed: ArrowFeed,
      rows: Iterator[InternalRow],
      runner: BasePythonRunner[Iterator[InternalRow], ColumnarBatch] with Fed
  ): Iterator[ColumnarBatch] = {
    runner.writeOurs = feed.writeNext(rows, _, _)
    runner.compute(Iterator(rows), TaskContext.getPartitionId(), TaskContext.get())
  }

  private def mapBatches(feed: ArrowFeed): Iterator[InternalRow] = {
    val udf = udfs.head
    val function = (ChainedPythonFunctions(Seq(udf.func)), udf.resultId.id)
    val schema = new StructType().add("struct", DataTypeUtils.fromAttributes(input))
    val runner = FedRunners.mapping(this, function, schema)
    val toUnsafe = UnsafeProjection.create(output, output)
    call(feed, feed.rows.map(InternalRow(_)), runner).flatMap { batch =>
      val result = batch.column(0)
      if (checksMappedType && !DataType.equalsIgnoreCompatibleNullability(
          result.dataType,
          udf.dataType)) {
        val name = PythonEvalType.toString(evalType)
        throw arrowDataTypeMismatchError(name, Seq(udf.dataType), Seq(result.dataType))
      }
      val columns = Array.tabulate(output.size)(result.getChild)
      new ColumnarBatch(columns, batch.numRows).rowIterator.asScala.map(toUnsafe)
    }
  }

  private final class AddsResults(feed: ArrowFeed)
      extends EvalPythonEvaluatorFactory(input, udfs, output) {
    private val declared = output
      .drop(input.size)
      .map(_.dataType.transformRecursively { case defined: UserDefinedType[_] =>
        defined.sqlType
      })

    override protected def evaluate(
        functions: Seq[(ChainedPythonFunctions, Long)],
        arguments: Array[Array[ArgumentMetadata]],
        rows: Iterator[InternalRow],
        schema: StructType,
        task: TaskContext
    ): Iterator[InternalRow] = {
      val runner = FedRunners.scalar(ArrowCalls.this, functions, arguments, schema)
      call(feed, rows, runner).flatMap { batch =>
        val found = Seq.tabulate(batch.numCols)(batch.column(_).dataType)
        if (!DataType.equalsIgnoreCompatibleCollation(declared, found)) {
          throw arrowDataTypeMismatchError("pandas_udf()", declared, found)
        }
        batch.rowIterator.asScala
      }
    }
  }
}

object ArrowCalls {
  def mapsBatches(evalType: Int): Boolean =
    evalType == PythonEvalType.SQL_MAP_ARROW_ITER_UDF || evalType == PythonEvalType.SQL_MAP_PANDAS_ITER_UDF

  /** The UDFs and their kind, if this is a node that we can feed under the present settings. */
  def of(node: SparkPlan): Option[(Seq[PythonUDF], Int)] = Some(node)
    .collect {
      case scalar: ArrowEvalPythonExec => (scalar.udfs, scalar.evalType)
      case MapInArrowExec(udf: PythonUDF, _, _, false, None) => (Seq(udf), udf.evalType)
      case MapInPandasExec(udf: PythonUDF, _, _, false, None) => (Seq(udf), udf.evalType)
    }
    .filterNot { _ =>
      import node.conf
      conf.arrowUseLargeVarTypes || conf.pythonUDFProfiler.nonEmpty || conf.pythonWorkerLoggingEnabled
    }
}

private trait Fed extends BatchedPythonArrowInput {
  self: BasePythonRunner[Iterator[InternalRow], _] =>
  var writeOurs: (DataOutputStream, BufferAllocator) => Boolean = _

  override protected def writeNextBatchToArrowStream(
      root: VectorSchemaRoot,
      writer: ArrowStreamWriter,
      out: DataOutputStream,
      rows: Iterator[Iterator[InternalRow]]
  ): Boolean = {
    val before = out.size
    val wroteOurs = writeOurs(out, allocator)
    pythonMetrics("pythonDataSent") += out.size - before
    wroteOurs || super.writeNextBatchToArrowStream(root, writer, out, rows)
  }
}
