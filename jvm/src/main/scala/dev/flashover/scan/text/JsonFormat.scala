package dev.flashover.scan.text

import java.nio.charset.Charset
import java.nio.charset.StandardCharsets.UTF_8

import org.apache.hadoop.io.Text
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.json.JacksonParser
import org.apache.spark.sql.catalyst.util.FailureSafeParser
import org.apache.spark.sql.flashover.{Shim, TextShim}
import org.apache.spark.sql.flashover.TextShim.{JsonFileOptions, JsonOptions}
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.types.StructType
import org.apache.spark.unsafe.types.UTF8String

import dev.flashover.describe.RecordOptions
import dev.flashover.describe.RecordOptions.valid
import dev.flashover.describe.Unsupported.requireThat
import dev.flashover.scan.FileRequest

/** JSON Lines. */
object JsonFormat extends LineFormat("json") {
  override private[text] def reading(request: FileRequest): Reading = {
    val conf = request.spark.sessionState.conf
    val options = valid(
      new JsonFileOptions(
        request.options,
        conf.sessionLocalTimeZone,
        conf.columnNameOfCorruptRecord)
    )
    requireThat(!options.multiLine, "JSON is read only as lines, without the option multiLine")
    for (name <- options.encoding)
      requireThat(Charset.forName(name) == UTF_8, s"the encoding $name is not supported")
    Reading.checkCorruptColumn(request, options.columnNameOfCorruptRecord)
    val keepsSpelling = Shim.setting("spark.sql.json.enableExactStringParsing").contains(true)
    val decoding =
      if (options.encoding.nonEmpty) Some("decodes-all")
      else Option.when(keepsSpelling)("keeps-spelling")
    val schema = request.requiredSchema
    val segment =
      Reading.segment("json", schema, RecordOptions.ofJson(schema, options, conf) ++ decoding)
    new JsonReading(schema, Some(segment), options, request.filters)
  }
}

private final class JsonReading(
    val schema: StructType,
    val segment: Option[String],
    options: JsonOptions,
    filters: Seq[Filter]
) extends Reading {
  override def lineEnd: Option[Array[Byte]] = options.lineSeparatorInRead

  override def sparkParser(split: Split): SparkParser = new LineParser(split, lineEnd) {
    private lazy val parser = {
      val corrupt = options.columnNameOfCorruptRecord
      val jackson =
        new JacksonParser(
          Reading.without(corrupt, schema),
          options,
          allowArrayAsStructs = true,
          filters)
      def literal(line: Text) = UTF8String.fromBytes(line.getBytes, 0, line.getLength)
      new FailureSafeParser[Text](
        jackson.parse(_, TextShim.openJson(options.encoding), literal),
        options.parseMode,
        schema,
        corrupt)
    }

    override protected def parse(lines: Iterator[Text], place: Long): Iterator[InternalRow] =
      lines.flatMap(parser.parse)
  }
}
