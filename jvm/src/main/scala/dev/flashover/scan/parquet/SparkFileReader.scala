package dev.flashover.scan.parquet

import java.io.Closeable

import scala.util.control.NonFatal

import org.apache.spark.SparkException
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{BoundReference, UnsafeProjection}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{OperatorContext, OperatorMetrics}
import dev.flashover.exec.Rows
import dev.flashover.scan.NativeFormat

/**
 * Turns what Spark's reader gives into batches, from the file's row `firstRow` on. Rows are told by
 * their index and not counted, because Spark's reader may skip pages that C has read.
 */
private final class SparkFileReader(
    request: ScanRequest,
    open: () => Iterator[InternalRow],
    firstRow: Long,
    context: OperatorContext
) extends Iterator[ColumnarBatch]
    with Closeable {
  private val indexColumn = request.withRowIndex.fieldIndex(ScanRequest.RowIndex.name)
  private val withoutIndex = UnsafeProjection.create(request.types.zipWithIndex.map {
    case (dataType, i) => BoundReference(i, dataType, true)
  })
  private val source = open()

  /** Spark's own, kept apart from ours and thrown after the rows that came before it. */
  private var failure: Option[Throwable] = None

  private def nextRow(): InternalRow =
    try {
      source.find(_.getLong(indexColumn) >= firstRow).orNull
    } catch {
      case cause @ (NonFatal(_) | _: InternalError) =>
        failure = Some(cause)
        null
      case cause: OutOfMemoryError =>
        // A damaged size does this. As a cause, the error would end the executor.
        failure = Some(new SparkException(s"Spark's Parquet reader failed with $cause"))
        null
    }

  /**
   * Spark's reader looks values up in a dictionary only when they are used. A failure there is
   * outside the reader, and so is not one that `ignoreCorruptFiles` hides.
   */
  private lazy val batches: Iterator[ColumnarBatch] = {
    val rows = Iterator.continually(nextRow()).takeWhile(_ != null).map(withoutIndex(_))
    Rows.toBatches(context, request.types, rows)
  }

  override def hasNext: Boolean = {
    val more =
      try batches.hasNext
      catch { case NonFatal(cause) => throw NativeFormat.notAboutFile(cause) }
    if (!more) failure.foreach(cause => throw cause)
    more
  }

  override def next(): ColumnarBatch = {
    val batch = batches.next()
    context.metrics.add(OperatorMetrics.ReplayedRows, batch.numRows)
    batch
  }

  override def close(): Unit = source match {
    case open: Closeable => open.close()
    case _ =>
  }
}
