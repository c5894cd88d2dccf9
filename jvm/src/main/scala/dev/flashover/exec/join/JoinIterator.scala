package dev.flashover.exec.join

import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{BatchIterator, Operator}
import dev.flashover.exec.HeldError

/** Drives a join. `judge` turns batches of pairs into the condition's values, row for row. */
private final class JoinIterator(
    operator: Operator,
    probe: Iterator[ColumnarBatch],
    build: Iterator[ColumnarBatch],
    judge: Iterator[ColumnarBatch] => Iterator[ColumnarBatch]
) extends BatchIterator(operator, probe) {
  private val WantsBuild = 0

  private var verdicts: Iterator[ColumnarBatch] = Iterator.empty
  private var held = new HeldError

  override protected def replaysOnSpark: Boolean = false

  override protected def input(): Unit =
    if (operator.tag == WantsBuild) operator.giveNext(build) else super.input()

  /** The operator may go on after a failure. If it comes to raise one, that is the latest. */
  override protected def replay(): Unit = {
    if (operator.count > 0) {
      require(!verdicts.hasNext) // which also closes the operators that gave them
      verdicts = judge(Iterator.single(operator.batch()))
    }
    val failure = new HeldError
    failure.attempt(verdicts.next()) match {
      case Some(batch) => operator.giveBatch(batch)
      case None =>
        held = failure
        verdicts = Iterator.empty
        operator.giveBytes(Array.emptyByteArray, length = 0, count = 0)
    }
  }

  override protected def raise(): Unit = {
    held.raise()
    super.raise()
  }
}
