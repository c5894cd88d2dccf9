package dev.flashover.exec

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{UnsafeProjection, UnsafeRow}
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{OperatorContext, OperatorIterator, RowReader, RowWriter}
import dev.flashover.describe.Describe

/** Converts between Spark's rows and batches. */
object Rows {
  private val FirstBatchRows = 256
  private val MaxBatchRows = 1 << 20
  private val MaxBatchBytes = 8 << 20

  def toRowsDescription(types: Seq[DataType], options: String*): String =
    Describe.list("to-rows", Describe.types(types), options)

  def fromRowsDescription(types: Seq[DataType]): String =
    Describe.list("from-rows", Describe.types(types))

  /** As with Spark's own operators, a row is valid until the next one is asked for. */
  def fromBatches(
      context: OperatorContext,
      types: Seq[DataType],
      batches: Iterator[ColumnarBatch]
  ): Iterator[UnsafeRow] = {
    val chunks = new OperatorIterator[Iterator[UnsafeRow]](context.open(toRowsDescription(types))) {
      private var buffer = Array.emptyByteArray

      override protected def input(): Unit = operator.giveNext(batches)

      override protected def output(): Iterator[UnsafeRow] = {
        buffer = operator.bytes(buffer)
        new RowReader(buffer, operator.count, types.size)
      }
    }
    chunks.flatten
  }

  /**
   * This reads ahead, where Spark might have stopped for a LIMIT. So an error in `rows` is thrown
   * only once the rows before it have been consumed.
   */
  def toBatches(
      context: OperatorContext,
      types: Seq[DataType],
      rows: Iterator[InternalRow]
  ): Iterator[ColumnarBatch] = {
    val held = new HeldError
    lazy val toUnsafe = UnsafeProjection.create(types.toArray)
    held.after(new OperatorIterator[ColumnarBatch](context.open(fromRowsDescription(types))) {
      private val writer = new RowWriter
      private var batchRows = FirstBatchRows

      override protected def input(): Unit = {
        held.attempt {
          while (writer.count < batchRows && writer.size < MaxBatchBytes && rows.hasNext) {
            rows.next() match {
              case row: UnsafeRow => writer.add(row)
              case row => writer.add(toUnsafe(row))
            }
          }
        }
        batchRows = (batchRows * 8).min(MaxBatchRows)
        if (writer.count > 0) writer.moveTo(operator) else operator.giveEnd()
      }

      override protected def output(): ColumnarBatch = operator.batch()
    })
  }
}
