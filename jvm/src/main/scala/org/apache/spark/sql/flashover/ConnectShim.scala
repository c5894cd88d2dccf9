package org.apache.spark.sql.flashover

import org.apache.spark.SparkContext
import org.apache.spark.scheduler.{SparkListener, SparkListenerEvent}
import org.apache.spark.sql.execution.QueryExecution
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd

/** What is private to Spark about the queries of Connect's clients. */
object ConnectShim {

  /** Calls `finished`, on another thread, for each query whose rows a client has collected. */
  def listen(spark: SparkContext)(finished: QueryExecution => Unit): Unit =
    spark.addSparkListener(new SparkListener {
      override def onOtherEvent(event: SparkListenerEvent): Unit = event match {
        case end: SparkListenerSQLExecutionEnd if end.executionName.contains("collectArrow") =>
          Option(end.qe).foreach(finished)
        case _ =>
      }
    })

  /** Waits, for some seconds at most, until listeners have heard of all that has happened. */
  def awaitListeners(spark: SparkContext): Unit = scala.util.Try(spark.listenerBus.waitUntilEmpty())

  def sessionId(query: QueryExecution): String = query.sparkSession.sessionUUID
}
