package dev.flashover.write

import scala.collection.mutable
import scala.util.control.NonFatal

import org.apache.hadoop.mapreduce.TaskAttemptContext
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.execution.datasources._
import org.apache.spark.sql.flashover.WriteShim
import org.apache.spark.sql.types.StructType
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{Operator, OperatorIterator}

/**
 * Runs one task of a write inside Spark's own. Spark is given only the first row of each file, and
 * a limit of one row to a file. So it names, opens, closes, commits and aborts the files as usual,
 * and the pages go into the open one while it waits for its next row.
 */
private final class WriteTask(
    sparks: WriteJobDescription,
    writer: Operator,
    columns: Int,
    batches: Iterator[ColumnarBatch]
) {
  import WriteTask._

  private var file: PageFile = _
  private val trackers = mutable.Buffer.empty[WriteTaskStatsTracker]

  val description: WriteJobDescription = new WriteJobDescription(
    sparks.uuid,
    sparks.serializableHadoopConf,
    new OutputWriterFactory {
      override def getFileExtension(task: TaskAttemptContext): String =
        sparks.outputWriterFactory.getFileExtension(task)

      override def newInstance(
          path: String,
          schema: StructType,
          task: TaskAttemptContext): OutputWriter = {
        file = new PageFile(path, task)
        file
      }
    },
    sparks.allColumns,
    sparks.dataColumns,
    sparks.partitionColumns,
    sparks.bucketSpec,
    sparks.path,
    sparks.customPartitionLocations,
    maxRecordsPerFile = 1,
    sparks.timeZoneId,
    sparks.statsTrackers.map { tracker =>
      new WriteJobStatsTracker {
        override def newTaskInstance(): WriteTaskStatsTracker =
          (trackers += tracker.newTaskInstance()).last
        override def processStats(stats: Seq[WriteTaskStats], commitTime: Long): Unit =
          tracker.processStats(stats, commitTime)
      }
    }
  )

  def firstRows: Iterator[InternalRow] = new OperatorIterator[Option[InternalRow]](writer) {
    private var buffer = Array.emptyByteArray
    private var rowsCounted = 0

    override protected def input(): Unit = operator.giveNext(batches)

    override protected def output(): Option[InternalRow] =
      if (operator.tag == StartsFile) {
        rowsCounted = 1
        Some(rowOf(operator.bytes(), columns))
      } else {
        buffer = operator.bytes(buffer)
        try {
          if (operator.count > 0) startGroup(Math.toIntExact(operator.count))
          file.add(buffer)
        } catch { case NonFatal(cause) => throw WriteShim.failedToWrite(file.path, cause) }
        None
      }

    private def startGroup(rows: Int): Unit = {
      file.startGroup(rows)
      trackers.foreach(countRows(_, file.path, rows - rowsCounted))
      rowsCounted = 0
    }
  }.flatMap(_.iterator)
}

private object WriteTask {
  private final val StartsFile = 1

  /** Whether the trackers only count rows, and so need not see them. */
  def suits(job: WriteJobDescription): Boolean =
    job.statsTrackers.forall(_.getClass == classOf[BasicWriteJobStatsTracker])

  private def rowOf(sized: Array[Byte], columns: Int): UnsafeRow = {
    val (row, bytes) = (new UnsafeRow(columns), sized.drop(java.lang.Long.BYTES))
    row.pointTo(bytes, bytes.length)
    row
  }

  private def countRows(tracker: WriteTaskStatsTracker, path: String, rows: Int): Unit = {
    var left = rows
    while (left > 0) {
      tracker.newRow(path, null)
      left -= 1
    }
  }
}
