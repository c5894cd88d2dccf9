package dev.flashover.scan.parquet

import org.apache.parquet.hadoop.metadata.FileMetaData
import org.apache.parquet.schema.{LogicalTypeAnnotation, PrimitiveType}
import org.apache.parquet.schema.LogicalTypeAnnotation._
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName._
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types._

import dev.flashover.SparkRelease
import dev.flashover.describe.Describe.list
import dev.flashover.describe.Unsupported

/**
 * How a stored type becomes a Spark type. This follows Spark's `ParquetVectorUpdaterFactory`, less
 * the pairs that Spark reads in one way from plain pages and in another from a dictionary.
 */
private final class Conversions(request: ScanRequest, file: FileMetaData) {
  import Conversions._

  private val datetimeRebase = request.datetimeRebase(file)
  private val int96Rebase = request.int96Rebase(file)
  private val shiftsInt96 = request.shiftsInt96(file)
  private val mayWiden = !request.likeSpark || SparkRelease.since("4.0")
  private val rebasesLocalTimes = !SparkRelease.since("3.4.3", "3.5.1")

  /** The stored type and the options that convert it, as docs/parquet.md has them. */
  def describe(stored: PrimitiveType, wanted: DataType): Seq[String] = {
    val pair = (Option(stored.getLogicalTypeAnnotation).getOrElse(NoAnnotation), wanted)
    val (name, table) = stored.getPrimitiveTypeName match {
      case BOOLEAN => "boolean" -> asItIs(BooleanType)
      case INT32 => "int32" -> fromDecimal.orElse(fromInt32)
      case INT64 => "int64" -> fromInt64
      case INT96 => "int96" -> fromInt96
      case FLOAT => "float" -> asItIs(FloatType, DoubleType)
      case DOUBLE => "double" -> asItIs(DoubleType)
      case BINARY => "bytes" -> fromDecimal.orElse(asItIs(StringType, BinaryType))
      case FIXED_LEN_BYTE_ARRAY =>
        list("fixed", stored.getTypeLength) -> fromDecimal.orElse(asItIs(BinaryType))
    }
    name +: table.lift(pair).filter(_ => mayWiden || !isWidened(stored, wanted)).getOrElse {
      throw new Unsupported(s"the column '$stored' is wanted as ${wanted.catalogString}")
    }
  }

  private def fromInt32: Table = {
    case (Unsigned(32), LongType) => Seq("unsigned")
    case (FitsInt(), ByteType | ShortType | IntegerType | LongType | DoubleType) => Nil
    case (FitsInt(), _: YearMonthIntervalType) => Nil
    case (FitsInt(), DateType) => Calendars.days(datetimeRebase, unit = 1)
    case (_: DateLogicalTypeAnnotation, TimestampNTZType) =>
      list("times", 864, 8) +: Calendars.days(datetimeRebase, MicrosPerDay)
    case (Signed(), to: DecimalType) if to.precision - to.scale >= IntDigits =>
      timesTenTo(to.scale)
  }

  private def fromInt64: Table = {
    case (from: DecimalLogicalTypeAnnotation, to: DecimalType)
        if widens(from, to) && !misreadsDictionary(from, to) =>
      timesTenTo(to.scale - from.getScale)
    case (Unsigned(64), to) if to == DecimalType(LongDigits, 0) => Seq("unsigned")
    case (Signed(), to: DecimalType) if to.precision - to.scale >= LongDigits =>
      timesTenTo(to.scale)
    case (Signed(), LongType | _: DayTimeIntervalType) => Nil
    case (_: TimestampLogicalTypeAnnotation | _: TimeLogicalTypeAnnotation, LongType) => Nil
    case (from: TimestampLogicalTypeAnnotation, to @ (TimestampType | TimestampNTZType))
        if from.getUnit != TimeUnit.NANOS =>
      timesTenTo(if (from.getUnit == TimeUnit.MILLIS) 3 else 0) ++
        (if (to == TimestampType || rebasesLocalTimes) Calendars.micros(datetimeRebase) else Nil)
    case (from: TimeLogicalTypeAnnotation, to) if Shim.isTime(to) && keepsDigits(from, to) =>
      timesTenTo(if (from.getUnit == TimeUnit.MICROS) 3 else 0)
  }

  private def fromInt96: Table = {
    case (_, TimestampNTZType) => Nil
    case (_, TimestampType) if !shiftsInt96 => Calendars.micros(int96Rebase)
  }
}

private object Conversions {
  private type Table = PartialFunction[(LogicalTypeAnnotation, DataType), Seq[String]]

  /** Spark treats a signed integer and a bare one alike. */
  private val NoAnnotation = intType(64, true)

  private val IntDigits = 10
  private val LongDigits = 20
  private val MicrosPerDay = 86400000000L

  private def asItIs(types: DataType*): Table = { case (_, to) if types.contains(to) => Nil }

  private def fromDecimal: Table = {
    case (from: DecimalLogicalTypeAnnotation, to: DecimalType) if widens(from, to) =>
      timesTenTo(to.scale - from.getScale)
  }

  /** The pairs in the tables that Spark rejects before 4.0. */
  private def isWidened(stored: PrimitiveType, wanted: DataType): Boolean =
    (stored.getPrimitiveTypeName, stored.getLogicalTypeAnnotation, wanted) match {
      case (name, from: DecimalLogicalTypeAnnotation, to: DecimalType) =>
        to.scale != from.getScale || (name match {
          case INT32 => to.precision > Decimal.MAX_INT_DIGITS
          case INT64 => to.precision > Decimal.MAX_LONG_DIGITS
          case BINARY => to.precision <= Decimal.MAX_LONG_DIGITS
          case _ => false
        })
      case (_, Unsigned(64), _: DecimalType) | (INT32, Unsigned(32), LongType) => false
      case (_, from: TimestampLogicalTypeAnnotation, TimestampNTZType) => from.isAdjustedToUTC
      case (_, _, TimestampNTZType | _: DecimalType) => true
      case (INT32 | FLOAT, _, LongType | DoubleType) => true
      case _ => false
    }

  /** Spark 4.3 cuts a time to its type's precision, and is the first to read nanoseconds. */
  private def keepsDigits(from: TimeLogicalTypeAnnotation, to: DataType): Boolean = {
    val precision = to.catalogString.filter(_.isDigit).toInt
    from.getUnit match {
      case TimeUnit.MICROS => precision >= 6 || !SparkRelease.since("4.2")
      case TimeUnit.NANOS => precision == 9
      case TimeUnit.MILLIS => false
    }
  }

  private def widens(from: DecimalLogicalTypeAnnotation, to: DecimalType): Boolean =
    to.scale >= from.getScale && to.precision - to.scale >= from.getPrecision - from.getScale

  /** Spark fails on a dictionary of small INT64 decimals that it is asked for as longs. */
  private def misreadsDictionary(from: DecimalLogicalTypeAnnotation, to: DecimalType): Boolean =
    from.getPrecision <= Decimal.MAX_INT_DIGITS && to.scale == from.getScale &&
      to.precision > Decimal.MAX_INT_DIGITS && to.precision <= Decimal.MAX_LONG_DIGITS

  private def timesTenTo(exponent: Int): Seq[String] =
    if (exponent == 0) Nil else Seq(list("times", 1, exponent))

  private object Unsigned {
    def unapply(annotation: LogicalTypeAnnotation): Option[Int] = annotation match {
      case integer: IntLogicalTypeAnnotation if !integer.isSigned => Some(integer.getBitWidth)
      case _ => None
    }
  }

  private object Signed {
    def unapply(annotation: LogicalTypeAnnotation): Boolean = annotation match {
      case integer: IntLogicalTypeAnnotation => integer.isSigned
      case _ => false
    }
  }

  /** An INT32 whose top bit is a sign. */
  private object FitsInt {
    def unapply(annotation: LogicalTypeAnnotation): Boolean =
      !Unsigned.unapply(annotation).contains(32)
  }
}
