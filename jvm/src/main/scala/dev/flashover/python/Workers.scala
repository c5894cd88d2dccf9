package dev.flashover.python

import java.io.{DataInputStream, DataOutputStream, IOException}
import java.lang.ProcessBuilder.Redirect
import java.nio.charset.StandardCharsets.UTF_8
import java.nio.file.Paths
import java.util.{Timer, TimerTask}
import java.util.concurrent.ConcurrentLinkedDeque

import scala.jdk.CollectionConverters._

import org.apache.spark.sql.flashover.PickledChain

/** A process that runs one of the jar's Python modules; see python/flashover/pipes.py. */
private final class Worker(module: String, executable: String, environment: Map[String, String]) {
  private val MaxItemBytes = 64 << 20
  private val MillisBetweenChecks = 200L

  private val process = {
    val builder = new ProcessBuilder(executable, "-m", module).redirectError(Redirect.INHERIT)
    builder.environment.putAll(environment.asJava)
    builder.start()
  }
  private val out = new DataOutputStream(process.getOutputStream)
  private val in = new DataInputStream(process.getInputStream)

  def isAlive: Boolean = process.isAlive
  def stop(): Unit = process.destroyForcibly()

  def answer(request: Seq[Seq[Array[Byte]]], isOver: => Boolean): Seq[Array[Byte]] = {
    val watchdog = new Timer("flashover-python-watchdog", true)
    val check = new TimerTask { override def run(): Unit = if (isOver) stop() }
    watchdog.schedule(check, MillisBetweenChecks, MillisBetweenChecks)
    try {
      request.foreach(write)
      out.flush()
      Vector.fill(readSize())(readItem())
    } catch {
      case failure: IOException =>
        stop()
        throw new IOException(s"its Python process stopped ($failure)", failure)
    } finally watchdog.cancel()
  }

  private def write(items: Seq[Array[Byte]]): Unit = {
    out.writeInt(items.size)
    for (item <- items) {
      out.writeInt(item.length)
      out.write(item)
    }
  }

  private def readSize(): Int = {
    val size = in.readInt()
    if (size < 0 || size > MaxItemBytes) throw new IOException("Python printed as it started")
    size
  }

  private def readItem(): Array[Byte] = {
    val bytes = new Array[Byte](readSize())
    in.readFully(bytes)
    bytes
  }
}

/** Starting Python takes longer than most requests, so up to `mostIdle` processes are kept. */
private[flashover] final class Workers(module: String, mostIdle: Int) {
  private val idle = new ConcurrentLinkedDeque[(Any, Worker)]

  /** With the interpreter and environment of `chain`. The process is stopped once `isOver`. */
  def ask(chain: PickledChain, request: Seq[Seq[Array[Byte]]])(
      isOver: => Boolean): Seq[Array[Byte]] = {
    val environment = chain.environment(Workers.path)
    val key = (chain.executable, environment, chain.files)
    val worker = idle.asScala
      .find(kept => kept._1 == key && idle.remove(kept) && kept._2.isAlive)
      .fold(new Worker(module, chain.executable, environment))(_._2)
    val answer = worker.answer(request, isOver)
    idle.addFirst(key -> worker)
    keepOnly(mostIdle)
    answer
  }

  private def keepOnly(count: Int): Unit =
    while (idle.size > count) Option(idle.pollLast()).foreach(_._2.stop())
}

private[flashover] object Workers {
  val Lifting = new Workers("flashover_jar.worker", mostIdle = 1)
  val Columnar = new Workers("flashover_jar.columnar", Runtime.getRuntime.availableProcessors)

  private lazy val path =
    s"${Paths.get(getClass.getProtectionDomain.getCodeSource.getLocation.toURI)}/python"

  def encoded(texts: Seq[Any]): Seq[Array[Byte]] = texts.map(_.toString.getBytes(UTF_8))

  /** Where the user's code is to find its files. */
  def places(chain: PickledChain): Seq[Array[Byte]] =
    encoded(Seq(chain.pythonVersion, chain.workingFolder, chain.files) ++ chain.includes)

  def stopIdle(): Unit = Seq(Lifting, Columnar).foreach(_.keepOnly(0))
}
