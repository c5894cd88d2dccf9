package org.apache.spark.sql.flashover

import org.apache.spark.{SparkContext, SparkEnv}
import org.apache.spark.api.python.{ChainedPythonFunctions, PythonEvalType}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, PythonUDF}
import org.apache.spark.sql.execution.{LeafExecNode, SparkPlan}
import org.apache.spark.sql.execution.python._
import org.apache.spark.sql.types.{DataType, StructField, StructType}

/**
 * Has Python make all the calls of a node, as Spark's own would. It is made on the driver, with the
 * settings of `owner`'s session, and works in tasks.
 *
 * @param chains    UDFs without children, each of which takes the result of the one before
 * @param arguments of each chain: a position among `types`, and perhaps a keyword
 */
final class PythonShim(
    owner: SparkPlan,
    evalType: Int,
    chains: Seq[Seq[PythonUDF]],
    arguments: Seq[Seq[(Int, Option[String])]],
    types: Seq[DataType]
) extends Serializable {

  // The runners' constructors change with each line, so a node of Spark's is left to call them.
  private val evaluator =
    owner.session.withActive(PythonShim.evaluator(chains.map(_.last), evalType))

  /** A row of results for each row of arguments. Another thread may read `rows`. */
  def evaluate(rows: Iterator[InternalRow]): Iterator[InternalRow] = {
    val functions = chains.map { chain =>
      (ChainedPythonFunctions(chain.map(_.func)), chain.last.resultId.id)
    }
    val schema = StructType(types.zipWithIndex.map { case (of, at) => StructField(s"_$at", of) })
    evaluator(functions, arguments, rows, schema)
  }
}

object PythonShim {
  val Pickled: Int = PythonEvalType.SQL_BATCHED_UDF
  val Arrow: Int = 101 // SQL_ARROW_BATCHED_UDF, from Spark 3.5
  val Pandas: Int = PythonEvalType.SQL_SCALAR_PANDAS_UDF
  val PandasIterator: Int = PythonEvalType.SQL_SCALAR_PANDAS_ITER_UDF

  private[flashover] type Evaluator = (
      Seq[(ChainedPythonFunctions, Long)],
      Seq[Seq[(Int, Option[String])]],
      Iterator[InternalRow],
      StructType) => Iterator[InternalRow]

  def evalType(node: EvalPythonExec): Int = node match {
    case arrow: ArrowEvalPythonExec => arrow.evalType
    case _ => Pickled
  }

  /** Whether this JVM is the driver's, as it is for tasks in local mode. */
  def isDriver: Boolean = SparkEnv.get.executorId == SparkContext.DRIVER_IDENTIFIER

  private def evaluator(udfs: Seq[PythonUDF], evalType: Int): Evaluator = {
    val results = udfs.map(_.resultAttribute)
    val node =
      if (evalType == Pickled) new BatchEvalPythonExec(udfs, results, NoRows()) with Evaluating
      else new ArrowEvalPythonExec(udfs, results, NoRows(), evalType) with Evaluating
    node.evaluator
  }

  private final case class NoRows() extends LeafExecNode {
    override def output: Seq[Attribute] = Nil
    override protected def doExecute(): RDD[InternalRow] = sparkContext.emptyRDD
  }
}
