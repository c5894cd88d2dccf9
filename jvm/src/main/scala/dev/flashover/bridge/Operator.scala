package dev.flashover.bridge

import org.apache.spark.sql.vectorized.{ColumnarBatch, ColumnVector}
import org.apache.spark.unsafe.Platform

import dev.flashover.Log

/**
 * Stands for the batch that `producer` has just put out, which stays inside the C library. It must
 * be given to the next operator before `producer` steps again.
 */
final class NativeBatch(val producer: Operator, rows: Int)
    extends ColumnarBatch(Array.empty[ColumnVector], rows)

/** What the driver hands to a task so that it can open an operator. */
final case class OperatorContext(device: String, metrics: OperatorMetrics) {
  def open(description: String): Operator = NativeTask.current(device).open(description, metrics)

  def without(uncounted: Int*): OperatorContext = copy(metrics = metrics.without(uncounted: _*))
}

/**
 * An open `fo_operator`; see docs/operators.md. Bytes are copied in both directions, so nothing in
 * the JVM points at C's memory.
 */
final class Operator private[bridge] (
    task: NativeTask,
    private var handle: Long,
    metrics: OperatorMetrics
) {
  import Operator._

  private val native = Library.native
  private val outcome = new Array[Long](FirstMetric + OperatorMetrics.Count)
  private val reported = new Array[Long](OperatorMetrics.Count)

  /** Works until the next event, and returns it. */
  def step(): Int = {
    task.throwIfKilled()
    val warning = whileOpen {
      outcome(Size) = 0
      native.step(handle, outcome)
    }
    if (warning != null) Log.warnOnce(s"Flashover: ${Native.decode(warning)}")
    for (metric <- reported.indices if total(metric) != reported(metric)) {
      metrics.add(metric, total(metric) - reported(metric))
      reported(metric) = total(metric)
    }
    outcome(Event).toInt
  }

  /** Adds the time of what the JVM does for the operator to one of [[OperatorMetrics]]. */
  def timed(metric: Int)(work: => Unit): Unit = {
    val began = System.nanoTime()
    work
    metrics.add(metric, System.nanoTime() - began)
  }

  def count: Long = outcome(Count)
  def tag: Long = outcome(Tag)

  /** Of the last step's bytes. */
  def size: Int = Math.toIntExact(outcome(Size))

  /** The running total of one of [[OperatorMetrics]]. */
  def total(metric: Int): Long = outcome(FirstMetric + metric)

  /** Why a segment has deferred rows since the last call, and how many for each reason. */
  def takeReasons(): Seq[(String, Long)] = {
    val Line = "([0-9]{1,10}) (.*)".r
    val text = Native.decode(whileOpen(native.takeReasons(handle)))
    text.split('\n').toSeq.collect { case Line(rows, reason) => reason -> rows.toLong }
  }

  def batch(): NativeBatch = new NativeBatch(this, Math.toIntExact(count))

  /** The last step's bytes: at the start of `spare` if they fit, else in an array of their size. */
  def bytes(spare: Array[Byte] = Array.emptyByteArray): Array[Byte] = {
    val copy = if (size <= spare.length) spare else new Array[Byte](size)
    copyBytes(copy, start = 0)
    copy
  }

  def copyBytes(target: Array[Byte], start: Int): Unit =
    whileOpen(
      Platform.copyMemory(null, outcome(Address), target, offset(target, start, size), size))

  def giveBatch(batch: ColumnarBatch): Unit = batch match {
    case ours: NativeBatch if ours.producer.belongsTo(task) =>
      whileOpen(ours.producer.whileOpen(native.giveBatch(handle, ours.producer.handle)))
    case _ => throw new IllegalStateException("Flashover was given a batch that is not its own")
  }

  /** Gives `length` of `bytes`, which hold `count` rows. */
  def giveBytes(bytes: Array[Byte], length: Int, count: Long, start: Int = 0): Unit = whileOpen {
    val from = offset(bytes, start, length)
    Platform.copyMemory(bytes, from, null, native.giveBytes(handle, length, count), length)
  }

  def giveEnd(): Unit = whileOpen(native.giveEnd(handle))

  /** Gives the next of `batches`, or the end. */
  def giveNext(batches: Iterator[ColumnarBatch]): Unit =
    if (batches.hasNext) giveBatch(batches.next()) else giveEnd()

  /** May be called more than once, and need not be called: the task closes what is left. */
  def close(): Unit = task.synchronized {
    if (handle != 0) native.close(handle)
    handle = 0
    task.forget(this)
  }

  private def belongsTo(other: NativeTask): Boolean = task eq other

  private def whileOpen[T](call: => T): T = task.synchronized {
    if (handle == 0) throw new IllegalStateException("The Flashover operator is closed")
    call
  }
}

object Operator {
  // The values of fo_event.
  final val Done = 0
  final val Output = 1
  final val Input = 2
  final val Replay = 3
  final val Raise = 4
  final val Read = 5

  // Positions in the array that Native.step fills.
  private final val Event = 0
  private final val Count = 1
  private final val Tag = 2
  private final val Address = 3
  private final val Size = 4
  private final val FirstMetric = 5

  /** Platform.copyMemory checks nothing itself. */
  private def offset(bytes: Array[Byte], start: Int, length: Int): Long = {
    require(start >= 0 && length >= 0 && length <= bytes.length - start)
    Platform.BYTE_ARRAY_OFFSET.toLong + start
  }
}
