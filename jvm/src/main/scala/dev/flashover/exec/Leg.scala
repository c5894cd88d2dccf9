package dev.flashover.exec

import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.Log
import dev.flashover.bridge.OperatorContext

/** One operator's share of a segment: a stretch that compiles, or a question for Spark. */
private[flashover] trait Leg {

  /** May throw `Unsupported`. */
  def description: String

  /** Made on the driver, for tasks to call. */
  def runner(reasons: ReplayReasons): Leg.Runner
}

private[flashover] object Leg {
  type Runner = (OperatorContext, Iterator[ColumnarBatch]) => Iterator[ColumnarBatch]

  def of(segment: Segment): Vector[Leg] =
    if (segment.checked.isRight) Vector(Compiled(segment)) else Ask.around(Deferral.mark(segment))
}

private final case class Compiled(segment: Segment) extends Leg {
  override def description: String = segment.description

  override def runner(reasons: ReplayReasons): Leg.Runner = {
    val checked = segment.checked
    for (why <- checked.left) Log.warnOnce(s"Spark answers every row of a Flashover segment: $why")
    (context, batches) =>
      checked.toOption.filter(_ => PythonReplay.udfs(segment).flatten.forall(_.call.holdsHere)) match {
        case Some(accepted) => new SegmentIterator(context.open(accepted), segment, reasons, batches)
        case None => SegmentIterator.onSpark(context, segment, batches)
      }
  }
}
