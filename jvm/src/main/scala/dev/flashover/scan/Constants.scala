package dev.flashover.scan

import java.io.Closeable

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.datasources.PartitionedFile
import org.apache.spark.sql.types.{DataType, Decimal, StructType}
import org.apache.spark.sql.vectorized.ColumnarBatch
import org.apache.spark.unsafe.types.UTF8String

import dev.flashover.bridge.{BatchIterator, NativeException, OperatorContext}
import dev.flashover.bridge.OperatorMetrics.{GpuBatches, InputRows, OutputRows}
import dev.flashover.describe.Describe
import dev.flashover.describe.Describe.list

/** Columns that have one value for a whole file. */
private[scan] object Constants {
  private val WidestNumber = 16

  def absent(dataType: DataType): String = list("null", Describe.dataType(dataType))

  /** From Catalyst's form of the value. */
  def column(dataType: DataType, value: Any): String =
    if (value == null) absent(dataType)
    else list("constant", Describe.dataType(dataType), Describe.quote(bytesOf(value)))

  def description(columns: Seq[String]): String = list("constants", list("columns", columns))

  private def bytesOf(value: Any): Array[Byte] = value match {
    case text: UTF8String => text.getBytes
    case bytes: Array[Byte] => bytes
    case truth: Boolean => littleEndian(if (truth) 1 else 0)
    case number: Float => littleEndian(java.lang.Float.floatToRawIntBits(number))
    case number: Double => littleEndian(java.lang.Double.doubleToRawLongBits(number))
    case number: Decimal => littleEndian(number.toJavaBigDecimal.unscaledValue)
    case number => littleEndian(number.asInstanceOf[Number].longValue)
  }

  private def littleEndian(number: BigInt): Array[Byte] =
    Array.tabulate(WidestNumber)(i => (number >> 8 * i).toByte)
}

/** Adds the partition columns, and then those of `_metadata`, to what a format's reader gives. */
private final class WithConstants(
    reader: NativeFormat.Reader,
    partitionSchema: StructType,
    metadata: Seq[(DataType, PartitionedFile => Any)],
    context: OperatorContext
) extends NativeFormat.Reader
    with Serializable {

  override def apply(file: PartitionedFile): Iterator[ColumnarBatch] = {
    val batches = reader(file.copy(partitionValues = InternalRow.empty))
    if (partitionSchema.isEmpty && metadata.isEmpty) batches else widened(batches, columns(file))
  }

  private def columns(file: PartitionedFile): Seq[String] =
    partitionSchema.zip(file.partitionValues.toSeq(partitionSchema)).map { case (field, value) =>
      Constants.column(field.dataType, value)
    } ++ metadata.map { case (dataType, valueOf) => Constants.column(dataType, valueOf(file)) }

  private def widened(batches: Iterator[ColumnarBatch], columns: Seq[String]) =
    new Iterator[ColumnarBatch] with Closeable {
      private val operator = ours(
        context.without(InputRows, OutputRows, GpuBatches).open(Constants.description(columns))
      )
      private val output = new BatchIterator(operator, batches)

      override def hasNext: Boolean = ours(output.hasNext)
      override def next(): ColumnarBatch = output.next()

      override def close(): Unit = {
        operator.close()
        Some(batches).collect { case open: Closeable => open.close() }
      }
    }

  private def ours[T](work: => T): T =
    try work
    catch { case failure: NativeException => throw NativeFormat.notAboutFile(failure) }
}
