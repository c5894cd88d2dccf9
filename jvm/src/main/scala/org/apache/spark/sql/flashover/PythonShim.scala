package org.apache.spark.sql.flashover

import java.io.{DataInputStream, DataOutputStream, File}
import java.util.{HashMap => JavaMap}

import scala.jdk.CollectionConverters._

import net.razorvine.pickle.Pickler
import org.apache.spark.{JobArtifactSet, SparkContext, SparkEnv, TaskContext}
import org.apache.spark.api.python._
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.PythonUDF
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.execution.python._
import org.apache.spark.sql.execution.python.EvalPythonExec.ArgumentMetadata
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.{DataType, StructField, StructType}

/**
 * Spark's own ways to reach Python. It is made on the driver, with the settings of one query, and
 * works there and in tasks. A `chain` is UDFs without children, each of which takes the result of
 * the one before.
 */
final class PythonShim(conf: SQLConf, evalType: Int) extends Serializable {
  val isArrow: Boolean = evalType != PythonEvalType.SQL_BATCHED_UDF
  val takesIterator: Boolean = evalType == PythonEvalType.SQL_SCALAR_PANDAS_ITER_UDF
  val takesSeries: Boolean = PythonShim.takesSeries(evalType)
  val takesArrowArrays: Boolean =
    isArrow && !takesSeries && evalType != PythonEvalType.SQL_ARROW_BATCHED_UDF

  private val artifacts = JobArtifactSet.getCurrentJobArtifactState
  private val executable = conf.pysparkWorkerPythonExecutable
  val batchSize: Int =
    if (isArrow) conf.arrowMaxRecordsPerBatch
    else conf.getConf(SQLConf.PYTHON_UDF_MAX_RECORDS_PER_BATCH)
  private val binaryAsBytes = conf.pysparkBinaryAsBytes
  private val timeZone = conf.sessionLocalTimeZone
  private val largeVarTypes = conf.arrowUseLargeVarTypes
  private val arrowSettings = ArrowPythonRunner.getPythonRunnerConfMap(conf)

  /** The session's time zone, as pandas is given it. */
  def zoneName: String = timeZone

  /** Equal for two chains that would run the same code on the same values. */
  def identity(chain: Seq[PythonUDF]): AnyRef = {
    val functions = chain.map(_.func).map { function =>
      import function._
      val broadcasts = broadcastVars.asScala.map(_.id).toList
      (command, pythonExec, envVars.asScala.toMap, pythonIncludes.asScala.toList, broadcasts)
    }
    (SparkEnv.get.driverTmpDir, artifacts, executable, functions)
  }

  /**
   * Has a worker of `module`, which is found under `path`, read `words` and then the chain's
   * commands. It answers with a list of strings.
   */
  def ask(module: String, path: String, words: Seq[String], chain: Seq[PythonUDF]): Seq[String] = {
    val runner = new PythonPlannerRunner[Seq[String]](surroundings(chain, path)) {
      override protected val workerModule: String = module

      override protected def writeToPython(out: DataOutputStream, pickler: Pickler): Unit = {
        out.writeInt(words.size)
        words.foreach(PythonWorkerUtils.writeUTF(_, out))
        out.writeInt(chain.size)
        chain.foreach(udf => PythonWorkerUtils.writePythonFunction(udf.func, out))
      }

      override protected def receiveFromPython(in: DataInputStream): Seq[String] =
        Vector.fill(in.readInt())(PythonWorkerUtils.readUTF(in))
    }
    def run = runner.runInPython(useDaemon = true)
    artifacts.fold(run)(JobArtifactSet.withActiveJobArtifactState(_)(run))
  }

  private def surroundings(chain: Seq[PythonUDF], path: String): PythonFunction = {
    val first = chain.head.func
    val variables = new JavaMap(first.envVars)
    variables.merge("PYTHONPATH", path, _ + File.pathSeparator + _)
    SimplePythonFunction(
      first.command,
      variables,
      chain.flatMap(_.func.pythonIncludes.asScala).asJava,
      executable.getOrElse(first.pythonExec),
      first.pythonVer,
      chain.flatMap(_.func.broadcastVars.asScala).asJava,
      accumulator = null
    )
  }

  /**
   * Gives a row of the calls' results for each row of arguments, as Spark's own node would. Each
   * argument of a call is a position in the row, and perhaps a keyword.
   */
  def evaluate(
      calls: Seq[(Seq[PythonUDF], Seq[(Int, Option[String])])],
      types: Seq[DataType],
      rows: Iterator[InternalRow]
  ): Iterator[InternalRow] = {
    val udfs = calls.map(_._1.last)
    val functions = calls.map { case (chain, _) =>
      (ChainedPythonFunctions(chain.map(_.func)), chain.last.resultId.id)
    }
    val arguments = calls.map(_._2.map { case (at, name) => ArgumentMetadata(at, name) }.toArray)
    val schema = StructType(types.zipWithIndex.map { case (of, at) => StructField(s"_$at", of) })
    val output = udfs.map(_.resultAttribute)
    val unseen = Map.empty[String, SQLMetric].withDefaultValue(new SQLMetric("sum"))
    val uuid = artifacts.map(_.uuid)
    // format: off
    val run =
      if (isArrow) new ArrowEvalPythonEvaluatorFactory(
        Nil, udfs, output, batchSize, evalType, timeZone, largeVarTypes,
        arrowSettings, unseen, uuid, None, None).evaluate _
      else new BatchEvalPythonEvaluatorFactory(
        Nil, udfs, output, batchSize, unseen, uuid, None, None, binaryAsBytes).evaluate _
    // format: on
    run(functions, arguments.toArray, rows, schema, TaskContext.get())
  }
}

object PythonShim {

  def evalType(node: EvalPythonExec): Int = node match {
    case arrow: ArrowEvalPythonExec => arrow.evalType
    case _ => PythonEvalType.SQL_BATCHED_UDF
  }

  def takesSeries(evalType: Int): Boolean =
    evalType == PythonEvalType.SQL_SCALAR_PANDAS_UDF ||
      evalType == PythonEvalType.SQL_SCALAR_PANDAS_ITER_UDF

  /** A setting with which Spark would treat these UDFs in a way that compiled code does not. */
  def obstacle(conf: SQLConf, evalType: Int, takesBinary: Boolean): Option[String] = Seq(
    SQLConf.PYTHON_UDF_PROFILER -> conf.pythonUDFProfiler.nonEmpty,
    SQLConf.PYTHON_UDF_LEGACY_PANDAS_CONVERSION_ENABLED ->
      (evalType == PythonEvalType.SQL_ARROW_BATCHED_UDF && conf.legacyPandasConversionUDF),
    SQLConf.ARROW_EXECUTION_MAX_RECORDS_PER_BATCH ->
      (takesSeries(evalType) && conf.arrowMaxRecordsPerBatch <= 0),
    SQLConf.PANDAS_GROUPED_MAP_ASSIGN_COLUMNS_BY_NAME ->
      (takesSeries(evalType) && !conf.pandasGroupedMapAssignColumnsByName),
    SQLConf.PYSPARK_BINARY_AS_BYTES -> (takesBinary && !conf.pysparkBinaryAsBytes)
  ).collectFirst { case (setting, true) => setting.key }

  /** Whether this JVM is the driver's, as it is for tasks in local mode. */
  def isDriver: Boolean = SparkEnv.get.executorId == SparkContext.DRIVER_IDENTIFIER
}
