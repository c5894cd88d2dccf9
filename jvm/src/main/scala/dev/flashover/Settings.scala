package dev.flashover

import java.nio.file.Paths
import java.util.Locale

import org.apache.spark.SparkConf
import org.apache.spark.network.util.JavaUtils
import org.apache.spark.sql.internal.SQLConf

import dev.flashover.bridge.Devices

/**
 * The plugin's settings at one moment; docs/configuration.md explains them. A bad value is an
 * IllegalArgumentException when it is read.
 */
final class Settings private (all: Iterable[(String, String)]) {
  import Settings._

  private val ours = all.filter(_._1.startsWith(Prefix)).toMap
  private val nvidias = all.filter(entry => lower(entry._1).startsWith(NvidiaPrefix)).toSeq.sorted

  def enabled: Boolean = own("enabled").orElse(alias("enabled")).forall(_.boolean)

  def device: String =
    own("device").fold(Devices.Auto)(_.oneOf(Devices.Auto, Devices.Gpu, Devices.Cpu))

  def minInputBytes: Long = own("minInputBytes").fold(DefaultMinInputBytes)(_.bytes)

  def hostMemory: Option[Long] = own("hostMemory").map(_.poolBytes)

  /** None leaves it to the device. */
  def shuffleMemory: Option[Long] = own("shuffleMemory").map(_.bytes)

  def ucx: Boolean = own("ucx").exists(_.boolean)

  def explain: String = own("explain")
    .map(_.oneOf(ExplainNone, ExplainFallback, ExplainAll))
    .orElse(alias("explain").map(_.oneOf(ExplainNone, "NOT_ON_GPU", ExplainAll)))
    .fold(if (explainOnly) ExplainAll else ExplainNone)(_.replace("NOT_ON_GPU", ExplainFallback))

  def explainOnly: Boolean = own("explainOnly")
    .map(_.boolean)
    .getOrElse(alias("mode").exists(_.oneOf("executeOnGPU", "explainOnly") == "explainOnly"))

  def requireNative: Boolean = own("requireNative").exists(_.boolean)

  /** The operators and UDFs that `requireNative` lets Spark run. */
  def allowFallback: Set[String] =
    own("allowFallback").toSet[Value].flatMap(_.text.split(",").map(_.trim)) - ""

  /** The settings of `fo_configure`, where an empty value stands for the default. */
  def forLibrary: Seq[(String, String)] = Seq(
    "cacheDir" -> own("cacheDir").fold(defaultCacheDir)(_.text),
    "gpuMemory" -> own("gpuMemory").fold("")(_.poolBytes.toString),
    "compiler" -> ownOrEnvironment("compiler", "FLASHOVER_COMPILER"),
    "nvrtc" -> ownOrEnvironment("nvrtc", "FLASHOVER_NVRTC"),
    "libucp" -> own("libucp").fold("")(_.text),
    "concurrentGpuTasks" ->
      own("concurrentGpuTasks").orElse(alias("concurrentGpuTasks")).fold("")(_.count.toString)
  )

  /** Fails on a bad value of any setting that a query reads. */
  def validate(): Unit =
    Seq(enabled, device, minInputBytes, shuffleMemory, explain, explainOnly, requireNative)

  /** And on those that executors read, whose failure Spark would report less plainly. */
  def validateAtStart(): Unit = Seq(validate(), hostMemory, forLibrary)

  /** Names the settings that look as if they were meant for us, but have no effect. */
  def warnOfIgnored(): Unit = {
    val ignored = nvidias.map(_._1).filterNot(key => Aliases.exists(isAlias(key, _)))
    Log.listOnce("Flashover ignores these NVIDIA settings", ignored)
    Log.listOnce("Flashover has no such settings", (ours.keySet -- Names.map(Prefix + _)).toSeq)
  }

  /** Names those that a session has changed, though executors read them only as they start. */
  def warnOfLate(atStart: SparkConf): Unit = Log.listOnce(
    "These settings have no effect once Spark has started",
    StartUpNames.map(Prefix + _).filter(key => ours.get(key).exists(_ != atStart.get(key, null)))
  )

  private def own(name: String): Option[Value] =
    ours.get(Prefix + name).map(new Value(Prefix + name, _))

  private def alias(name: String): Option[Value] =
    nvidias.collectFirst { case (key, text) if isAlias(key, name) => new Value(key, text) }

  private def ownOrEnvironment(name: String, variable: String): String =
    own(name).map(_.text).orElse(sys.env.get(variable)).getOrElse("")
}

object Settings {
  final val ExplainNone = "NONE"
  final val ExplainFallback = "FALLBACK"
  final val ExplainAll = "ALL"
  final val DefaultMinInputBytes = 32L << 20

  private val SmallestPool = 64L << 20
  private val Prefix = "spark.flashover."
  private val NvidiaPrefix = "spark.rapids."
  private val Aliases = Seq("enabled", "explain", "mode", "concurrentGpuTasks")
  private val StartUpNames =
    Seq(
      "concurrentGpuTasks",
      "gpuMemory",
      "hostMemory",
      "cacheDir",
      "compiler",
      "nvrtc",
      "ucx",
      "libucp")
  private val Names = Seq(
    "enabled",
    "device",
    "minInputBytes",
    "shuffleMemory",
    "explain",
    "explainOnly",
    "requireNative",
    "allowFallback",
    "rewrites"
  ) ++ StartUpNames

  def apply(conf: SQLConf): Settings = new Settings(conf.getAllConfs)
  def apply(conf: SparkConf): Settings = new Settings(conf.getAll.toSeq)

  /** The folder of rewrites. Planning asks for each UDF, so this reads no other setting. */
  def rewrites(conf: SQLConf): Option[String] =
    Some(conf.getConfString(s"${Prefix}rewrites", "").trim).filter(_.nonEmpty)

  private def lower(text: String): String = text.toLowerCase(Locale.ROOT)

  private def isAlias(key: String, name: String): Boolean =
    key.equalsIgnoreCase(s"${NvidiaPrefix}sql.$name")

  private def defaultCacheDir: String = {
    def variable(name: String) = sys.env.get(name).filter(_.startsWith("/"))
    val home = variable("HOME").getOrElse(System.getProperty("user.home"))
    Paths.get(variable("XDG_CACHE_HOME").getOrElse(s"$home/.cache"), "flashover/kernels").toString
  }

  private final class Value(key: String, val text: String) {
    def oneOf(choices: String*): String = choices
      .find(_.equalsIgnoreCase(text.trim))
      .getOrElse(refuse(s"${choices.init.mkString(", ")} or ${choices.last}"))

    def boolean: Boolean = oneOf("true", "false").toBoolean

    def count: Int =
      if (text.trim.matches("[1-9][0-9]{0,3}")) text.trim.toInt
      else refuse("a whole number from 1 to 9999")

    def bytes: Long =
      try JavaUtils.byteStringAsBytes(text)
      catch { case _: IllegalArgumentException => refuse("a size, such as 0, 4096 or 32m") }

    def poolBytes: Long =
      if (bytes >= SmallestPool) bytes else refuse("a size of 64m or more, such as 2g")

    private def refuse(expected: String): Nothing =
      throw new IllegalArgumentException(s"$key must be $expected, but it is '$text'")
  }
}
