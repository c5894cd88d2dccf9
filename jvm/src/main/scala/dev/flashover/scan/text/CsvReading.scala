package dev.flashover.scan.text

import org.apache.hadoop.io.Text
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.csv._
import org.apache.spark.sql.catalyst.util.FailureSafeParser
import org.apache.spark.sql.flashover.TextShim
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.types.StructType

/** What Spark's CSV parser is made from. `stored` has no column of corrupt records. */
private final case class CsvScan(
    stored: StructType,
    schema: StructType,
    options: CSVOptions,
    mayPrune: Boolean,
    filters: Seq[Filter]
) {
  def read: StructType = Reading.without(options.columnNameOfCorruptRecord, schema)

  def newParser(): UnivocityParser = new UnivocityParser(stored, read, options, filters)

  def headerChecker(split: Split): CSVHeaderChecker = new CSVHeaderChecker(
    if (mayPrune) read else stored,
    options,
    s"CSV file: ${split.file.urlEncodedPath}",
    isStartOfFile = true
  )
}

/** CSV with a record on each line. */
private final class CsvReading(scan: CsvScan, described: Seq[String]) extends Reading {
  import scan.options

  override def schema: StructType = scan.schema
  override def lineEnd: Option[Array[Byte]] = options.lineSeparatorInRead
  override val segment: Option[String] = Some(Reading.segment("csv", schema, described))

  override def sparkParser(split: Split): SparkParser = new LineParser(split, lineEnd) {
    private lazy val univocity = scan.newParser()
    private lazy val parser = new FailureSafeParser[String](
      univocity.parse(_),
      options.parseMode,
      schema,
      options.columnNameOfCorruptRecord
    )

    override def hasHeading: Boolean = options.headerFlag && split.file.start == 0

    override def passHeading(line: Array[Byte]): Option[Boolean] =
      Option.when(standsAlone(line)) {
        val header =
          CSVExprUtils.extractHeader(Iterator(new String(line, options.charset)), options)
        checkHeader(header.iterator)
        header.isEmpty
      }

    override def rowsOf(line: Array[Byte], place: Long): Option[Iterator[InternalRow]] =
      if (standsAlone(line)) super.rowsOf(line, place) else None

    override protected def parse(lines: Iterator[Text], place: Long): Iterator[InternalRow] = {
      val texts = lines.map(line => new String(line.getBytes, 0, line.getLength, options.charset))
      if (place == 0 && hasHeading) checkHeader(texts)
      // The tokenizer treats the first line that it sees in ways of its own.
      if (place > 0 && univocity.tokenizer.getContext == null) univocity.tokenizer.parseLine("0")
      CSVExprUtils.filterCommentAndEmpty(texts, options).flatMap(parser.parse)
    }

    /** The tokenizer stops at an LF, and then starts the next line in the wrong place. */
    private def standsAlone(line: Array[Byte]): Boolean = !line.contains('\n'.toByte)

    private def checkHeader(lines: Iterator[String]): Unit =
      TextShim.checkHeader(lines, univocity, scan.headerChecker(split))
  }
}
