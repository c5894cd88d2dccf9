package org.apache.spark.sql.execution.python.flashover

import java.io.DataOutputStream

import scala.jdk.CollectionConverters._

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
      runner: BasePythonRunner[Iterator[InternalRow], ColumnarBatch],
      rows: Iterator[InternalRow]
  ): Iterator[ColumnarBatch] =
    runner.compute(Iterator(rows), TaskContext.getPartitionId(), TaskContext.get())

  private def mapBatches(feed: ArrowFeed): Iterator[InternalRow] = {
    val udf = udfs.head
    val function = (ChainedPythonFunctions(Seq(udf.func)), udf.resultId.id)
    val schema = new StructType().add("struct", DataTypeUtils.fromAttributes(input))
    val rows = feed.rows.map(InternalRow(_))
    val runner = new MappingRunner(this, function, schema) with Fed {
      override protected def writeNextBatchToArrowStream(
          root: VectorSchemaRoot,
          writer: ArrowStreamWriter,
          out: DataOutputStream,
          all: Iterator[Iterator[InternalRow]]
      ): Boolean =
        wrote(feed, rows, out) || super.writeNextBatchToArrowStream(root, writer, out, all)
    }
    val toUnsafe = UnsafeProjection.create(output, output)
    call(runner, rows).flatMap { batch =>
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
      val runner = new ScalarRunner(ArrowCalls.this, functions, arguments, schema) with Fed {
        override protected def writeNextBatchToArrowStream(
            root: VectorSchemaRoot,
            writer: ArrowStreamWriter,
            out: DataOutputStream,
            all: Iterator[Iterator[InternalRow]]
        ): Boolean =
          wrote(feed, rows, out) || super.writeNextBatchToArrowStream(root, writer, out, all)
      }
      call(runner, rows).flatMap { batch =>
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

/**
 * Each runner overrides `writeNextBatchToArrowStream` itself. We compile without forwarders to traits,
 * so an override here would lose to the forwarder in Spark's class.
 */
private trait Fed extends BatchedPythonArrowInput {
  self: BasePythonRunner[Iterator[InternalRow], _] =>

  /** False if the next batch is for Spark to write. */
  protected def wrote(
      feed: ArrowFeed,
      rows: Iterator[InternalRow],
      out: DataOutputStream): Boolean = {
    val before = out.size
    val hasWritten = feed.writeNext(rows, out, allocator)
    pythonMetrics("pythonDataSent") += out.size - before
    hasWritten
  }
}
