package dev.flashover.bridge

import org.apache.spark.sql.vectorized.ColumnarBatch

/**
 * Drives an operator, with an element for each `OUTPUT`, and closes it when it is done. A subclass
 * answers the events that its operator can end a step with.
 */
abstract class OperatorIterator[T](protected val operator: Operator) extends Iterator[T] {
  private var ready = false
  private var done = false

  protected def output(): T
  protected def input(): Unit = unexpected("input")
  protected def replay(): Unit = unexpected("a replay")
  protected def raise(): Unit = unexpected("an error")
  protected def read(position: Long, size: Long): Unit = unexpected("a read")

  /** False if our own operators answer a `REPLAY`, and so count its time themselves. */
  protected def replaysOnSpark: Boolean = true

  final override def hasNext: Boolean = {
    while (!ready && !done) {
      operator.step() match {
        case Operator.Output => ready = true
        case Operator.Input => input()
        case Operator.Replay if replaysOnSpark =>
          operator.timed(OperatorMetrics.ReplayTime)(replay())
        case Operator.Replay => replay()
        case Operator.Raise => raise()
        case Operator.Read =>
          operator.timed(OperatorMetrics.ReadTime)(read(operator.tag, operator.count))
        case Operator.Done =>
          done = true
          operator.close()
      }
    }
    ready
  }

  final override def next(): T = {
    if (!hasNext) throw new NoSuchElementException("The Flashover operator has no more output")
    ready = false
    output()
  }

  private def unexpected(what: String): Unit =
    throw new IllegalStateException(s"A Flashover operator asked for $what, which it never needs")
}

/** Drives an operator that turns batches into batches. */
class BatchIterator(operator: Operator, batches: Iterator[ColumnarBatch])
    extends OperatorIterator[ColumnarBatch](operator) {
  override protected def output(): ColumnarBatch = operator.batch()
  override protected def input(): Unit = operator.giveNext(batches)
}
