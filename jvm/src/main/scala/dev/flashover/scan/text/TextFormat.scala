package dev.flashover.scan.text

import org.apache.hadoop.io.Text
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.datasources.text.TextOptions
import org.apache.spark.sql.types.{StringType, StructType}
import org.apache.spark.unsafe.types.UTF8String

import dev.flashover.describe.RecordOptions.valid
import dev.flashover.describe.Unsupported.requireThat
import dev.flashover.scan.FileRequest

/** Plain text. A line is its bytes, whatever their encoding. */
object TextFormat extends LineFormat("text") {
  override private[text] def reading(request: FileRequest): Reading = {
    val options = valid(new TextOptions(request.options))
    val schema = request.requiredSchema
    requireThat(!options.wholeText, "the option wholetext is not supported")
    requireThat(
      schema.size <= 1 && schema.forall(_.dataType == StringType),
      "it reads no plain string")
    new TextReading(schema, options.lineSeparatorInRead)
  }
}

private final class TextReading(val schema: StructType, val lineEnd: Option[Array[Byte]])
    extends Reading {
  override def segment: Option[String] = None

  override def sparkParser(split: Split): SparkParser = new LineParser(split, lineEnd) {
    override protected def parse(lines: Iterator[Text], place: Long): Iterator[InternalRow] =
      lines.map(line => InternalRow(UTF8String.fromBytes(line.getBytes, 0, line.getLength)))
  }
}
