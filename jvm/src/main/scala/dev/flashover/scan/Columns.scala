package dev.flashover.scan

import java.util.Locale

import scala.jdk.CollectionConverters._

import org.apache.parquet.hadoop.metadata.FileMetaData
import org.apache.parquet.schema.{PrimitiveType, Type}
import org.apache.parquet.schema.LogicalTypeAnnotation.unknownType
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns
import org.apache.spark.sql.types._
import org.apache.spark.unsafe.types.UTF8String

import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.describe.Describe.list

/**
 * Matches the columns that a scan wants with those of one file, by Spark's rules. Throws
 * `Unsupported` where Spark would fail, or do something that C does not.
 */
private final class Columns(request: ScanRequest, file: FileMetaData) {
  private val conversions = new Conversions(request, file)
  private val byName = file.getSchema.getFields.asScala.groupBy(field => key(field.getName))
  private val found = request.dataSchema.map(field => field -> find(field))

  /** The file's names for the columns that are read from it. */
  def storedNames: Seq[String] = found.flatMap(_._2).map(_.getName)

  def descriptions: Seq[String] = found.map {
    case (field, None) => Columns.absent(field.dataType)
    case (field, Some(stored)) =>
      list(
        "stored",
        Describe.dataType(field.dataType),
        conversions.describe(stored, field.dataType),
        Some("optional").filter(_ => stored.isRepetition(Type.Repetition.OPTIONAL))
      )
  }

  private def key(name: String): String =
    if (request.caseSensitive) name else name.toLowerCase(Locale.ROOT)

  private def find(field: StructField): Option[PrimitiveType] =
    byName.get(key(field.name)).map(_.toList) match {
      case None if field.nullable && !hasDefault(field) => None
      case None => throw new Unsupported(s"the column ${field.name} is missing, and is not null")
      case Some(List(only: PrimitiveType)) if !only.isRepetition(Type.Repetition.REPEATED) =>
        val isVoid = field.dataType == NullType && only.getLogicalTypeAnnotation == unknownType
        if (isVoid) None else Some(only)
      case _ => throw new Unsupported(s"the column ${field.name} is nested, or is there twice")
    }

  private def hasDefault(field: StructField): Boolean =
    field.metadata.contains(ResolveDefaultColumns.EXISTS_DEFAULT_COLUMN_METADATA_KEY)
}

private object Columns {
  private val WidestNumber = 16

  def absent(dataType: DataType): String = list("null", Describe.dataType(dataType))

  /** A partition column, from Catalyst's form of its value. */
  def constant(dataType: DataType, value: Any): String =
    if (value == null) absent(dataType)
    else list("constant", Describe.dataType(dataType), Describe.quote(bytesOf(value)))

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
