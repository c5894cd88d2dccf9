package org.apache.spark.sql.flashover

import org.apache.spark.TaskContext
import org.apache.spark.sql.catalyst.expressions.{Expression, NamedArgumentExpression}
import org.apache.spark.sql.execution.python._
import org.apache.spark.sql.execution.python.EvalPythonExec.ArgumentMetadata

/** Opens up the part of Spark's node that calls Python. */
private trait Evaluating extends EvalPythonExec {
  def evaluator: PythonShim.Evaluator = {
    val evaluate = evaluatorFactory match {
      case pickled: BatchEvalPythonEvaluatorFactory => pickled.evaluate _
      case arrow => arrow.asInstanceOf[ArrowEvalPythonEvaluatorFactory].evaluate _
    }
    (functions, arguments, rows, schema) => {
      val described = arguments.map(_.map { case (at, key) => ArgumentMetadata(at, key) }.toArray)
      evaluate(functions, described.toArray, rows, schema, TaskContext.get())
    }
  }
}

object KeywordArgument {
  def unapply(argument: Expression): Option[(String, Expression)] =
    Some(argument).collect { case named: NamedArgumentExpression => (named.key, named.value) }
}
