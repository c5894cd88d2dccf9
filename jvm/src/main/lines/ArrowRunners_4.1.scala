package org.apache.spark.sql.execution.python.flashover

import org.apache.spark.api.python.ChainedPythonFunctions
import org.apache.spark.sql.execution.python._
import org.apache.spark.sql.execution.python.EvalPythonExec.ArgumentMetadata
import org.apache.spark.sql.types.StructType

// format: off
private class MappingRunner(of: ArrowCalls, function: (ChainedPythonFunctions, Long), types: StructType)
    extends ArrowPythonRunner(Seq(function), of.evalType, Array(Array(0)), types, of.zone, false,
      of.settings, of.metrics, of.artifacts, None, None)

private class ScalarRunner(of: ArrowCalls, functions: Seq[(ChainedPythonFunctions, Long)],
    arguments: Array[Array[ArgumentMetadata]], types: StructType)
    extends ArrowPythonWithNamedArgumentRunner(functions, of.evalType, arguments, types, of.zone,
      false, of.settings, of.metrics, of.artifacts, None, None)
