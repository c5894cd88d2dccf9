package dev.flashover.write

import java.util.Locale

import scala.jdk.CollectionConverters._

import org.apache.hadoop.conf.Configuration
import org.apache.parquet.column.ParquetProperties
import org.apache.parquet.column.ParquetProperties.WriterVersion
import org.apache.parquet.crypto.EncryptionPropertiesFactory
import org.apache.parquet.hadoop.ParquetOutputFormat._
import org.apache.parquet.hadoop.codec.ZstandardCodec
import org.apache.parquet.schema.PrimitiveType
import org.apache.parquet.schema.LogicalTypeAnnotation._
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.{BINARY, FIXED_LEN_BYTE_ARRAY}
import org.apache.spark.sql.execution.datasources.parquet.{
  ParquetOptions,
  SparkToParquetSchemaConverter
}
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types._

import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.describe.Describe.list

/** How Spark would lay out a file of `schema`, in the notation of docs/writing.md. */
private final class WriteLayout(
    schema: StructType,
    converter: SparkToParquetSchemaConverter,
    options: Map[String, String],
    sql: SQLConf,
    hadoop: Configuration
) {
  private val leaves = converter.convert(schema).getColumns.asScala

  /** Throws [[Unsupported]]. */
  def description: Seq[String] = {
    requirePlainSettings()
    val stored = leaves.iterator.map(_.getPrimitiveType)
    val level = hadoop.getInt(
      ZstandardCodec.PARQUET_COMPRESS_ZSTD_LEVEL,
      ZstandardCodec.DEFAULT_PARQUET_COMPRESS_ZSTD_LEVEL
    )
    Seq(
      list("columns", schema.map(field => column(field.dataType, field.nullable, stored))),
      list("plain", leaves.map(leaf => !WriteLayout.isOn(hadoop, ENABLE_DICTIONARY, leaf.getPath))),
      list("codec", new ParquetOptions(options, sql).compressionCodecClassName, level),
      list(
        "page-rows",
        hadoop.getInt(PAGE_ROW_COUNT_LIMIT, ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT)),
      list("page-bytes", getPageSize(hadoop)),
      list("dictionary-bytes", getDictionaryPageSize(hadoop)),
      list("group-rows", hadoop.getInt("parquet.block.row.count.limit", Int.MaxValue)),
      list("group-bytes", getLongBlockSize(hadoop))
    )
  }

  private def requirePlainSettings(): Unit = {
    val wantsBloomFilter =
      hadoop
        .getPropsWithPrefix(BLOOM_FILTER_ENABLED)
        .asScala
        .values
        .exists(_.trim.equalsIgnoreCase("true")) ||
        !hadoop.getPropsWithPrefix(BLOOM_FILTER_EXPECTED_NDV).isEmpty
    if (wantsBloomFilter) refuse("Bloom filters")
    if (getWriterVersion(hadoop) != WriterVersion.PARQUET_1_0) refuse("pages of version 2")
    if (hadoop.get(EncryptionPropertiesFactory.CRYPTO_FACTORY_CLASS_PROPERTY_NAME) != null) {
      refuse("encrypted files")
    }
  }

  /** The legacy layouts differ only in their names, and have the same levels. */
  private def column(of: DataType, nullable: Boolean, stored: Iterator[PrimitiveType]): String = {
    def nested(kind: String, members: Seq[(DataType, Boolean)]) = list(
      kind,
      list("columns", members.map { case (member, optional) => column(member, optional, stored) }),
      Option.when(nullable)("optional")
    )
    of match {
      case defined: UserDefinedType[_] => column(defined.sqlType, nullable, stored)
      case struct: StructType =>
        nested("struct", struct.map(field => field.dataType -> field.nullable))
      case ArrayType(item, optional) => nested("array", Seq(item -> optional))
      case MapType(key, value, optional) => nested("map", Seq(key -> false, value -> optional))
      case _ =>
        list(
          "stored",
          Describe.dataType(of),
          leaf(stored.next()),
          Option.when(nullable)("optional"))
    }
  }

  private def leaf(stored: PrimitiveType): Seq[String] = {
    new OldCalendar(stored, sql).requireSupported()
    val physical = stored.getPrimitiveTypeName
    val isCoarser = PartialFunction.cond(stored.getLogicalTypeAnnotation) {
      case instant: TimestampLogicalTypeAnnotation => instant.getUnit == TimeUnit.MILLIS
      case time: TimeLogicalTypeAnnotation => time.getUnit == TimeUnit.MICROS
    }
    val name = physical match {
      case BINARY => "bytes"
      case FIXED_LEN_BYTE_ARRAY => list("fixed", stored.getTypeLength)
      case _ => physical.name.toLowerCase(Locale.ROOT)
    }
    name +: Option.when(isCoarser)(list("times", 1, 3)).toSeq
  }

  private def refuse(what: String): Nothing = throw new Unsupported(
    s"Flashover does not write $what")
}

private object WriteLayout {

  /** One of parquet-mr's switches that is on by default, and may be set for a single column. */
  def isOn(hadoop: Configuration, key: String, column: Array[String]): Boolean =
    hadoop.getBoolean(s"$key#${column.mkString(".")}", hadoop.getBoolean(key, true))
}
