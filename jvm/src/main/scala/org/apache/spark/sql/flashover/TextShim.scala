package org.apache.spark.sql.flashover

import java.io.InputStream

import com.fasterxml.jackson.core.{JsonFactory, JsonParser}
import org.apache.hadoop.io.Text
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.csv.{CSVHeaderChecker, UnivocityParser}
import org.apache.spark.sql.catalyst.json.{CreateJacksonParser, JSONOptions, JSONOptionsInRead}
import org.apache.spark.sql.types.StructType

/** Spark's private parts for reading text files. */
object TextShim {
  type JsonOptions = JSONOptions
  type JsonFileOptions = JSONOptionsInRead

  def openJson(encoding: Option[String])(factory: JsonFactory, line: Text): JsonParser =
    encoding.fold(CreateJacksonParser.text(factory, line))(
      CreateJacksonParser.text(_, factory, line))

  /** Takes the header from `lines`, and leaves the rest unread. */
  def checkHeader(
      lines: Iterator[String],
      parser: UnivocityParser,
      header: CSVHeaderChecker): Unit =
    UnivocityParser.parseIterator(lines, parser, header, new StructType)

  def parseStream(
      bytes: InputStream,
      parser: UnivocityParser,
      header: CSVHeaderChecker,
      schema: StructType
  ): Iterator[InternalRow] = UnivocityParser.parseStream(bytes, parser, header, schema)
}
