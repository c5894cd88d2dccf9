package dev.flashover.python

import java.io.{DataInputStream, DataOutputStream, IOException}
import java.lang.ProcessBuilder.Redirect
import java.nio.charset.StandardCharsets.UTF_8
import java.nio.file.Paths
import java.util.{Timer, TimerTask}
import java.util.concurrent.atomic.AtomicReference

import scala.jdk.CollectionConverters._

import org.apache.spark.sql.flashover.PickledChain

/** A process that runs `python/flashover/worker.py`. It ends when its input does. */
private final class Worker(val executable: String, val environment: Map[String, String]) {
  import Worker._

  private val process = {
    val builder = new ProcessBuilder(executable, "-m", Module).redirectError(Redirect.INHERIT)
    builder.environment.putAll(environment.asJava)
    builder.start()
  }
  private val out = new DataOutputStream(process.getOutputStream)
  private val in = new DataInputStream(process.getInputStream)

  private def isAlive: Boolean = process.isAlive
  private def stop(): Unit = process.destroyForcibly()

  private def answer(request: Seq[Seq[Array[Byte]]]): Seq[String] = {
    val watchdog = new Timer("flashover-python-watchdog", true)
    watchdog.schedule(new TimerTask { override def run(): Unit = stop() }, MaxMillis)
    try {
      request.foreach(write)
      out.flush()
      Vector.fill(readSize())(readText())
    } catch {
      case failure: IOException =>
        stop()
        throw failure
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
    if (size < 0 || size > MaxTextBytes) throw new IOException("Python printed as it started")
    size
  }

  private def readText(): String = {
    val bytes = new Array[Byte](readSize())
    in.readFully(bytes)
    new String(bytes, UTF_8)
  }
}

private[flashover] object Worker {
  private val Module = "flashover_lifter.worker"
  private val MaxMillis = 30000L
  private val MaxTextBytes = 64 << 20

  private lazy val path =
    s"${Paths.get(getClass.getProtectionDomain.getCodeSource.getLocation.toURI)}/python"

  /** Starting Python takes longer than lifting, so one is kept. */
  private val idle = new AtomicReference[Worker]

  def ask(chain: PickledChain, words: Seq[String]): Seq[String] = {
    def encoded(texts: Seq[Any]) = texts.map(_.toString.getBytes(UTF_8))
    val places = Seq(chain.pythonVersion, chain.workingFolder, chain.files) ++ chain.includes
    val request =
      Seq(words, places, chain.broadcastIds).map(encoded) :+ chain.broadcasts :+ chain.commands
    val worker = take(chain.executable, chain.environment(path))
    val answer = worker.answer(request)
    keep(worker)
    answer
  }

  def stopIdle(): Unit = keep(null)

  private def keep(worker: Worker): Unit = Option(idle.getAndSet(worker)).foreach(_.stop())

  private def take(executable: String, environment: Map[String, String]): Worker =
    Option(idle.getAndSet(null)) match {
      case Some(kept)
          if kept.isAlive && kept.executable == executable && kept.environment == environment =>
        kept
      case other =>
        other.foreach(_.stop())
        new Worker(executable, environment)
    }
}
