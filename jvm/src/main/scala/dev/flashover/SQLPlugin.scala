package dev.flashover

import java.util.{Collections, Map => JavaMap}

import scala.util.control.NonFatal

import org.apache.spark.SparkContext
import org.apache.spark.api.plugin.{DriverPlugin, ExecutorPlugin, PluginContext, SparkPlugin}
import org.apache.spark.sql.flashover.Shim

import dev.flashover.audit.Auditor
import dev.flashover.bridge.{Devices, Library}
import dev.flashover.python.Workers
import dev.flashover.shuffle.{Directory, Request, Store}

/** The class that `spark.plugins` names. */
final class SQLPlugin extends SparkPlugin {
  override def driverPlugin(): DriverPlugin =
    if (SQLPlugin.obstacle.isEmpty) new OnDriver else new Aside
  override def executorPlugin(): ExecutorPlugin =
    if (SQLPlugin.obstacle.isEmpty) new OnExecutor else null
}

private object SQLPlugin {
  final val UsesUcx = "ucx"

  /** Why Flashover cannot run in this JVM. Ask before touching a class that builds on Spark SQL. */
  lazy val obstacle: Option[String] = {
    val misfit = Fit.misfit()
    if (misfit.isEmpty) Library.problem else Some(misfit)
  }
}

private final class Aside extends DriverPlugin {
  override def init(spark: SparkContext, context: PluginContext): JavaMap[String, String] = {
    Log.warn(s"Flashover stands aside, so Spark runs everything: ${SQLPlugin.obstacle.get}")
    Collections.emptyMap()
  }
}

private final class OnDriver extends DriverPlugin {
  private val ExtensionsKey = "spark.sql.extensions"
  private val Extension = "dev.flashover.plan.Extension"

  override def init(spark: SparkContext, context: PluginContext): JavaMap[String, String] = {
    val settings = Settings(context.conf)
    settings.validateAtStart()
    settings.warnOfIgnored()
    val others = context.conf.get(ExtensionsKey, "").split(",").map(_.trim).filter(_.nonEmpty)
    context.conf.set(ExtensionsKey, (others :+ Extension).distinct.mkString(","))
    ConnectExplain.noteRuns(spark)
    Auditor.listen(spark)
    Collections.singletonMap(
      SQLPlugin.UsesUcx,
      Directory.open(context.conf, spark.isLocal).toString)
  }

  override def shutdown(): Unit = Workers.stopIdle()

  override def receive(message: AnyRef): AnyRef =
    Request.toBytes(Directory.current.answer(Request.fromBytes[Request[_]](message)))
}

private final class OnExecutor extends ExecutorPlugin {
  override def init(context: PluginContext, fromDriver: JavaMap[String, String]): Unit = {
    val settings = Settings(context.conf)
    val all = settings.forLibrary ++ ExecutorResources.forLibrary(context, settings)
    PackedCompilers.fillIn(all.toMap, context.conf).foreach { case (name, value) =>
      Library.configure(name, value)
    }
    Devices.forget()
    Store.current = new Store(context, fromDriver.get(SQLPlugin.UsesUcx) == "true")
    if (settings.enabled && !settings.explainOnly) inBackground {
      Store.current.isReachable
      val device = Devices.usable(settings.device)
      device.foreach(Library.warmUp(_, Shim.executorCores(context.conf)))
      if (device.contains(Devices.Gpu) && settings.device == Devices.Auto) Devices.cardSpeeds
    }
  }

  override def shutdown(): Unit = {
    Workers.stopIdle()
    Library.closeStore()
    Log.info(s"Flashover's peak memory: ${Library.trim()}")
  }

  /** Opening a card takes about as long as Spark's own start, so the two overlap. */
  private def inBackground(warmUp: => Unit): Unit = {
    val work: Runnable = () =>
      try warmUp
      catch {
        case NonFatal(failure) => Log.warnOnce(Option(failure.getMessage).getOrElse(s"$failure"))
      }
    val thread = new Thread(work, "flashover-warm-up")
    thread.setDaemon(true)
    thread.start()
  }
}
