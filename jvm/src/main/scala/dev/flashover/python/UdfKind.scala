package dev.flashover.python

import org.apache.spark.sql.execution.python.EvalPythonExec
import org.apache.spark.sql.flashover.PythonShim
import org.apache.spark.sql.flashover.PythonShim._
import org.apache.spark.sql.internal.SQLConf

import dev.flashover.SparkRelease

/** How this Spark carries values to and from the UDFs of a node. */
private[flashover] final case class UdfKind(evalType: Int) {
  def isArrow: Boolean = evalType != Pickled

  /** What the lifter calls it, if values cross as pandas' series. */
  def seriesForm: Option[String] = Some(evalType).collect {
    case Pandas => "series"
    case PandasIterator => "iterator"
    case Arrow if !SparkRelease.since("4.1.0") => "items"
  }

  def usesPandas: Boolean = seriesForm.nonEmpty

  /** Whether a UDF may be able to tell which rows share its batch. */
  def seesBatches: Boolean = usesPandas || takesArrowArrays

  /** Why UDFs of this kind cannot be compiled. */
  def obstacle(conf: SQLConf, takesBinary: Boolean): Option[String] = {
    def isSet(key: String, value: String) =
      Option(conf.getConfString(key, null)).exists(_.trim.equalsIgnoreCase(value))
    def because(key: String) = s"is not compiled, because of $key"
    val takesBytes = takesBinary && !usesPandas
    val settings = Seq(
      UdfKind.Profiler -> conf.contains(UdfKind.Profiler),
      UdfKind.ThroughPandas -> (evalType == Arrow && isSet(UdfKind.ThroughPandas, "true")),
      UdfKind.BatchRows -> (usesPandas && conf.arrowMaxRecordsPerBatch <= 0),
      UdfKind.FieldsByName -> (usesPandas && isSet(UdfKind.FieldsByName, "false")),
      UdfKind.NullableInts -> (usesPandas && isSet(UdfKind.NullableInts, "true")),
      UdfKind.AsBytes -> (takesBytes && isSet(UdfKind.AsBytes, "false"))
    )
    if (takesArrowArrays) Some("takes Arrow arrays, which do not compile")
    else if (takesBytes && !SparkRelease.since("4.1.0")) {
      Some("takes a bytearray, as binary is before Spark 4.1, which does not compile")
    } else settings.collectFirst { case (key, true) => because(key) }
  }

  private def takesArrowArrays: Boolean = isArrow && !usesPandas && evalType != Arrow
}

private[flashover] object UdfKind {
  private val Profiler = "spark.sql.pyspark.udf.profiler"
  private val ThroughPandas = "spark.sql.legacy.execution.pythonUDF.pandas.conversion.enabled"
  private val BatchRows = "spark.sql.execution.arrow.maxRecordsPerBatch"
  private val FieldsByName = "spark.sql.legacy.execution.pandas.groupedMap.assignColumnsByName"
  private val NullableInts = "spark.sql.execution.pythonUDF.pandas.preferIntExtensionDtype"
  private val AsBytes = "spark.sql.execution.pyspark.binaryAsBytes"

  def of(node: EvalPythonExec): UdfKind = UdfKind(PythonShim.evalType(node))
}
