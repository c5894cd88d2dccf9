package dev.flashover.scan.text

import java.io.Closeable

import scala.collection.mutable
import scala.util.Try
import scala.util.control.NonFatal

import org.apache.spark.sql.catalyst.expressions.{Literal, UnsafeProjection, UnsafeRow}
import org.apache.spark.sql.flashover.ScanShim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.Log
import dev.flashover.bridge._
import dev.flashover.bridge.OperatorMetrics.{BytesRead, InputRows, OutputRows, ReplayedRows}
import dev.flashover.describe.Describe.list
import dev.flashover.exec.{Rows, Segment}
import dev.flashover.scan.NativeFormat

/**
 * The batches of one split. Spark answers for a line that C is not sure of. If that takes more than
 * the line alone, or the file is damaged, Spark reads on from there; so any error is Spark's own.
 */
private final class SplitReader(reading: Reading, split: Split, context: OperatorContext)
    extends Iterator[ColumnarBatch]
    with Closeable {
  private val types = reading.schema.map(_.dataType)
  private val opened = mutable.Stack.empty[Closeable]
  private var fitted = reading
  private var isOnSpark = false
  private var batches: Iterator[ColumnarBatch] = Iterator(()).flatMap(_ => ours())

  override def hasNext: Boolean =
    try batches.hasNext
    catch {
      case HandOver(place, reason) =>
        Log.info(s"Flashover leaves the rest of ${split.file} to Spark's reader: $reason")
        close()
        isOnSpark = true
        batches = sparks(place)
        hasNext
      case NonFatal(cause) if !isOnSpark || cause.isInstanceOf[NativeException] =>
        throw NativeFormat.notAboutFile(cause)
    }

  override def next(): ColumnarBatch = {
    if (!hasNext) throw new NoSuchElementException("The split has no more rows")
    batches.next()
  }

  override def close(): Unit = while (opened.nonEmpty) Try(opened.pop().close())

  private def own[T <: Closeable](resource: T): T = {
    opened.push(resource)
    resource
  }

  private def open(description: String, uncounted: Int*): Operator = {
    val operator = context.without(uncounted: _*).open(description)
    own[Closeable](() => operator.close())
    operator
  }

  private def ours(): Iterator[ColumnarBatch] = {
    val source = HandOver.ifUnreadable(0)(own(new LineSource(split)))
    fitted = HandOver.ifUnreadable(0)(reading.fitted(source))
    val parser = own(fitted.sparkParser(split))
    val segment = fitted.segment
    val columns = if (segment.nonEmpty) Seq("line", "place") else types.map(_ => "line")
    val heading = Option.when(parser.hasHeading)("heading")
    val description =
      list("lines", source.description, fitted.lineRule, heading, list("gives", columns))
    val lines = new Lines(open(description, segment.map(_ => OutputRows).toSeq: _*), source, parser)
    segment.fold[Iterator[ColumnarBatch]](lines)(parsing =>
      new Records(open(parsing, InputRows), lines, parser))
  }

  private def sparks(place: Long): Iterator[ColumnarBatch] = {
    val rows = own(fitted.sparkParser(split)).rowsFrom(place)
    Rows
      .toBatches(context, types, rows)
      .map { batch =>
        context.metrics.add(ReplayedRows, batch.numRows)
        batch
      }
  }

  /** Drives the `lines` operator. */
  private final class Lines(lines: Operator, source: LineSource, parser: SparkParser)
      extends Iterator[ColumnarBatch] {
    private var nextPlace, bytesCounted = 0L

    private val batches = new OperatorIterator[ColumnarBatch](lines) {
      override protected def read(position: Long, size: Long): Unit = source.give(lines, size.toInt)

      override protected def replay(): Unit = {
        val goesOn = parser.passHeading(lines.bytes()).getOrElse(throw HandOver(0, "its header"))
        if (!goesOn) nextPlace = lines.tag
        lines.giveBytes(Array.emptyByteArray, 0, if (goesOn) 1 else 0)
      }

      override protected def output(): ColumnarBatch = {
        nextPlace = lines.tag
        if (source.isLocal) ScanShim.countLocalBytesRead(lines.total(BytesRead) - bytesCounted)
        bytesCounted = lines.total(BytesRead)
        lines.batch()
      }
    }

    override def hasNext: Boolean = HandOver.ifUnreadable(nextPlace)(batches.hasNext)
    override def next(): ColumnarBatch = batches.next()
  }

  /** Drives the segment that parses lines. Its answers stop before a line that is handed over. */
  private final class Records(segment: Operator, lines: Lines, parser: SparkParser)
      extends BatchIterator(segment, lines) {
    private lazy val kept = UnsafeProjection.create(Segment.columns(types) :+ Literal.FalseLiteral)
    private lazy val dropped = RowWriter.flaggedNulls(types)
    private lazy val answers = new RowWriter
    private var lastPlace = 0L

    override protected def replay(): Unit = {
      new RowReader(segment.bytes(), segment.count, 2).forall { question =>
        lastPlace = question.getLong(1)
        answer(question.getBinary(0)).map(answers.add).nonEmpty
      }
      answers.moveTo(segment)
    }

    override protected def raise(): Unit =
      throw HandOver(lastPlace, "a line fails, has several rows or depends on others")

    private def answer(line: Array[Byte]): Option[UnsafeRow] = Try {
      parser.rowsOf(line, lastPlace).flatMap { rows =>
        Some(rows.nextOption().fold(dropped)(kept(_))).filterNot(_ => rows.hasNext)
      }
    }.toOption.flatten
  }
}

/** All the rows before `place` have been given, and Spark must read the rest. */
private final case class HandOver(place: Long, reason: String)
    extends RuntimeException(reason, null, false, false)

private object HandOver {
  def ifUnreadable[T](place: => Long)(read: => T): T =
    try read
    catch {
      case already: HandOver => throw already
      case NonFatal(cause) if NativeFormat.isAboutFile(cause) =>
        throw HandOver(place, cause.getMessage)
    }
}
