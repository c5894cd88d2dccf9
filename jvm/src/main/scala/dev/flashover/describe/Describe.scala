package dev.flashover.describe

import java.net.URLDecoder
import java.nio.charset.StandardCharsets.UTF_8

import org.apache.spark.sql.catalyst.expressions.{Ascending, Attribute, NullsFirst, SortOrder}
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types._

/** Writes the notation of `src/base/node.h`, as docs/operators.md uses it. */
object Describe {

  /** `list("limit", 10)` is `(limit 10)`. Collections and options among `items` are spliced in. */
  def list(name: String, items: Any*): String = {
    val text = new java.lang.StringBuilder("(").append(name)
    def add(item: Any): Unit = item match {
      case several: Iterable[_] => several.foreach(add)
      case optional: Option[_] => optional.foreach(add)
      case truth: Boolean => text.append(if (truth) " 1" else " 0")
      case _ => text.append(' ').append(item)
    }
    items.foreach(add)
    text.append(')').toString
  }

  /** Any text that is not one of our own words must be quoted. */
  def quote(text: String): String = quote(text.getBytes(UTF_8))

  def quote(bytes: Array[Byte]): String = {
    val text = new java.lang.StringBuilder(bytes.length + 2).append('"')
    bytes.foreach { byte =>
      if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') text.append(byte.toChar)
      else {
        text.append('\\').append(Character.forDigit(byte >> 4 & 15, 16))
        text.append(Character.forDigit(byte & 15, 16))
      }
    }
    text.append('"').toString
  }

  /** The text that `quote` wrote, without its quotes, as `quoted`. */
  def unquote(quoted: String): String =
    URLDecoder.decode(quoted.replace("%", "%25").replace("+", "%2b").replace('\\', '%'), UTF_8.name)

  /** A type that C does not know keeps its SQL name, which C then puts in its refusal. */
  def dataType(dataType: DataType): String = dataType match {
    case NullType | BooleanType | ByteType | ShortType | IntegerType | LongType | FloatType |
        DoubleType | DateType | TimestampType | TimestampNTZType | BinaryType =>
      dataType.catalogString
    case text: StringType if Shim.isPlainString(text) => "string"
    case decimal: DecimalType => list("decimal", decimal.precision, decimal.scale)
    case _: YearMonthIntervalType => "year_month_interval"
    case _: DayTimeIntervalType => "day_time_interval"
    case ArrayType(item, nullable) => list("nested", "array", member(item, nullable))
    case MapType(key, value, nullable) =>
      list("nested", "map", member(key, nullable = false), member(value, nullable))
    case struct: StructType => list("nested", "struct", fields(struct))
    case defined: UserDefinedType[_] if defined.sqlType.isInstanceOf[StructType] =>
      val shape = if (isVector(defined)) "vector" else "struct"
      list("nested", shape, fields(defined.sqlType.asInstanceOf[StructType]))
    case _ if Shim.isTime(dataType) => "time"
    case _ => quote(Shim.nameOfUnknownType(dataType))
  }

  /** By name, since MLlib may not be installed. */
  def isVector(dataType: DataType): Boolean =
    dataType.getClass.getName == "org.apache.spark.ml.linalg.VectorUDT"

  /** Whether the type passes the test, or holds one that does. It does not look into a UDT. */
  def holds(dataType: DataType)(test: DataType => Boolean): Boolean = dataType match {
    case ArrayType(item, _) => holds(item)(test)
    case MapType(key, value, _) => holds(key)(test) || holds(value)(test)
    case StructType(fields) => fields.exists(field => holds(field.dataType)(test))
    case _ => test(dataType)
  }

  private def fields(struct: StructType): Seq[String] =
    struct.map(field => list(quote(field.name), member(field.dataType, field.nullable)))

  private def member(of: DataType, nullable: Boolean): String =
    if (nullable) dataType(of) else list("required", dataType(of))

  def types(dataTypes: Seq[DataType]): String = list("types", dataTypes.map(dataType))

  def typesOf(columns: Seq[Attribute]): String = types(columns.map(_.dataType))

  /** The keys of a sort, whose values are in the columns at `positions`. */
  def orderKeys(order: Seq[SortOrder], positions: Seq[Int]): String = list(
    "keys",
    order.zip(positions).map { case (key, position) =>
      list(
        position.toString,
        if (key.direction == Ascending) "ascending" else "descending",
        if (key.nullOrdering == NullsFirst) "nulls-first" else "nulls-last"
      )
    }
  )
}
