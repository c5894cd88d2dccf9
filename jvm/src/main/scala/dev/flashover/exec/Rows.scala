package dev.flashover.exec

import java.util.Arrays

import scala.util.control.NonFatal

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Expression, Literal, UnsafeProjection, UnsafeRow}
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch
import org.apache.spark.unsafe.Platform
import org.apache.spark.unsafe.array.ByteArrayMethods

import dev.flashover.bridge.{Operator, OperatorContext, OperatorIterator}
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

/** An error that was met ahead of its turn. */
private final class HeldError {
  private var error: Option[Throwable] = None

  /** Gives None if `work` fails, and does no more work after that. */
  def attempt[T](work: => T): Option[T] =
    try if (error.isEmpty) Some(work) else None
    catch {
      // Java's regular expressions overflow the stack on long input.
      case failure @ (NonFatal(_) | _: StackOverflowError) =>
        error = Some(failure)
        None
    }

  def raise(): Unit = error.foreach(failure => throw failure)

  /** Ends where `items` fails. */
  def until[T](items: Iterator[T]): Iterator[T] = new Iterator[T] {
    override def hasNext: Boolean = attempt(items.hasNext).contains(true)
    override def next(): T = items.next()
  }

  def after[T](items: Iterator[T]): Iterator[T] = new Iterator[T] {
    override def hasNext: Boolean = items.hasNext || { raise(); false }
    override def next(): T = items.next()
  }
}

/** Reads rows as C writes them: each behind its size. */
private[flashover] final class RowReader(bytes: Array[Byte], private var left: Long, columns: Int)
    extends Iterator[UnsafeRow] {
  private val row = new UnsafeRow(columns)
  private var at: Long = Platform.BYTE_ARRAY_OFFSET

  override def hasNext: Boolean = left > 0

  override def next(): UnsafeRow = {
    if (!hasNext) throw new NoSuchElementException("There are no more rows")
    val size = Platform.getLong(bytes, at).toInt
    row.pointTo(bytes, at + java.lang.Long.BYTES, size)
    at += java.lang.Long.BYTES + size
    left -= 1
    row
  }
}

/** Gathers rows in the same form. */
private[flashover] final class RowWriter {
  private var bytes = new Array[Byte](4096)
  var size = 0
  var count = 0

  def add(row: UnsafeRow): Unit = {
    val start = size + java.lang.Long.BYTES
    val end = Math.addExact(start, row.getSizeInBytes)
    if (end > bytes.length) {
      val doubled = (2L * end).min(ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH).toInt
      bytes = Arrays.copyOf(bytes, doubled.max(end))
    }
    Platform.putLong(bytes, Platform.BYTE_ARRAY_OFFSET.toLong + size, row.getSizeInBytes)
    row.writeToMemory(bytes, Platform.BYTE_ARRAY_OFFSET.toLong + start)
    size = end
    count += 1
  }

  def toBytes: Array[Byte] = Arrays.copyOf(bytes, size)

  def moveTo(operator: Operator): Unit = {
    operator.giveBytes(bytes, size, count)
    size = 0
    count = 0
  }
}

private[flashover] object RowWriter {

  /** An answer without values: a null of each type, and then true. */
  def flaggedNulls(types: Seq[DataType]): UnsafeRow = {
    val nulls: Seq[Expression] = types.map(Literal(null, _))
    UnsafeProjection.create(nulls :+ Literal.TrueLiteral).apply(InternalRow.empty)
  }
}
