package org.apache.spark.sql.flashover

import org.apache.spark.{ShuffleDependency, TaskContext}
import org.apache.spark.scheduler.MapStatus
import org.apache.spark.shuffle.ShuffleWriteProcessor

private abstract class MapWriter extends ShuffleWriteProcessor {
  protected def finish(shuffleId: Int, mapId: Long)(toFiles: => MapStatus): MapStatus

  override def write(
      inputs: Iterator[_],
      shuffle: ShuffleDependency[_, _, _],
      mapId: Long,
      mapIndex: Int,
      task: TaskContext
  ): MapStatus =
    finish(shuffle.shuffleId, mapId)(super.write(inputs, shuffle, mapId, mapIndex, task))
}
