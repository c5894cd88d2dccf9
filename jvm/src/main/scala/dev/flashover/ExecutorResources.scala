package dev.flashover

import java.lang.management.ManagementFactory

import scala.annotation.nowarn

import com.sun.management.OperatingSystemMXBean

import org.apache.spark.SparkConf
import org.apache.spark.api.plugin.PluginContext
import org.apache.spark.sql.flashover.Shim

/** What Spark and the machine give this executor, as settings of `fo_configure`. */
private object ExecutorResources {
  private val LeastHostMemory = 256L << 20

  def forLibrary(context: PluginContext, settings: Settings): Seq[(String, String)] = {
    val conf = context.conf
    val assignedGpu = Option(context.resources.get("gpu")).flatMap(_.addresses.headOption)
    Seq(
      "gpuIndex" -> assignedGpu.getOrElse(""),
      "executor" -> context.executorID.filter(_.isDigit),
      "taskSlots" -> Shim.executorCores(conf).toString,
      "hostMemory" -> settings.hostMemory.getOrElse(hostMemory(conf)).toString,
      "spillDirs" -> spillFolders(conf).mkString("\n")
    )
  }

  /** Our spill files are not encrypted. */
  private def spillFolders(conf: SparkConf): Seq[String] =
    if (conf.getBoolean("spark.io.encryption.enabled", false)) Nil else Shim.localFolders(conf)

  /** Half of what the heap leaves. The JVM knows a container's limit, but not that of YARN. */
  @nowarn("cat=deprecation") // the newer name is not in Java 8
  private def hostMemory(conf: SparkConf): Long = {
    val heap = Runtime.getRuntime.maxMemory
    val machine =
      ManagementFactory.getPlatformMXBean(classOf[OperatingSystemMXBean]).getTotalPhysicalMemorySize
    val room =
      if (conf.get("spark.master", "") != "yarn") (machine - heap).max(machine / 8)
      else conf.getSizeAsMb("spark.executor.memoryOverhead", s"${heap / 10}b") << 20
    (room / 2).max(LeastHostMemory)
  }
}
