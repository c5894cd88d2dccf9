package dev.flashover.scan.text

import java.io.{ByteArrayInputStream, InputStream, SequenceInputStream}
import java.nio.charset.StandardCharsets.{US_ASCII, UTF_8}

import scala.jdk.CollectionConverters._

import com.univocity.parsers.csv.CsvParser
import org.apache.commons.io.IOUtils
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.csv.CSVHeaderChecker
import org.apache.spark.sql.execution.datasources.CodecStreams
import org.apache.spark.sql.flashover.TextShim
import org.apache.spark.sql.types.StructType

import dev.flashover.describe.Describe.list
import dev.flashover.describe.Unsupported.requireThat

/**
 * CSV whose quoted fields may hold line ends. C cuts it into records by counting quotes, and a stray
 * quote then shows in the first record that it spoils.
 *
 * @param single the scan with the [[MultiLineCsvReading.ForOneRecord]] options
 */
private final case class MultiLineCsvReading(
    scan: CsvScan,
    single: CsvScan,
    described: Seq[String],
    endsInCrlf: Boolean = false
) extends Reading {
  import MultiLineCsvReading._
  import scan.options

  private def end: Array[Byte] = (if (endsInCrlf) "\r\n" else "\n").getBytes(US_ASCII)

  override def schema: StructType = scan.schema
  override def lineEnd: Option[Array[Byte]] = Some(end)

  override def lineRule: Seq[String] =
    super.lineRule :+ list("quotes", options.quote.toInt, options.escape.toInt)

  override def segment: Option[String] =
    Some(Reading.segment("csv", schema, described ++ Option.when(endsInCrlf)("crlf")))

  /** Spark takes the first line end in a file for the kind of all. */
  override def fitted(source: LineSource): Reading = {
    val head = source.peek(PeekedBytes)
    val first = head.indexWhere(byte => byte == '\r' || byte == '\n')
    val isCrlf = head.lift(first).contains('\r'.toByte)
    requireThat(first >= 0 || head.length < PeekedBytes, "its first line is long")
    requireThat(!isCrlf || head.lift(first + 1).contains('\n'.toByte), "its lines end in CR")
    requireThat(
      CsvFormat.charsetOf(options) == UTF_8 || head.take(1).forall(_ >= 0),
      "it may have a byte order mark")
    copy(endsInCrlf = isCrlf && options.lineSeparator.isEmpty)
  }

  override def sparkParser(split: Split): SparkParser = new SparkParser {
    private lazy val parser = single.newParser()
    private lazy val noHeader = single.headerChecker(split)
    private lazy val counter = new CsvParser(single.options.asParserSettings)
    private var opened: Option[InputStream] = None

    override def hasHeading: Boolean = options.headerFlag

    override def passHeading(line: Array[Byte]): Option[Boolean] =
      recordsIn(line).filter(_ <= 1).map { count =>
        parse(line, scan.headerChecker(split))
        count == 0
      }

    override def rowsOf(line: Array[Byte], place: Long): Option[Iterator[InternalRow]] =
      recordsIn(line).map(_ => parse(line, noHeader))

    override def rowsFrom(place: Long): Iterator[InternalRow] = {
      val file = CodecStreams.createInputStream(split.conf, split.file.toPath)
      opened = Some(file)
      IOUtils.skipFully(file, place)
      val (bytes, header) =
        if (place == 0) (file, scan.headerChecker(split))
        else (new SequenceInputStream(new ByteArrayInputStream(end), file), noHeader)
      TextShim.parseStream(bytes, scan.newParser(), header, schema)
    }

    override def close(): Unit = opened.foreach(_.close())

    /** Behind a blank line, from which the parser learns how lines end. */
    private def parse(line: Array[Byte], header: CSVHeaderChecker): Iterator[InternalRow] =
      TextShim.parseStream(new ByteArrayInputStream(end ++ line ++ end), parser, header, schema)

    /** None if the last of them goes on beyond the line. */
    private def recordsIn(line: Array[Byte]): Option[Int] = {
      val followed = new ByteArrayInputStream(end ++ line ++ end ++ Sentinel.getBytes(US_ASCII))
      val records = counter.parseAll(followed, options.charset).asScala
      Option.when(records.lastOption.exists(_.sameElements(Seq(Sentinel))))(records.size - 1)
    }
  }
}

private object MultiLineCsvReading {

  /** The parser makes a new buffer for each stream. */
  val ForOneRecord: Map[String, String] = Map("header" -> "false", "inputBufferSize" -> "4096")

  /** No more than Spark's parser is sure to get from its first read. */
  private val PeekedBytes = 8000
  private val Sentinel = "x"
}
