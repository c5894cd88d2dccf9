package dev.flashover.scan.text

import java.nio.charset.Charset
import java.nio.charset.StandardCharsets.{ISO_8859_1, US_ASCII, UTF_8}

import com.univocity.parsers.csv.UnescapedQuoteHandling.{BACK_TO_DELIMITER, STOP_AT_DELIMITER}
import org.apache.spark.sql.catalyst.csv.CSVOptions
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap

import dev.flashover.SparkRelease
import dev.flashover.describe.Describe.{list, quote}
import dev.flashover.describe.RecordOptions
import dev.flashover.describe.RecordOptions.valid
import dev.flashover.describe.Unsupported.requireThat
import dev.flashover.scan.FileRequest

object CsvFormat extends LineFormat("csv") {
  private val Charsets =
    Map(UTF_8 -> Nil, ISO_8859_1 -> Seq("latin1"), US_ASCII -> Seq("ascii"))

  override private[text] def reading(request: FileRequest): Reading = {
    val conf = request.spark.sessionState.conf
    def optionsWith(changes: Map[String, String]) = valid(
      new CSVOptions(
        CaseInsensitiveMap(request.options) ++ changes,
        conf.csvColumnPruning,
        conf.sessionLocalTimeZone,
        conf.columnNameOfCorruptRecord)
    )
    val options = optionsWith(Map.empty)
    checkDialect(options)
    val corrupt = options.columnNameOfCorruptRecord
    Reading.checkCorruptColumn(request, corrupt)
    val schema = request.requiredSchema
    val filters = request.filters.filterNot(_.references.contains(corrupt))
    val stored = Reading.without(corrupt, request.dataSchema)
    val scan = CsvScan(stored, schema, options, mayPrune(options), filters)
    val described = RecordOptions.ofCsv(schema, options, conf) ++ dialect(options) ++
      words(options) ++ layout(scan)
    if (options.multiLine) {
      requireThat(options.quote != 0, "multiLine is not supported without a quote")
      requireThat(!options.ignoreCorruptFiles, "multiLine is not supported with ignoreCorruptFiles")
      MultiLineCsvReading(
        scan,
        scan.copy(options = optionsWith(MultiLineCsvReading.ForOneRecord)),
        described)
    } else new CsvReading(scan, described)
  }

  /** Spark 3 keeps the name as it was typed. */
  private[text] def charsetOf(options: CSVOptions): Charset = valid(
    Charset.forName(options.charset))

  private def mayPrune(options: CSVOptions): Boolean =
    if (!SparkRelease.since("3.4.3", "3.5.1")) options.columnPruning
    else {
      val asked = options.parameters.get("columnPruning").flatMap(Option(_))
      asked.fold(options.columnPruning && !options.multiLine)(_.toBoolean)
    }

  /** Whether the file would spell it as UTF-8 does. */
  private def isComparable(text: String, options: CSVOptions): Boolean =
    text != null && (charsetOf(options) == UTF_8 || text.forall(_ < 128))

  private def checkDialect(options: CSVOptions): Unit = {
    import options._
    val marks =
      Seq(options.quote, escape).distinct.filter(_ != 0) ++ Option.when(isCommentSet)(comment)
    val trims = ignoreLeadingWhiteSpaceInRead || ignoreTrailingWhiteSpaceInRead
    val reserved = marks ++ "\r\n\u0000"
    requireThat(Charsets.contains(charsetOf(options)), s"the encoding $charset is not supported")
    requireThat(
      marks.forall(mark => mark > ' ' && mark < 128) && marks.distinct == marks,
      "its quote, escape and comment are not distinct ASCII characters"
    )
    requireThat(
      isComparable(delimiter, options) && !delimiter.exists(reserved.contains),
      "its separator is not supported"
    )
    requireThat(
      delimiter.length == 1 || !trims && delimiter.headOption.exists(_ > ' '),
      "a long separator is not supported with white space"
    )
    requireThat(
      charToEscapeQuoteEscaping.forall(_ == escape && escape != options.quote),
      "charToEscapeQuoteEscaping is not supported"
    )
    requireThat(
      lineSeparator.forall(end => isComparable(end, options) && (!multiLine || end == "\n")),
      "its lineSep is not supported"
    )
    // With this one, Spark carries a part of a line over into the next.
    requireThat(unescapedQuoteHandling != BACK_TO_DELIMITER, s"$BACK_TO_DELIMITER is not supported")
  }

  private def dialect(options: CSVOptions): Seq[String] = {
    import options.{quote => _, _}
    val hasFeeds = multiLine || lineSeparator.exists(_ != "\n")
    Seq(
      list("separator", quote(delimiter)),
      list("quote", options.quote.toInt),
      list("escape", escape.toInt),
      list("comment", if (isCommentSet) comment.toInt else 0),
      list("most", maxColumns, Option.when(maxCharsPerColumn != -1)(maxCharsPerColumn))
    ) ++ Charsets(charsetOf(options)) ++ Seq(
      "trims-leading" -> ignoreLeadingWhiteSpaceInRead,
      "trims-trailing" -> ignoreTrailingWhiteSpaceInRead,
      "multi-line" -> multiLine,
      "has-feeds" -> hasFeeds,
      "cuts-all" -> (hasFeeds || unescapedQuoteHandling != STOP_AT_DELIMITER)
    ).collect { case (flag, true) => flag }
  }

  /** The texts that stand for special values. */
  private def words(options: CSVOptions): Seq[String] = Seq(
    "nullValue" -> options.nullValue,
    "emptyValue" -> options.emptyValueInRead,
    "nanValue" -> options.nanValue,
    "negativeInf" -> options.negativeInf,
    "positiveInf" -> options.positiveInf
  ).map { case (option, word) =>
    requireThat(isComparable(word, options), s"its $option is not supported")
    list(option, quote(word))
  }

  /** Spark counts a record's fields only if it prunes none of them. */
  private def layout(scan: CsvScan): Seq[String] = {
    import scan.{options, read, schema, stored}
    val positions = schema.map(stored.indexOf)
    val prunes = scan.mayPrune && (read.isEmpty || read.size < stored.size)
    requireThat(!(prunes && options.multiLine), "columnPruning is not supported with multiLine")
    requireThat(stored.size < options.maxColumns, "it has more columns than maxColumns")
    list("positions", positions) +: Option.unless(prunes)(list("expects", stored.size)).toSeq
  }
}
