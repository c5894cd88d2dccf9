package dev.flashover.exec

import scala.collection.mutable.ArrayBuffer
import scala.util.control.NonFatal

import org.apache.spark.TaskContext
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._

import dev.flashover.python.CompiledUdf
import dev.flashover.rewrite.Rewritten

/**
 * Replays a segment whose step number `at` calls Python UDFs. Python answers many rows at a time, so
 * each finite batch passes through the steps before that one, Spark's runner, and the steps after.
 */
private final class PythonReplay(
    segment: Segment,
    at: Int,
    udfs: Seq[CompiledUdf],
    extra: Seq[Expression])
    extends Answers {
  import PythonReplay._

  private val earlier = segment.copy(steps = segment.steps.take(at))
  private val known = segment.inputs ++ earlier.steps.flatMap {
    case Segment.Let(values) => values.map(_.dataType)
    case _ => Nil
  }
  private val before = new SparkSegment(earlier.copy(outputs = Segment.columns(known)), Nil)
  private val after = Answers(
    Segment(known ++ udfs.map(_.dataType), segment.steps.drop(at + 1), segment.outputs),
    extra
  )

  private val python = udfs.head.call.python
  private val inputs =
    udfs
      .flatMap(udf => udf.call.arguments.map(_._1).zip(udf.children))
      .toMap
      .toSeq
      .sortBy(_._1)
      .map(_._2)
  private val arguments = UnsafeProjection.create(inputs)
  private val toUnsafe = UnsafeProjection.create(udfs.map(_.dataType).toArray)

  override def apply(rows: Iterator[InternalRow]): Iterator[Option[UnsafeRow]] =
    Iterator.continually(rows).takeWhile(_.hasNext).flatMap(answerBatch)

  private def answerBatch(rows: Iterator[InternalRow]): Iterator[Option[UnsafeRow]] = {
    val held = new HeldError
    val batch = ArrayBuffer.empty[Option[UnsafeRow]]
    var bytes = 0L
    held.attempt {
      while (batch.size < MaxBatchRows && bytes < MaxBatchBytes && rows.hasNext) {
        batch += before(rows.next()).map(_.copy())
        bytes += batch.last.fold(0)(_.getSizeInBytes)
      }
    }
    val asked = batch.flatten
    val results = callPython(asked.map(arguments(_).copy()))
    val answers = after(asked.iterator.map(new JoinedRow(_, results.next())))
    held.after(batch.iterator.map(_.flatMap(_ => answers.next())))
  }

  /**
   * An error costs Python's answers to the rows near it, which a LIMIT may be content with. So those
   * are asked for again, in parts that grow from one row, and only a row that fails alone throws.
   */
  private def callPython(rows: ArrayBuffer[UnsafeRow]): Iterator[UnsafeRow] = {
    val results = ArrayBuffer.empty[UnsafeRow]
    val held = new HeldError
    held.attempt {
      var size = rows.size
      while (results.size < rows.size) {
        val part = rows.slice(results.size, results.size + size)
        try {
          python.evaluate(part.iterator).foreach(result => results += toUnsafe(result).copy())
          size *= 2
        } catch {
          case NonFatal(_) if part.size > 1 && !TaskContext.get().isInterrupted() => size = 1
        }
      }
    }
    Iterator.from(0).map { index =>
      if (index == results.size) held.raise()
      results(index)
    }
  }
}

private object PythonReplay {
  private val MaxBatchRows = 1 << 18
  private val MaxBatchBytes = 8 << 20

  /** The UDFs that each step calls. */
  def udfs(segment: Segment): Seq[Seq[CompiledUdf]] = segment.steps.map {
    case Segment.Let(values) =>
      values.map(Rewritten.asOriginal).collect { case udf: CompiledUdf => udf }
    case _ => Nil
  }
}

/** Spark's answers to rows of a segment's inputs, in order, and None for a row that is dropped. */
private trait Answers {
  def apply(rows: Iterator[InternalRow]): Iterator[Option[UnsafeRow]]
}

private object Answers {
  def apply(segment: Segment, extra: Seq[Expression]): Answers =
    PythonReplay.udfs(segment).zipWithIndex.find(_._1.nonEmpty) match {
      case Some((udfs, at)) => new PythonReplay(segment, at, udfs, extra)
      case None =>
        val spark = new SparkSegment(segment, extra)
        rows => rows.map(spark(_))
    }
}
