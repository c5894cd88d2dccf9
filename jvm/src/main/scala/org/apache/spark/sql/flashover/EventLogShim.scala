package org.apache.spark.sql.flashover

import org.apache.spark.SparkContext
import org.apache.spark.scheduler.{SparkListener, SparkListenerEvent}
import org.apache.spark.sql.execution.QueryExecution
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd

/** What is private to Spark about its event log. */
object EventLogShim {

  /** On the thread that writes the log, so that all it hears is written before the log closes. */
  def listen(spark: SparkContext, listener: SparkListener): Unit =
    if (spark.isEventLogEnabled) spark.listenerBus.addToEventLogQueue(listener)

  /** From that thread only. An event that was posted instead would be lost as Spark stops. */
  def write(spark: SparkContext, event: SparkListenerEvent): Unit =
    spark.eventLogger.foreach(_.onOtherEvent(event))

  def query(end: SparkListenerSQLExecutionEnd): Option[QueryExecution] = Option(end.qe)
}
