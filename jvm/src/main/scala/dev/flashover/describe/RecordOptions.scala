package dev.flashover.describe

import java.time.ZoneId
import java.util.Locale

import scala.util.control.NonFatal

import org.apache.spark.sql.catalyst.csv.CSVOptions
import org.apache.spark.sql.catalyst.expressions.{ExprUtils, JsonToStructs, StructsToJson}
import org.apache.spark.sql.catalyst.util._
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns.EXISTS_DEFAULT_COLUMN_METADATA_KEY
import org.apache.spark.sql.flashover.TextShim.JsonOptions
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types._

import dev.flashover.SparkRelease
import dev.flashover.describe.Describe.{list, quote}
import dev.flashover.describe.Unsupported.requireThat

/**
 * Describes how Spark converts between values and the fields of CSV and JSON; see docs/text.md. Throws
 * [[Unsupported]] for what C does not do in the same way.
 */
object RecordOptions {

  /** By name, since not every line of Spark has them. */
  private val LackedOptions = Seq("maxNestingDepth", "maxNumLen", "maxStringLen") ++
    Seq("singleVariantColumn", "explodeEmbeddedArray", "sortKeys")

  /** A pattern, and whether Spark tries a cast on a text that does not match it. */
  private final case class Format(pattern: Option[String], orCast: Option[Boolean])

  /** Leaves it to Spark to say what is wrong with options. */
  def valid[T](parse: => T): T =
    try parse
    catch { case NonFatal(cause) => throw new Unsupported(s"Spark rejects its options ($cause)") }

  def ofCsv(schema: StructType, options: CSVOptions, conf: SQLConf): Seq[String] = {
    val orCast = options.enableDateTimeParsingFallback.orElse(conf.csvEnableDateTimeParsingFallback)
    val datePattern =
      if (orCast.contains(false)) options.dateFormatInRead else options.dateFormatOption
    val formats = Map[DataType, Format](
      DateType -> Format(datePattern, orCast),
      TimestampType -> Format(options.timestampFormatInRead, orCast),
      TimestampNTZType -> Format(options.timestampNTZFormatInRead, None)
    )
    checkNames(options.parameters)
    // The text of a multi-line record depends on the parser's buffer.
    val copiesText =
      options.multiLine && schema.fieldNames.contains(options.columnNameOfCorruptRecord)
    malformed(
      schema,
      Option.unless(copiesText)(options.parseMode),
      options.columnNameOfCorruptRecord,
      conf) ++
      values(schema, formats, options.zoneId, options.locale, conf)
  }

  def ofJson(schema: DataType, options: JsonOptions, conf: SQLConf): Seq[String] = {
    val orCast =
      options.enableDateTimeParsingFallback.orElse(conf.jsonEnableDateTimeParsingFallback)
    val formats = Map[DataType, Format](
      DateType -> Format(options.dateFormatInRead, orCast),
      TimestampType -> Format(options.timestampFormatInRead, orCast),
      TimestampNTZType -> Format(options.timestampNTZFormatInRead, None)
    )
    checkNames(options.parameters)
    for (StructType(fields) <- NestedOptions.within(schema)) {
      requireThat(fields.map(_.name).distinct.length == fields.length, "two fields have one name")
    }
    // Earlier releases keep less of a nested value that is malformed.
    val isUsual = SparkRelease.since("3.5.2") && conf.jsonEnablePartialResults &&
      !conf.getConf(SQLConf.LEGACY_ALLOW_EMPTY_STRING_IN_JSON)
    malformed(
      schema,
      Option.when(isUsual)(options.parseMode),
      options.columnNameOfCorruptRecord,
      conf) ++
      values(schema, formats, options.zoneId, options.locale, conf)
  }

  private[describe] def ofFromJson(call: JsonToStructs): String = {
    val conf = SQLConf.get
    val options = valid(
      new JsonOptions(call.options, call.timeZoneId.get, conf.columnNameOfCorruptRecord))
    requireThat(options.parseMode != DropMalformedMode, "from_json cannot drop a record")
    list("reading", ofJson(call.dataType, options, conf))
  }

  private[describe] def ofToJson(call: StructsToJson): String = {
    val conf = SQLConf.get
    val options = valid(new JsonOptions(call.options, call.timeZoneId.get))
    checkNames(options.parameters)
    requireThat(
      !options.pretty && !options.writeNonAsciiCharacterAsCodePoint,
      "to_json does not support its options")
    val formats = Map[DataType, Option[String]](
      DateType -> Some(options.dateFormatInWrite).filter(_ != DateFormatter.defaultPattern),
      // C defers an offset with seconds, which is all that these two differ on.
      TimestampType -> Some(options.timestampFormatInWrite.replace("[XXXXX]", "[XXX]")),
      TimestampNTZType -> Some(options.timestampNTZFormatInWrite)
    ).map { case (time, pattern) => time -> Format(pattern, None) }
    val described = values(call.child.dataType, formats, options.zoneId, options.locale, conf)
    list("writing", list("ignoreNullFields", options.ignoreNullFields), described)
  }

  private def checkNames(options: CaseInsensitiveMap[String]): Unit =
    for (name <- LackedOptions) {
      requireThat(!options.contains(name), s"the option $name is not supported")
    }

  /** Spark answers for a malformed record, unless that is just dropped or has nulls. */
  private def malformed(
      schema: DataType,
      mode: Option[ParseMode],
      corruptName: String,
      conf: SQLConf
  ): Seq[String] = {
    val corrupt = Some(schema)
      .collect { case record: StructType =>
        valid(ExprUtils.verifyColumnNameOfCorruptRecord(record, corruptName))
        record.fieldNames.indexOf(corruptName)
      }
      .filter(_ >= 0)
    for (StructType(fields) <- NestedOptions.within(schema)) {
      requireThat(fields.forall(_.nullable), "a column may not be null")
    }
    // Spark 3 fails by default on a time that only its legacy parser takes.
    val times = Option.when(timeParserPolicy(conf) != "CORRECTED")("defers-times")
    val action = mode.collect {
      case PermissiveMode => "null"
      case DropMalformedMode => "drop"
    }
    Seq(list("malformed", action.getOrElse("defer"))) ++ times ++ corrupt.map(list("corrupt", _))
  }

  private def values(
      schema: DataType,
      formats: Map[DataType, Format],
      zone: ZoneId,
      locale: Locale,
      conf: SQLConf
  ): Seq[String] = {
    val types = NestedOptions.within(schema).distinct
    types.foreach {
      case StructType(fields) =>
        val hasDefault = fields.exists(_.metadata.contains(EXISTS_DEFAULT_COLUMN_METADATA_KEY))
        requireThat(!hasDefault, "a column has a default value")
      case _: UserDefinedType[_] => throw new Unsupported("a column has a user-defined type")
      case _ =>
    }
    requireThat(
      locale == Locale.US || !hasTimes(schema) && !types.exists(_.isInstanceOf[DecimalType]),
      s"the locale ${locale.toLanguageTag} is not supported"
    )
    requireThat(
      !hasTimes(schema) || timeParserPolicy(conf) != "LEGACY",
      s"${SQLConf.LEGACY_TIME_PARSER_POLICY.key} is LEGACY"
    )
    val patterns =
      for (time <- types; format <- formats.get(time); pattern <- format.pattern)
        yield list(
          time.catalogString,
          quote(pattern),
          Option.when(format.orCast.contains(true))("or-cast"))
    patterns ++ Option.when(types.contains(TimestampType))(Zones.describe(zone))
  }

  private def hasTimes(schema: DataType): Boolean =
    Describe.holds(schema)(Set[DataType](DateType, TimestampType, TimestampNTZType))

  private def timeParserPolicy(conf: SQLConf): String = conf.legacyTimeParserPolicy.toString
}
