package dev.flashover.scan.text

import java.io.Closeable

import org.apache.hadoop.io.Text
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.datasources.HadoopFileLinesReader

/** Spark's own parser, for one split. It is used either for single lines or for `rowsFrom`. */
private trait SparkParser extends Closeable {

  /** Whether the split begins with a header, or with lines before one. */
  def hasHeading: Boolean = false

  /** Checks a line of the heading, and says whether more follow. None if it cannot tell. */
  def passHeading(line: Array[Byte]): Option[Boolean] = Some(false)

  /** None if they depend on the lines around this one. */
  def rowsOf(line: Array[Byte], place: Long): Option[Iterator[InternalRow]]

  /** To the end of the split. At place 0 the heading is yet to come, and at any other it is over. */
  def rowsFrom(place: Long): Iterator[InternalRow]
}

/** For a format that Spark reads through Hadoop's lines. */
private abstract class LineParser(split: Split, lineEnd: Option[Array[Byte]]) extends SparkParser {
  private var opened: Option[HadoopFileLinesReader] = None

  protected def parse(lines: Iterator[Text], place: Long): Iterator[InternalRow]

  override def rowsOf(line: Array[Byte], place: Long): Option[Iterator[InternalRow]] =
    Some(parse(Iterator(new Text(line)), place))

  final override def rowsFrom(place: Long): Iterator[InternalRow] = {
    val lines = new HadoopFileLinesReader(split.file, lineEnd, split.conf)
    opened = Some(lines)
    var passed = 0L
    parse(lines.dropWhile { _ => passed += 1; passed <= place }, place)
  }

  final override def close(): Unit = opened.foreach(_.close())
}
