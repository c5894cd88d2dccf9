package dev.flashover.shuffle

import java.net.InetAddress

import org.apache.spark.SparkConf
import org.apache.spark.api.plugin.PluginContext
import org.apache.spark.sql.flashover.ShuffleShim

import dev.flashover.Settings
import dev.flashover.bridge.{Devices, Library}

/** Whether executors may read each other's stores over UCX, and starting that. */
private object Ucx {
  private val Obstacles = {
    def all(why: String, settings: String*) = settings.map(_ -> why)
    all(
      "UCX does not encrypt",
      "spark.io.encryption.enabled",
      "spark.network.crypto.enabled",
      "spark.authenticate.enableSaslEncryption",
      "spark.ssl.rpc.enabled") ++
      all(
        "a store does not outlive its executor",
        "spark.shuffle.service.enabled",
        "spark.storage.decommission.enabled") ++
      all("attempts of a map task could not be told apart", "spark.shuffle.useOldFetchProtocol")
  }

  def obstacle(conf: SparkConf): Option[String] = Obstacles.collectFirst {
    case (setting, why) if conf.getBoolean(setting, false) => s"$setting is set, and $why"
  }

  /** Gives what is missing, or the address at which peers find this executor. */
  def serve(executor: PluginContext, secret: Array[Byte]): Either[String, Array[Byte]] = {
    val hasCard =
      Settings(executor.conf).device != Devices.Cpu && Library.probe(Devices.Gpu).isRight
    Library.serveStored(
      if (hasCard) Devices.Gpu else Devices.Cpu,
      InetAddress.getByName(ShuffleShim.host).getHostAddress,
      secret,
      executor.conf.getTimeAsSeconds("spark.network.timeout", "120s").min(Int.MaxValue).toInt
    )
  }
}
