package dev.flashover.bridge

import java.io.IOException
import java.util.concurrent.{ConcurrentHashMap, ThreadLocalRandom}

import org.apache.spark.TaskContext

import dev.flashover.bridge.Native.{decode, encode}

/** What the C library does for the whole process. It loads on first use. */
object Library {

  /** Planning asks about an operator several times, and a check may build automata. */
  private val refusals = new ConcurrentHashMap[String, Option[String]]
  private val MaxRemembered = 500
  private val MaxRememberedLength = 1 << 15

  private lazy val loaded: Either[String, Native] =
    try Right(Native.load())
    catch {
      case cause @ (_: IOException | _: LinkageError) =>
        Left(s"its library did not load (${cause.getMessage})")
    }

  private[bridge] def native: Native =
    loaded.fold(why => throw new IllegalStateException(s"Flashover cannot run: $why"), identity)

  /** Why the library cannot be used, if it cannot. */
  def problem: Option[String] = loaded.left.toOption

  def configure(name: String, value: String): Unit = native.configure(encode(name), encode(value))

  /** Opens a device, and gives what is missing or what was found. */
  def probe(device: String): Either[String, String] =
    try Right(decode(native.probe(encode(device))))
    catch { case failure: NativeException => Left(failure.getMessage) }

  def warmUp(device: String, tasks: Int): Unit = native.warmUp(encode(device), tasks)

  def measure(device: String): Speeds = {
    val figures = decode(native.measure(encode(device))).split(' ').map(_.toDouble)
    Speeds(figures(0), figures(1))
  }

  def dropStored(number: Long): Unit = native.dropStored(number)

  /** Gives what is missing, or the address at which peers find the store. */
  def serveStored(
      device: String,
      host: String,
      secret: Array[Byte],
      timeoutSeconds: Int): Either[String, Array[Byte]] =
    try Right(native.serveStored(encode(device), encode(host), secret, timeoutSeconds))
    catch { case failure: NativeException => Left(failure.getMessage) }

  def closeStore(): Unit = native.closeStore()

  def withdrawBatches(owner: Long): Unit = native.withdrawBatches(owner)

  def exportBatch(ticket: Array[Byte], address: Long): Unit = native.exportBatch(ticket, address)

  def releaseArray(address: Long): Unit = native.releaseArray(address)

  def offerArray(address: Long, bits: Int, rows: Long, owner: Long): Array[Byte] =
    native.offerArray(address, bits, rows, owner)

  /** An owner of shared batches, which are withdrawn with the calling task. */
  def ownerUntilTaskEnds(): Long = {
    val owner = ThreadLocalRandom.current.nextLong()
    TaskContext.get().addTaskCompletionListener[Unit](_ => withdrawBatches(owner))
    owner
  }

  /** Frees idle memory, and reports each device's peak. */
  def trim(): String = decode(native.trim())

  /** Why an operator of this description cannot run, if it cannot. */
  def refusal(description: String): Option[String] =
    if (description.length > MaxRememberedLength) check(description)
    else {
      if (refusals.size > MaxRemembered) refusals.clear()
      refusals.computeIfAbsent(description, check)
    }

  def show(description: String): String = decode(native.show(encode(description)))

  def prepare(device: String, description: String): Unit =
    native.prepare(encode(device), encode(description))

  /** The IR instructions that a device has yet to compile for a segment. */
  def uncompiledSize(device: String, description: String): Int =
    native.uncompiledSize(encode(device), encode(description))

  private def check(description: String): Option[String] =
    try {
      native.check(encode(description))
      None
    } catch { case refused: NativeException => Some(refused.getMessage) }
}
