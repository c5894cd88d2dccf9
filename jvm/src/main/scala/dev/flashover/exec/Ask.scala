package dev.flashover.exec

import scala.util.control.NonFatal

import org.apache.spark.TaskContext
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types.{BooleanType, DataType}

import dev.flashover.bridge.{BatchIterator, RowReader, RowWriter}
import dev.flashover.describe.{Deferred, Describe, Uncompiled}

/**
 * Has Spark compute `parts` for every row, and adds them as columns, with a last one that says
 * whether Spark failed.
 *
 * It raises nothing, as the query may never need that value: it may be behind a null or a LIMIT. The
 * next segment defers the row if it does, and the replay raises the error in its turn.
 */
private[flashover] final case class Ask(inputs: Seq[DataType], parts: Vector[Deferred])
    extends Leg {
  private val (needed, asked) = Segment(inputs, Vector.empty, parts).splitAt(0)

  override def description: String = Describe.list(
    "ask",
    Describe.types(inputs),
    Describe.list("columns", needed.outputs.collect { case read: BoundReference => read.ordinal }),
    Describe.list("answers", Ask.addedTypes(parts).map(Describe.dataType)),
    parts.flatMap(_.causes).distinct.map { cause =>
      Describe.list("because", Describe.quote(cause.name), Describe.quote(cause.reason))
    }
  )

  override def runner(reasons: ReplayReasons): Leg.Runner = (context, batches) =>
    new BatchIterator(context.open(description), batches) {
      private val spark =
        UnsafeProjection.create(asked.outputs.map(SparkSegment.unshared) :+ Literal.FalseLiteral)
      private lazy val failed = RowWriter.flaggedNulls(asked.outputTypes)
      private val answers = new RowWriter
      spark.initialize(TaskContext.getPartitionId())

      override protected def replay(): Unit = {
        val rows = new RowReader(operator.bytes(), operator.count, asked.inputs.size)
        val task = TaskContext.get()
        rows.foreach { row =>
          Shim.throwIfKilled(task)
          answers.add(attempt(row))
        }
        reasons.add(ReplayReasons.Asked -> operator.count)
        answers.moveTo(operator)
      }

      private def attempt(row: InternalRow): UnsafeRow =
        try spark(row)
        catch { case NonFatal(_) | _: StackOverflowError => failed }
    }
}

private[flashover] object Ask {
  private val Because = """\(because "([^"]*)" "([^"]*)"\)""".r

  /** What Spark answers among these operators. */
  def causes(descriptions: Seq[String]): Seq[Uncompiled] = descriptions
    .filter(_.startsWith("(ask "))
    .flatMap(Because.findAllMatchIn)
    .map(found => Uncompiled(Describe.unquote(found.group(1)), Describe.unquote(found.group(2))))
    .distinct

  /** Cuts `segment` before each step that has a [[Deferred]] part, and asks Spark there. */
  private[exec] def around(segment: Segment): Vector[Leg] = {
    val expressions = segment.steps.map(_.expressions) :+ segment.outputs
    val first = expressions.indexWhere(_.exists(partsOf(_).nonEmpty))
    if (first < 0) Vector(Compiled(segment))
    else {
      val (before, rest) = segment.splitAt(first)
      val known = rest.inputs.size
      val sameRows = rest.steps.takeWhile(!_.isInstanceOf[Segment.Keep]).size + 1
      val parts = (rest.steps.map(_.expressions) :+ rest.outputs)
        .take(sameRows)
        .flatMap(_.flatMap(partsOf))
        .filter(Segment.uses(_).forall(_ < known))
        .distinct
      Vector(before).filterNot(_.isIdentity).map(Compiled) ++
        (Ask(rest.inputs, parts) +: around(answered(parts, rest)))
    }
  }

  private def partsOf(value: Expression): Seq[Deferred] =
    value.collect { case part: Deferred if part.causes.nonEmpty => part }

  private def addedTypes(parts: Seq[Deferred]): Seq[DataType] = parts.map(_.dataType) :+ BooleanType

  private def answered(parts: Seq[Deferred], segment: Segment): Segment = {
    val wider = segment.withMoreInputs(addedTypes(parts))
    val added = Segment.columns(wider.inputs).drop(segment.inputs.size)
    val answers = parts.zip(added).toMap
    wider.mapExpressions(_.transformUp {
      case part: Deferred if answers.contains(part) =>
        If(added.last, part.copy(causes = Nil), answers(part))
    })
  }
}
