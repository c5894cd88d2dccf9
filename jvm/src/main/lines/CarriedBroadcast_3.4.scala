package dev.flashover.exec.join

import org.apache.spark.sql.execution.exchange.{BroadcastExchangeExec, BroadcastExchangeLike}

/** Lets AQE cancel the jobs of the exchange that does this one's work. */
trait CarriedBroadcast extends BroadcastExchangeLike {
  protected def carrier: BroadcastExchangeExec

  override def runId: java.util.UUID = carrier.runId
}
