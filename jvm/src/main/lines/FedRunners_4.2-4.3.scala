package org.apache.spark.sql.execution.python.flashover

import org.apache.spark.api.python.ChainedPythonFunctions
import org.apache.spark.sql.execution.python._
import org.apache.spark.sql.execution.python.EvalPythonExec.ArgumentMetadata
import org.apache.spark.sql.types.StructType

// format: off
private object FedRunners {
  def mapping(of: ArrowCalls, function: (ChainedPythonFunctions, Long), schema: StructType) =
    new ArrowPythonRunner(Seq(function), of.evalType, Array(Array(0)), schema, of.zone, false,
      of.settings, of.metrics, of.artifacts, None) with Fed

  def scalar(of: ArrowCalls, functions: Seq[(ChainedPythonFunctions, Long)],
      arguments: Array[Array[ArgumentMetadata]], schema: StructType) =
    new ArrowPythonWithNamedArgumentRunner(functions, of.evalType, arguments, schema, of.zone, false,
      of.settings, of.metrics, of.artifacts, None) with Fed
}
