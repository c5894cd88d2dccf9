package dev.flashover.rewrite

import java.nio.charset.StandardCharsets.UTF_8
import java.util.concurrent.Semaphore

import org.apache.spark.TaskContext
import org.apache.spark.sql.flashover.{FrameShim, PickledChain}
import org.apache.spark.sql.types.StructType

import dev.flashover.describe.Unsupported
import dev.flashover.python.Workers

/** Has a Python process, with the original's interpreter and files, run a columnar function. */
private final class PythonColumns(rewrite: Rewrite, chain: PickledChain) extends ColumnarHost {
  private val schemas = Seq(rewrite.arguments, new StructType().add("result", rewrite.result))
    .map(FrameShim.arrowSchema(_, "UTC"))

  override def answer(ticket: Array[Byte], rows: Long, isOnCard: Boolean): Array[Byte] = {
    val task = TaskContext.get()
    val request = Seq(rewrite.source.getBytes(UTF_8) +: schemas :+ ticket, Workers.places(chain))
    if (isOnCard) PythonColumns.onCard.acquire()
    try {
      val answer = Workers.Columnar.ask(chain, request)(task.isInterrupted())
      if (answer.head.nonEmpty) throw new Unsupported(new String(answer.head, UTF_8))
      Array.concat(answer.tail: _*)
    } finally if (isOnCard) PythonColumns.onCard.release()
  }
}

private object PythonColumns {

  /** Each process takes a context, of some hundred megabytes, on the card. */
  private val onCard = new Semaphore(2)
}
