package dev.flashover.scan.tables

import scala.jdk.CollectionConverters._

import org.apache.parquet.schema.{MessageType, PrimitiveType}
import org.apache.parquet.schema.LogicalTypeAnnotation._
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.{INT32, INT64}
import org.apache.spark.sql.catalyst.util.DateTimeUtils
import org.apache.spark.sql.connector.expressions.Expressions
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils
import org.apache.spark.sql.sources._
import org.apache.spark.sql.types.StructType

/**
 * Turns what is left of a query's filter for one Iceberg file into filters on that file's columns.
 */
private final class IcebergFilters(wanted: StructType, file: MessageType) {

  /** It leaves out what it cannot turn, since these only skip row groups and pages. */
  def apply(test: Foreign): Seq[Filter] = test("op").toString match {
    case "AND" => apply(test("left")) ++ apply(test("right"))
    case "OR" =>
      val sides = Seq("left", "right").flatMap(side => apply(test(side)).reduceOption(And))
      sides.reduceOption(Or).filter(_ => sides.size == 2).toSeq
    case "EQ" => compare(test)((name, values) => EqualTo(name, values.head))
    case "LT" => compare(test)((name, values) => LessThan(name, values.head))
    case "LT_EQ" => compare(test)((name, values) => LessThanOrEqual(name, values.head))
    case "GT" => compare(test)((name, values) => GreaterThan(name, values.head))
    case "GT_EQ" => compare(test)((name, values) => GreaterThanOrEqual(name, values.head))
    case "IN" => compare(test)((name, values) => In(name, values.toArray))
    case _ => Nil
  }

  private def compare(test: Foreign)(filter: (String, Seq[Any]) => Filter): Seq[Filter] = for {
    term <- Seq(test("term")) if term.value.getClass.getSimpleName == "NamedReference"
    field <- wanted.find(_.name == term("name").toString).toSeq
    column <- file.getFields.asScala.find(stored =>
      Option(stored.getId).exists(_.intValue == ParquetUtils.getFieldId(field)))
    if column.isPrimitive
    values = test("literals").items.map(literal =>
      external(literal("value").value, column.asPrimitiveType))
    if values.nonEmpty && values.forall(_.nonEmpty)
  } yield filter(quoted(column.getName), values.flatten)

  /** As Spark's filters spell it, which is in backticks only where they are needed. */
  private def quoted(name: String): String =
    Expressions.column(s"`${name.replace("`", "``")}`").describe

  /** The value, where the column stores it as the table's type now does. */
  private def external(value: AnyRef, column: PrimitiveType): Option[Any] =
    Some((value, column.getPrimitiveTypeName, column.getLogicalTypeAnnotation)).collect {
      case (text: CharSequence, _, _: StringLogicalTypeAnnotation) => text.toString
      case (days: Integer, _, _: DateLogicalTypeAnnotation) => DateTimeUtils.daysToLocalDate(days)
      case (micros: java.lang.Long, _, time: TimestampLogicalTypeAnnotation)
          if time.getUnit == TimeUnit.MICROS =>
        DateTimeUtils.microsToInstant(micros)
      case (_: Integer, INT32, null) | (_: java.lang.Long, INT64, null) => value
      case (number: Integer, INT64, null) => number.longValue
    }
}
