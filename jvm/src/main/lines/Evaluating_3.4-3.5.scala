package org.apache.spark.sql.flashover

import org.apache.spark.TaskContext
import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.execution.python.EvalPythonExec

/** Opens up the part of Spark's node that calls Python. */
private trait Evaluating extends EvalPythonExec {
  def evaluator: PythonShim.Evaluator = (functions, arguments, rows, schema) => {
    val positions = arguments.map(_.map(_._1).toArray).toArray
    evaluate(functions.map(_._1), positions, rows, schema, TaskContext.get())
  }
}

/** UDFs take keywords from Spark 4.0 on. */
object KeywordArgument {
  def unapply(argument: Expression): Option[(String, Expression)] = None
}
