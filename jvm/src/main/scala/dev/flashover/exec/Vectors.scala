package dev.flashover.exec

import java.nio.{ByteBuffer, ByteOrder}

import scala.jdk.CollectionConverters._

import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types._
import org.apache.spark.sql.vectorized.{ColumnarBatch, ColumnVector}
import org.apache.spark.unsafe.Platform
import org.apache.spark.unsafe.types.UTF8String

import dev.flashover.bridge.{OperatorContext, OperatorIterator}
import dev.flashover.describe.Describe

/** Takes over the batches of one of Spark's readers, column by column. */
object Vectors {
  def description(types: Seq[DataType]): String = Describe.list("unpack", Describe.types(types))

  /** This reads ahead, and holds back an error, as `Rows.toBatches` does. */
  def toBatches(
      context: OperatorContext,
      types: Seq[DataType],
      sparks: Iterator[ColumnarBatch]
  ): Iterator[ColumnarBatch] =
    if (!types.forall(BlockWriter.takes))
      Rows.toBatches(context, types, sparks.flatMap(_.rowIterator.asScala))
    else {
      val (held, writer) = (new HeldError, new BlockWriter(types))
      held.after(new OperatorIterator[ColumnarBatch](context.open(description(types))) {
        override protected def output(): ColumnarBatch = operator.batch()

        override protected def input(): Unit =
          held
            .attempt(sparks.nextOption().map(batch => batch.numRows -> writer.write(batch)))
            .flatten match {
            case Some((rows, block)) => operator.giveBytes(block.array, block.position(), rows)
            case None => operator.giveEnd()
          }
      })
    }
}

/** Writes a batch as a block of `src/column/block.h`. */
private final class BlockWriter(types: Seq[DataType]) {
  private var out = ByteBuffer.allocate(0)

  /** The result lasts until the next call. */
  def write(batch: ColumnarBatch): ByteBuffer = {
    out.clear()
    reserve(java.lang.Long.BYTES)
    out.putLong(batch.numRows)
    for ((dataType, i) <- types.zipWithIndex) writeColumn(batch.column(i), dataType, batch.numRows)
    out
  }

  private def reserve(bytes: Long): Unit = if (bytes > out.remaining) {
    val needed = Math.toIntExact(out.position() + bytes)
    val larger = ByteBuffer.allocate(needed.max(2 * out.capacity)).order(ByteOrder.nativeOrder)
    out = larger.put(out.array, 0, out.position())
  }

  /** Not every vector knows whether it has nulls, so each row is asked. */
  private def writeColumn(vector: ColumnVector, dataType: DataType, rows: Int): Unit = {
    reserve(1 + (1L + BlockWriter.WidestValue) * rows)
    val valid = new Array[Boolean](rows)
    var hasNull = false
    for (row <- 0 until rows) if (vector.isNullAt(row)) hasNull = true else valid(row) = true
    out.put((if (hasNull) 1 else 0).toByte)
    if (hasNull) for (row <- 0 until rows) out.put((if (valid(row)) 1 else 0).toByte)
    def each(write: Int => Unit) = (0 until rows).foreach(write)
    dataType match {
      case BooleanType =>
        each(i => out.put((if (valid(i) && vector.getBoolean(i)) 1 else 0).toByte))
      case ByteType => each(i => out.put(if (valid(i)) vector.getByte(i) else 0.toByte))
      case ShortType => each(i => out.putShort(if (valid(i)) vector.getShort(i) else 0))
      case IntegerType | DateType => each(i => out.putInt(if (valid(i)) vector.getInt(i) else 0))
      case FloatType => each(i => out.putFloat(if (valid(i)) vector.getFloat(i) else 0))
      case DoubleType => each(i => out.putDouble(if (valid(i)) vector.getDouble(i) else 0))
      case decimal: DecimalType =>
        val (digits, scale) = (decimal.precision, decimal.scale)
        each(i =>
          writeDecimal(if (valid(i)) vector.getDecimal(i, digits, scale) else Decimal(0), digits))
      case _: StringType | BinaryType => writeText(vector, valid, dataType == BinaryType)
      case _ => each(i => out.putLong(if (valid(i)) vector.getLong(i) else 0))
    }
  }

  private def writeDecimal(value: Decimal, digits: Int): Unit =
    if (digits <= Decimal.MAX_LONG_DIGITS) out.putLong(value.toUnscaledLong)
    else {
      val unscaled = value.toJavaBigDecimal.unscaledValue
      out.putLong(unscaled.longValue).putLong(unscaled.shiftRight(java.lang.Long.SIZE).longValue)
    }

  private def writeText(vector: ColumnVector, valid: Array[Boolean], isBinary: Boolean): Unit = {
    val sizes = out.position()
    out.position(sizes + Integer.BYTES * valid.length)
    for (row <- valid.indices) {
      val text =
        if (!valid(row)) UTF8String.EMPTY_UTF8
        else if (isBinary) UTF8String.fromBytes(vector.getBinary(row))
        else vector.getUTF8String(row)
      reserve(text.numBytes)
      text.writeToMemory(out.array, Platform.BYTE_ARRAY_OFFSET.toLong + out.position())
      out
        .putInt(sizes + Integer.BYTES * row, text.numBytes)
        .position(out.position() + text.numBytes)
    }
  }
}

private object BlockWriter {
  private val WidestValue = 16

  def takes(dataType: DataType): Boolean = dataType match {
    case BooleanType | _: NumericType | DateType | TimestampType | TimestampNTZType | BinaryType =>
      true
    case text: StringType => Shim.isPlainString(text)
    case _ => false
  }
}
