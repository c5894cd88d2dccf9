package dev.flashover.bridge

import java.util.concurrent.ConcurrentHashMap

import dev.flashover.Log

/** What a card does in a nanosecond. */
final case class Speeds(busBytes: Double, doubles: Double)

/** Turns the `device` setting into the device that this process uses. */
object Devices {
  final val Auto = "auto"
  final val Gpu = "gpu"
  final val Cpu = "cpu"

  private val problems = new ConcurrentHashMap[String, Option[String]]

  /** What a device lacks. The first call opens it, and others wait for that. */
  private def problem(device: String): Option[String] =
    problems.computeIfAbsent(
      device,
      _ => {
        val found = Library.probe(device)
        found.foreach(report => Log.info(s"Flashover found a $device: $report"))
        found.left.toOption
      }
    )

  /** After a fatal error, CUDA refuses all further work in this process. */
  private def lossOfCard: Option[String] = Library.probe(Gpu).left.toOption

  /** Probes again from now on, as the settings of a new Spark context may find more. */
  def forget(): Unit = problems.clear()

  /** The device for a setting, or None if nothing can compile kernels here. */
  def usable(setting: String): Option[String] = {
    val noGpu = if (setting == Cpu) None else problem(Gpu).orElse(lossOfCard)
    if (setting != Cpu && noGpu.isEmpty) Some(Gpu)
    else if (setting == Gpu) {
      throw new IllegalArgumentException(
        s"spark.flashover.device is gpu, but there is no usable GPU: ${noGpu.mkString}"
      )
    } else {
      val noCpu = problem(Cpu)
      if (noCpu.nonEmpty) {
        val lacks = (noGpu ++ noCpu).mkString("; and ")
        Log.warnOnce(s"Flashover cannot compile here, so Spark does the work: $lacks")
      } else noGpu.foreach(why => Log.warnOnce(s"Flashover runs on the CPU: $why"))
      if (noCpu.isEmpty) Some(Cpu) else None
    }
  }

  /** The devices among which pricing may choose. */
  def candidates(setting: String): Seq[String] = usable(setting).toSeq.flatMap {
    case Gpu if setting == Auto && problem(Cpu).isEmpty => Seq(Gpu, Cpu)
    case only => Seq(only)
  }

  /** Measured once. A card that is too full even for that is priced out, until it has room. */
  def cardSpeeds: Speeds =
    try measured
    catch { case _: NativeException => Speeds(1e-6, 1e-6) }

  private lazy val measured = Library.measure(Gpu)

  /** Without a compiler the CPU still runs tasks: it has Spark answer every row. */
  def forTask(setting: String): String = usable(setting).getOrElse(Cpu)
}
