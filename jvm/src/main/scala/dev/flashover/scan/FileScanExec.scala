package dev.flashover.scan

import org.apache.spark.rdd.{PartitionCoalescer, PartitionGroup, RDD}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.LeafExecNode
import org.apache.spark.sql.execution.metric.{SQLMetric, SQLMetrics}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.exec.FlashoverExec

/**
 * Reads files in C. It is Spark's own scan with another reader of single files, so Spark still
 * lists, prunes and splits them, and decides what a failure means. No batch spans two files.
 */
trait FileScanExec extends LeafExecNode with FlashoverExec {

  /** Whether a task may read several of Spark's partitions, in their order. */
  def mergeSplits: Boolean

  /** Spark's interface calls our batches rows, as it does its own. */
  protected def splits: RDD[InternalRow]

  protected def sparkMetrics: Map[String, SQLMetric]

  final override protected def ownMetrics: Map[String, SQLMetric] =
    sparkMetrics + ("bytesRead" -> SQLMetrics.createSizeMetric(sparkContext, "bytes read"))

  final override def verboseString(maxFields: Int): String = simpleString(maxFields)

  final override protected def doExecuteColumnar(): RDD[ColumnarBatch] = {
    val batches = splits.asInstanceOf[RDD[ColumnarBatch]]
    val tasks = AdjacentSplits.taskCount(batches.getNumPartitions, sparkContext.defaultParallelism)
    if (!mergeSplits || tasks == batches.getNumPartitions) batches
    else batches.coalesce(tasks, shuffle = false, Some(AdjacentSplits))
  }
}

/** Gives each task a run of splits, since a task's fixed cost rivals that of reading one. */
private object AdjacentSplits extends PartitionCoalescer with Serializable {
  private val TasksPerCore = 2

  /** Keeps a retry cheap, and leaves tasks for executors that have yet to start. */
  private val MostSplitsPerTask = 8

  def taskCount(splits: Int, cores: Int): Int =
    splits.min((TasksPerCore * cores).max((splits - 1) / MostSplitsPerTask + 1))

  override def coalesce(tasks: Int, parent: RDD[_]): Array[PartitionGroup] = {
    val splits = parent.partitions
    def first(task: Int): Int = (task.toLong * splits.length / tasks).toInt
    Array.tabulate(tasks) { task =>
      val group = new PartitionGroup(parent.preferredLocations(splits(first(task))).headOption)
      group.partitions ++= splits.slice(first(task), first(task + 1))
      group
    }
  }
}
