package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.Log
import dev.flashover.bridge.OperatorContext
import dev.flashover.describe.{Deferred, Unsupported}
import dev.flashover.describe.Unsupported.requireSupported
import dev.flashover.lift.{Callee, Lifter}

/** One operator's share of a segment: a stretch that compiles, a rewrite, or a question for Spark. */
private[flashover] trait Leg {

  /** May throw `Unsupported`. */
  def description: String

  /** Made on the driver, for tasks to call. */
  def runner(reasons: ReplayReasons): Leg.Runner
}

private[flashover] object Leg {
  type Runner = (OperatorContext, Iterator[ColumnarBatch]) => Iterator[ColumnarBatch]

  def of(segment: Segment): Vector[Leg] = Rewriting.legs(segment) { part =>
    if (part.checked.isRight) Vector(Compiled(part)) else Ask.around(Deferral.mark(part))
  }
}

private final case class Compiled(segment: Segment) extends Leg {
  override def description: String = segment.description

  override def runner(reasons: ReplayReasons): Leg.Runner = {
    val checked = segment.checked
    for (why <- checked.left) Log.warnOnce(s"Spark answers every row of a Flashover segment: $why")
    val planned = if (checked.isRight) units else Nil
    (context, batches) =>
      checked.toOption
        .flatMap(here(_, planned))
        .filter(_ => PythonReplay.udfs(segment).flatten.forall(_.call.holdsHere)) match {
        case Some(accepted) =>
          val ahead = new HeldError // it may gather rows that a LIMIT will not need
          val input = if (segment.callsPython) ahead.until(batches) else batches
          ahead.after(new SegmentIterator(context.open(accepted), segment, reasons, input))
        case None => SegmentIterator.onSpark(context, segment, batches)
      }
  }

  /** The code of the functions in the JVM that it calls. */
  private def units: Seq[String] = {
    def within(value: Expression): Seq[String] = value match {
      case _: Deferred => Nil
      case Callee(callee) => Lifter.lift(callee) +: callee.arguments.flatMap(within)
      case _ => value.children.flatMap(within)
    }
    (segment.steps.flatMap(_.expressions) ++ segment.outputs).flatMap(within).toVector
  }

  /** A task's constants may not be the planner's: it has its own JVM, and it runs later. */
  private def here(description: String, planned: Seq[String]): Option[String] =
    try {
      val changes = planned.zip(units).filter { case (before, now) => before != now }.distinct
      val own = changes.foldLeft(description) { case (text, (before, now)) =>
        text.replace(before, now)
      }
      val isClear = changes.forall { case (before, _) => planned.count(_ == before) == 1 }
      if (changes.isEmpty) Some(description)
      else Option.when(isClear)(requireSupported(own))
    } catch { case _: Unsupported => None }
}
