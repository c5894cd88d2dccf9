package dev.flashover

import java.util.{Collections, Map => JavaMap}

import org.apache.spark.{SparkContext, SPARK_VERSION}
import org.apache.spark.api.plugin.{DriverPlugin, ExecutorPlugin, PluginContext, SparkPlugin}
import org.apache.spark.sql.flashover.Shim

import dev.flashover.audit.Auditor
import dev.flashover.bridge.{Devices, Library}
import dev.flashover.exec.ShuffleStore

/** The class that `spark.plugins` names. */
final class SQLPlugin extends SparkPlugin {
  override def driverPlugin(): DriverPlugin = new OnDriver
  override def executorPlugin(): ExecutorPlugin = new OnExecutor
}

private object SQLPlugin {

  /** Why Flashover cannot run in this JVM. Ask before touching a class that builds on Spark SQL. */
  lazy val obstacle: Option[String] =
    if (SPARK_VERSION.startsWith(Shim.Line + ".")) Library.problem
    else Some(s"this jar is for Spark ${Shim.Line}, and this is Spark $SPARK_VERSION")
}

private final class OnDriver extends DriverPlugin {
  private val ExtensionsKey = "spark.sql.extensions"
  private val Extension = "dev.flashover.plan.Extension"

  override def init(spark: SparkContext, context: PluginContext): JavaMap[String, String] = {
    SQLPlugin.obstacle match {
      case Some(why) => Log.warn(s"Flashover stands aside, so Spark runs everything: $why")
      case None =>
        val settings = Settings(context.conf)
        settings.validate()
        settings.warnOfIgnored()
        val others = context.conf.get(ExtensionsKey, "").split(",").map(_.trim).filter(_.nonEmpty)
        context.conf.set(ExtensionsKey, (others :+ Extension).distinct.mkString(","))
        ConnectExplain.noteRuns(spark)
        Auditor.listen(spark)
    }
    Collections.emptyMap()
  }
}

private final class OnExecutor extends ExecutorPlugin {
  override def init(context: PluginContext, fromDriver: JavaMap[String, String]): Unit =
    if (SQLPlugin.obstacle.isEmpty) {
      val settings = Settings(context.conf)
      val all = settings.forLibrary ++ ExecutorResources.forLibrary(context, settings)
      all.foreach { case (name, value) => Library.configure(name, value) }
      Devices.forget()
      if (settings.enabled && !settings.explainOnly) {
        warmUp(settings.device, Shim.executorCores(context.conf))
      }
    }

  override def shutdown(): Unit =
    if (SQLPlugin.obstacle.isEmpty) {
      ShuffleStore.clear()
      Log.info(s"Flashover's peak memory: ${Library.trim()}")
    }

  /** Opening a card takes about as long as Spark's own start, so the two overlap. */
  private def warmUp(setting: String, tasks: Int): Unit = {
    val work: Runnable = () =>
      try Devices.usable(setting).foreach(Library.warmUp(_, tasks))
      catch { case missing: IllegalStateException => Log.warnOnce(missing.getMessage) }
    val thread = new Thread(work, "flashover-warm-up")
    thread.setDaemon(true)
    thread.start()
  }
}
