package dev.flashover.bridge

import scala.util.Random

import org.apache.spark.ml.linalg.Vectors
import org.apache.spark.sql.catalyst.{CatalystTypeConverters, InternalRow}
import org.apache.spark.sql.catalyst.util.{ArrayBasedMapData, GenericArrayData}
import org.apache.spark.sql.types._
import org.apache.spark.unsafe.types.UTF8String

/** Values of Spark's types: mostly ordinary ones, and some at each edge. */
final class Values(random: Random) {
  private val Words =
    "a b ab A the fox Fox jumps x1 _id E4 open click key value 0 1 42 -7 3.5".split(' ')
  private val Foreign = "é Éa ß straße İ ΟΔΟΣ 日本 🙂 a🙂b ٣ ｚ \u00a0 \u2003 ǅ 𐐀".split(' ')
  private val Separators = Seq(
    " ",
    " ",
    " ",
    ",",
    ",",
    ";",
    "=",
    "-",
    ".",
    "/",
    ":",
    "",
    "  ",
    "\t",
    "\n",
    ",,",
    "$",
    "\\",
    "|")

  private val Numerals = Seq(
    "+5",
    "-",
    "+",
    "007",
    "2147483647",
    "2147483648",
    "-2147483648",
    "9223372036854775807",
    "-9223372036854775809",
    "1e3",
    "1E-7",
    "1e",
    ".5",
    "5.",
    ".",
    "1.5f",
    "2d",
    "0x1p3",
    "NaN",
    "-Infinity",
    " 12 ",
    "1_000",
    "1,250.00",
    "0.000",
    "-0",
    "ff",
    "1e400",
    "12345678901234567890.123456789",
    "true",
    "TRUE"
  )

  private val Times = Seq(
    "2024-02-29",
    "2023-02-29",
    "2023-02-31",
    "2024-13-01",
    "2024-1-5",
    "1999-12-31",
    "0000-01-01",
    "20240315",
    "2024-03-31 02:30:00",
    "2024-03-14 09:05:59",
    "2021-06-02 24:00:00",
    "2021-06-02 17:61:00",
    "2021-06-02 17:00:00.25",
    "2024-03-14T09:05",
    "2024-03-14T09:05:01.123",
    "2024-03-14T09:05:01Z",
    "2024-03-14T23:05:01.5+05:30",
    "14-Mar-2024",
    "5-september-2019",
    "31-Feb-2023",
    "01/02/03",
    "12/31/1999 11:59 PM",
    "10/Oct/2000:13:55:36 -0700",
    "Thu, 14 Mar 2024",
    "09:05",
    "Europe/Berlin",
    "America/New_York",
    "Asia/Kolkata",
    "UTC",
    "MONDAY"
  )

  private val Reals = Seq(
    0.0,
    -0.0,
    0.5,
    -0.5,
    1.5,
    2.5,
    1e7,
    1e-4,
    1e19,
    -1e10,
    Double.NaN,
    Double.PositiveInfinity,
    Double.MinPositiveValue)

  def apply(dataType: DataType, nullable: Boolean): Any =
    if (nullable && chance(20)) null
    else
      dataType match {
        case BooleanType => chance(2)
        case ByteType => long.toByte
        case ShortType => long.toShort
        case IntegerType => long.toInt
        case LongType => long
        case FloatType => double.toFloat
        case DoubleType => double
        case DateType =>
          if (chance(10)) between(-200000, 200000) else between(-3000, 22000)
        case TimestampType | TimestampNTZType =>
          apply(DateType, false).asInstanceOf[Int] * 86400000000L + Math.floorMod(random.nextLong(), 86400000000L) / pick(Seq(1L, 1000000L)) * 1000000 % 86400000000L + pick(
            Seq(0, 0, 5000, 123456))
        case decimal: DecimalType =>
          val scale = random.nextInt(decimal.scale.min(4) + 1)
          val digits = random.nextLong() % math.pow(10, 1.0 + random.nextInt(7)).toLong
          Decimal(java.math.BigDecimal.valueOf(digits, scale), decimal.precision, decimal.scale)
        case BinaryType => text.getBytes("UTF-8")
        case _: StringType =>
          if (chance(200)) UTF8String.fromBytes(Array(97, -1, 98)) else UTF8String.fromString(text)
        case ArrayType(item, holdsNull) =>
          new GenericArrayData(Seq.fill(count)(apply(item, holdsNull && chance(4))))
        case MapType(key, value, holdsNull) =>
          val keys = Seq.fill(count)(apply(key, false)).distinct
          ArrayBasedMapData(
            keys.toArray,
            keys.map(_ => apply(value, holdsNull && chance(4))).toArray)
        case struct: StructType =>
          InternalRow.fromSeq(struct.map(field => apply(field.dataType, field.nullable)))
        case _ =>
          val dense =
            Vectors.dense(Array.fill(count + 1)(if (chance(3)) 0.0 else random.nextInt(100) / 8.0))
          CatalystTypeConverters.createToCatalystConverter(dataType)(
            if (chance(2)) dense else dense.toSparse)
      }

  private def between(from: Int, until: Int): Int = from + random.nextInt(until - from)
  private def chance(oneIn: Int): Boolean = random.nextInt(oneIn) == 0
  private def pick[T](all: collection.Seq[T]): T = all(random.nextInt(all.size))
  private def count: Int = random.nextInt(if (chance(5)) 40 else 7)

  private def long: Long = random.nextInt(12) match {
    case 0 => pick(Seq(Long.MinValue, Long.MaxValue, Int.MinValue.toLong, Int.MaxValue.toLong))
    case 1 => random.nextLong()
    case 2 | 3 => between(-1000, 100000).toLong
    case _ => between(-2, 12).toLong
  }

  private def double: Double = random.nextInt(6) match {
    case 0 => pick(Reals)
    case 1 => random.nextGaussian() * 1000
    case _ => between(-20000, 200000) / pick(Seq(1.0, 100.0, 1000.0))
  }

  private def text: String = random.nextInt(10) match {
    case 0 => pick(Numerals)
    case 1 => if (chance(2)) long.toString else double.toString
    case 2 | 3 => mutated(pick(Times))
    case 4 | 5 => pick(Words)
    case _ =>
      val isForeign = chance(4)
      val parts = Seq.fill(random.nextInt(7))(
        Seq(pick(if (isForeign && chance(2)) Foreign else Words), pick(Separators)))
      parts.flatten.drop(random.nextInt(2)).dropRight(random.nextInt(2)).mkString
  }

  private def mutated(text: String): String =
    if (chance(2)) text
    else
      text.patch(
        random.nextInt(text.length + 1),
        pick(Seq("", " ", "-", "E", "x") ++ ('0' to '9').map(_.toString)),
        random.nextInt(2))
}
