package org.apache.spark.sql.flashover

import org.apache.spark._
import org.apache.spark.rdd.RDD
import org.apache.spark.scheduler.MapStatus
import org.apache.spark.shuffle.{ShuffleWriteMetricsReporter, ShuffleWriteProcessor}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.UnsafeRowSerializer
import org.apache.spark.sql.execution.metric._
import org.apache.spark.storage.ShuffleBlockId

/** What is private to Spark about shuffles of rows, each with the number of its partition. */
object ShuffleShim {
  type Record = Product2[Int, InternalRow]
  type Dependency = ShuffleDependency[Int, InternalRow, InternalRow]

  /** The records of a map task that may have put some or all of its output elsewhere. */
  trait Records extends Iterator[Record] {

    /** Called once, at the end. Gives the size of what lies elsewhere, for each partition. */
    def settle(shuffleId: Int, mapId: Long, wroteFiles: Boolean): Option[Array[Long]]
  }

  def dependency(
      records: RDD[Record],
      fields: Int,
      partitions: Int,
      metrics: Map[String, SQLMetric]
  ): Dependency = new ShuffleDependency[Int, InternalRow, InternalRow](
    records,
    new PartitionIdPassthrough(partitions),
    new UnsafeRowSerializer(fields, metrics("dataSize")),
    shuffleWriterProcessor = new Writer(metrics)
  )

  /** Reports the true sizes to Spark, for AQE to coalesce and split partitions by. */
  private final class Writer(metrics: Map[String, SQLMetric]) extends ShuffleWriteProcessor {
    override protected def createMetricsReporter(task: TaskContext): ShuffleWriteMetricsReporter =
      new SQLShuffleWriteMetricsReporter(task.taskMetrics().shuffleWriteMetrics, metrics)

    override def write(
        inputs: Iterator[_],
        dependency: ShuffleDependency[_, _, _],
        mapId: Long,
        mapIndex: Int,
        task: TaskContext
    ): MapStatus = {
      def toFiles = super.write(inputs, dependency, mapId, mapIndex, task)
      inputs match {
        case records: Records =>
          val files = Option.when(records.hasNext)(toFiles)
          records.settle(dependency.shuffleId, mapId, files.nonEmpty) match {
            case None => files.getOrElse(toFiles)
            case Some(sizes) =>
              metrics("dataSize") += sizes.sum
              val all =
                Array.tabulate(sizes.length)(p => sizes(p) + files.fold(0L)(_.getSizeForBlock(p)))
              MapStatus(SparkEnv.get.blockManager.shuffleServerId, all, mapId)
          }
        case _ => toFiles
      }
    }
  }

  /** The id and the index of each of these map tasks that has output for these partitions. */
  def mapOutputs(shuffleId: Int, maps: Range, partitions: Range): Seq[(Long, Int)] =
    SparkEnv.get.mapOutputTracker
      .getMapSizesByExecutorId(shuffleId, maps.start, maps.end, partitions.start, partitions.end)
      .flatMap(_._2)
      .collect { case (block: ShuffleBlockId, _, index) => (block.mapId, index) }
      .distinct
      .toVector
      .sortBy(_._2)

  def readFiles(
      dependency: Dependency,
      maps: Range,
      partitions: Range,
      metrics: Map[String, SQLMetric]
  ): Iterator[InternalRow] = {
    val task = TaskContext.get()
    val reporter =
      new SQLShuffleReadMetricsReporter(task.taskMetrics().createTempShuffleReadMetrics(), metrics)
    SparkEnv.get.shuffleManager
      .getReader[Int, InternalRow](
        dependency.shuffleHandle,
        maps.start,
        maps.end,
        partitions.start,
        partitions.end,
        task,
        reporter)
      .read()
      .map(_._2)
  }

  /** A later job that needs this shuffle will then run its map tasks again. */
  def forgetOutputs(shuffleId: Int): Unit = SparkEnv.get.mapOutputTracker match {
    case tracker: MapOutputTrackerMaster =>
      try tracker.unregisterAllMapAndMergeOutput(shuffleId)
      catch { case _: SparkException => } // Spark has already cleaned it up
    case _ =>
  }
}
