package dev.flashover.ml

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.Dataset

import dev.flashover.bridge.Library

/** Some rows on their device, in Arrow's layout. It is good only within the task that made it. */
final class SharedBatch private[ml] (private[ml] val ticket: Array[Byte], val numRows: Long) {

  /**
   * Fills in the `ArrowDeviceArray` at `address`, whose `release` frees the memory and may outlive
   * the task. A batch can be exported once.
   */
  def exportTo(address: Long): Unit = Library.exportBatch(ticket, address)
}

object SharedBatch {

  /** The query's result, which stays on the executors. Its shuffles run at once, as for `rdd`. */
  def rdd(frame: Dataset[_]): RDD[SharedBatch] =
    new HandOff(frame, matrices = Nil, onHost = false).withinTasks
}
