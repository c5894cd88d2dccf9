package org.apache.spark.sql.flashover

import org.apache.spark.{Partition, ShuffleDependency, TaskContext}
import org.apache.spark.rdd.RDD
import org.apache.spark.scheduler.MapStatus
import org.apache.spark.shuffle.ShuffleWriteProcessor

private abstract class MapWriter extends ShuffleWriteProcessor {
  protected def finish(shuffleId: Int, mapId: Long)(toFiles: => MapStatus): MapStatus

  /** Spark computes the records in here, so its files are written even if they stay empty. */
  override def write(
      records: RDD[_],
      shuffle: ShuffleDependency[_, _, _],
      mapId: Long,
      task: TaskContext,
      partition: Partition
  ): MapStatus = {
    val files = super.write(records, shuffle, mapId, task, partition)
    finish(shuffle.shuffleId, mapId)(files)
  }
}
