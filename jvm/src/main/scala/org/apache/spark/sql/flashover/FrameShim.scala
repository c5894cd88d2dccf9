package org.apache.spark.sql.flashover

import java.io.ByteArrayOutputStream
import java.nio.channels.Channels

import org.apache.arrow.vector.ipc.WriteChannel
import org.apache.arrow.vector.ipc.message.MessageSerializer

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{DataFrame, Dataset}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.SQLExecution
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.StructType

/** What is private to Spark about making and running DataFrames. */
object FrameShim {

  /** The same query in a copy of its session, which has one more setting. */
  def withSetting(frame: Dataset[_], key: String, value: String): DataFrame = {
    val session = frame.queryExecution.sparkSession.cloneSession()
    session.conf.set(key, value)
    Classic.Dataset.ofRows(session, frame.queryExecution.analyzed)
  }

  /** Jobs in `work` belong to the query, for the SQL tab and for listeners. */
  def asQuery[T](frame: Dataset[_], name: String)(work: => T): T =
    SQLExecution.withNewExecutionId(frame.queryExecution, Some(name))(work)

  def ofRows(like: Dataset[_], rows: RDD[InternalRow], schema: StructType): DataFrame =
    like.queryExecution.sparkSession.internalCreateDataFrame(rows, schema)

  /** As a message of Arrow's IPC format. */
  def arrowSchema(schema: StructType, zone: String): Array[Byte] = {
    val bytes = new ByteArrayOutputStream
    val channel = new WriteChannel(Channels.newChannel(bytes))
    MessageSerializer.serialize(channel, SessionShim.toArrow(schema, zone))
    bytes.toByteArray
  }

  /** Whether Spark gives Arrow's strings offsets of 64 bits. */
  def usesLargeVarTypes(conf: SQLConf): Boolean =
    conf.getConfString("spark.sql.execution.arrow.useLargeVarTypes", "false").trim.toBoolean
}
