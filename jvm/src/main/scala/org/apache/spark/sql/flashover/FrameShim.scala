package org.apache.spark.sql.flashover

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{classic, DataFrame, Dataset}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.SQLExecution
import org.apache.spark.sql.types.StructType
import org.apache.spark.sql.util.ArrowUtils

/** What is private to Spark about making and running DataFrames. */
object FrameShim {

  /** The same query in a copy of its session, which has one more setting. */
  def withSetting(frame: Dataset[_], key: String, value: String): DataFrame = {
    val session = sessionOf(frame).cloneSession()
    session.conf.set(key, value)
    classic.Dataset.ofRows(session, frame.queryExecution.analyzed)
  }

  /** Jobs in `work` belong to the query, for the SQL tab and for listeners. */
  def asQuery[T](frame: Dataset[_], name: String)(work: => T): T =
    SQLExecution.withNewExecutionId(frame.queryExecution, Some(name))(work)

  def ofRows(like: Dataset[_], rows: RDD[InternalRow], schema: StructType): DataFrame =
    sessionOf(like).internalCreateDataFrame(rows, schema)

  /** As a message of Arrow's IPC format. */
  def arrowSchema(frame: Dataset[_]): Array[Byte] = {
    val zone = Shim.conf(frame).sessionLocalTimeZone
    ArrowUtils
      .toArrowSchema(frame.schema, zone, errorOnDuplicatedFieldNames = true, largeVarTypes = false)
      .serializeAsMessage()
  }

  private def sessionOf(frame: Dataset[_]): classic.SparkSession = frame.queryExecution.sparkSession
}
