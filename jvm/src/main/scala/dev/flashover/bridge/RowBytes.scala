package dev.flashover.bridge

import java.util.Arrays

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Expression, Literal, UnsafeProjection, UnsafeRow}
import org.apache.spark.sql.types.DataType
import org.apache.spark.unsafe.Platform
import org.apache.spark.unsafe.array.ByteArrayMethods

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
