package org.apache.spark.sql.flashover

import org.apache.spark._
import org.apache.spark.rdd.RDD
import org.apache.spark.scheduler.MapStatus
import org.apache.spark.shuffle.{FetchFailedException, ShuffleWriteMetricsReporter}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.UnsafeRowSerializer
import org.apache.spark.sql.execution.metric._
import org.apache.spark.storage.{BlockManagerId, ShuffleBlockId}

/** What is private to Spark about shuffles of rows, each with the number of its partition. */
object ShuffleShim {
  type Record = Product2[Int, InternalRow]
  type Dependency = ShuffleDependency[Int, InternalRow, InternalRow]

  /** The records of a map task that may have put some or all of its output elsewhere. */
  trait Records extends Iterator[Record] {

    /** Called once, at the end. */
    def settle(shuffleId: Int, mapId: Long): Option[Elsewhere]
  }

  /** The size of what is not in Spark's files, for each partition. */
  final case class Elsewhere(sizes: Array[Long], isAll: Boolean)

  private val taskRecords = new ThreadLocal[Records]

  /** Tells the writer of the records, which Spark hands it in a wrapper or not at all. */
  def forThisTask(records: Records): Records = {
    taskRecords.set(records)
    TaskContext.get().addTaskCompletionListener[Unit](_ => taskRecords.remove())
    records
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
  private final class Writer(metrics: Map[String, SQLMetric]) extends MapWriter {
    override protected def createMetricsReporter(task: TaskContext): ShuffleWriteMetricsReporter =
      new SQLShuffleWriteMetricsReporter(task.taskMetrics().shuffleWriteMetrics, metrics)

    override protected def finish(shuffleId: Int, mapId: Long)(toFiles: => MapStatus): MapStatus = {
      lazy val files = toFiles
      val records = taskRecords.get
      if (records.hasNext) files
      records.settle(shuffleId, mapId).fold(files) { stored =>
        metrics("dataSize") += stored.sizes.sum
        val sizes = Array.tabulate(stored.sizes.length) { partition =>
          stored.sizes(partition) + (if (stored.isAll) 0 else files.getSizeForBlock(partition))
        }
        MapStatus(SparkEnv.get.blockManager.shuffleServerId, sizes, mapId)
      }
    }
  }

  /** By which other executors reach this one. */
  def host: String = SparkEnv.get.blockManager.blockManagerId.host

  /** A map task that has output. */
  final case class Source(place: BlockManagerId, shuffleId: Int, mapId: Long, index: Int) {

    /** The failure on which Spark runs it again. */
    def lost(partition: Int, cause: Throwable): Throwable =
      new FetchFailedException(place, shuffleId, mapId, index, partition, cause.getMessage, cause)
  }

  /** Those of these map tasks that have output for these partitions, in their order. */
  def sources(shuffleId: Int, maps: Range, partitions: Range): Seq[Source] =
    SparkEnv.get.mapOutputTracker
      .getMapSizesByExecutorId(shuffleId, maps.start, maps.end, partitions.start, partitions.end)
      .flatMap { case (place, blocks) =>
        blocks.collect { case (block: ShuffleBlockId, _, index) =>
          Source(place, shuffleId, block.mapId, index)
        }
      }
      .distinct
      .toVector
      .sortBy(_.index)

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

  /** On the driver: false once Spark has cleaned the shuffle up. */
  def isRegistered(shuffleId: Int): Boolean = SparkEnv.get.mapOutputTracker match {
    case tracker: MapOutputTrackerMaster => tracker.containsShuffle(shuffleId)
    case _ => true
  }
}
