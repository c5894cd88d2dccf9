package org.apache.spark.sql.flashover

import java.util.Date

import org.apache.spark.TaskContext
import org.apache.spark.internal.io.{FileCommitProtocol, SparkHadoopWriterUtils}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.errors.QueryExecutionErrors
import org.apache.spark.sql.execution.datasources.{
  FileFormatWriter,
  WriteJobDescription,
  WriteTaskResult
}

import dev.flashover.SparkRelease

/** What writing needs that is private to Spark. */
object WriteShim {
  def newJobId(): String = SparkHadoopWriterUtils.createJobTrackerID(new Date)

  /** Writes `rows` and commits, or aborts and throws. */
  def runTask(
      job: WriteJobDescription,
      jobId: String,
      committer: FileCommitProtocol,
      rows: Iterator[InternalRow]
  ): WriteTaskResult = {
    val task = TaskContext.get()
    val attempt = task.taskAttemptId().toInt & Int.MaxValue
    FileFormatWriter.executeTask(
      job,
      jobId,
      task.stageId(),
      task.partitionId(),
      attempt,
      committer,
      rows,
      None)
  }

  /** Spark 3 wraps whatever a task throws, and later ones only what their own writer does. */
  def failedToWrite(path: String, cause: Throwable): Throwable =
    if (SparkRelease.since("4.0")) QueryExecutionErrors.taskFailedWhileWritingRowsError(path, cause)
    else cause
}
