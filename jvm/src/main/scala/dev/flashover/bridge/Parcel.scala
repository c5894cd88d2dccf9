package dev.flashover.bridge

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, AttributeReference, UnsafeRow}
import org.apache.spark.sql.types.{BinaryType, LongType}
import org.apache.spark.sql.vectorized.ColumnarBatch
import org.apache.spark.unsafe.Platform
import org.apache.spark.unsafe.array.ByteArrayMethods

/** The bytes of an operator's step and their number of rows, as one row that Spark can move. */
private[flashover] object Parcel {
  val Fields = 2
  private val Header = UnsafeRow.calculateBitSetWidthInBytes(Fields) + 8 * Fields

  def columns: Seq[Attribute] =
    Seq(AttributeReference("count", LongType)(), AttributeReference("bytes", BinaryType)())

  def of(operator: Operator): UnsafeRow = {
    val padded = ByteArrayMethods.roundNumberOfBytesToNearestWord(operator.size)
    val bytes = new Array[Byte](Math.addExact(Header, padded))
    operator.copyBytes(bytes, Header)
    val row = new UnsafeRow(Fields)
    row.pointTo(bytes, bytes.length)
    row.setLong(0, operator.count)
    row.setLong(1, Header.toLong << 32 | operator.size)
    row
  }

  def count(parcel: InternalRow): Long = parcel.getLong(0)

  /** Of a parcel that holds rows. */
  def rows(parcel: InternalRow, columns: Int): Iterator[UnsafeRow] =
    new RowReader(parcel.getBinary(1), count(parcel), columns)

  /** The batches that `reader` makes of the parcels. */
  def open(reader: Operator, parcels: Iterator[InternalRow]): Iterator[ColumnarBatch] =
    new OperatorIterator[ColumnarBatch](reader) {
      override protected def input(): Unit =
        if (parcels.hasNext) give(parcels.next(), operator) else operator.giveEnd()
      override protected def output(): ColumnarBatch = operator.batch()
    }

  private def give(parcel: InternalRow, operator: Operator): Unit = {
    val view = parcel.getUTF8String(1) // getBinary would copy
    val start = (view.getBaseOffset - Platform.BYTE_ARRAY_OFFSET).toInt
    val bytes = view.getBaseObject.asInstanceOf[Array[Byte]]
    operator.giveBytes(bytes, view.numBytes, count(parcel), start = start)
  }
}
