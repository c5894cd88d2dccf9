package dev.flashover.shuffle

import java.security.SecureRandom

import scala.collection.mutable

import org.apache.spark.SparkConf
import org.apache.spark.sql.execution.SQLExecution
import org.apache.spark.sql.flashover.ShuffleShim

import dev.flashover.{Log, Settings}

/**
 * On the driver, knows which map outputs are in which executor's store, and when to let go of them.
 *
 * A DataFrame that is run again reuses its shuffles, so they outlive their query. Waiting for the
 * garbage collector to say that none will be would fill the stores.
 */
private[flashover] final class Directory private (isLocal: Boolean, startsWithUcx: Boolean) {
  import Directory._
  import Request._

  private final class Shuffle {
    val outputs = mutable.Map.empty[Long, Output]
    var queries = Set.empty[Long]

    def bytes: Long = outputs.valuesIterator.map(_.bytes.max(LeastCharge)).sum

    def isIdle: Boolean = {
      queries = queries.filter(SQLExecution.getQueryExecution(_) != null)
      queries.isEmpty
    }
  }

  private val secret = new Array[Byte](SecretBytes)
  private val addresses = mutable.Map.empty[String, Array[Byte]]
  private val shuffles = mutable.LinkedHashMap.empty[Int, Shuffle]
  private val unwanted = mutable.Map.empty[String, List[Long]].withDefaultValue(Nil)

  /** Dropped outputs whose files are still there, which a reader must not take for the whole. */
  private val halves = mutable.Map.empty[(Int, Long), Output]
  private var usesUcx = startsWithUcx

  if (usesUcx) new SecureRandom().nextBytes(secret)

  val hasStores: Boolean = isLocal || startsWithUcx

  def answer(request: Request[_]): Any = synchronized {
    request match {
      case Secret => secret
      case Join(executor, address) => addresses(executor) = address
      case AddressOf(executor) => addresses.get(executor)
      case StopUsingUcx(why) => stopUsingUcx(why)
      case StartMap(executor) => (isLocal || usesUcx, unwanted.remove(executor).getOrElse(Nil))
      case Add(id, map, query, output) =>
        val shuffle = shuffles.getOrElseUpdate(id, new Shuffle)
        shuffle.queries ++= query
        shuffle.outputs.put(map, output).foreach(discard)
      case Find(id, maps, query) =>
        val shuffle = shuffles.getOrElse(id, new Shuffle)
        shuffle.queries ++= query
        maps
          .flatMap(map => shuffle.outputs.get(map).orElse(halves.get((id, map))).map(map -> _))
          .toMap
    }
  }

  /** Keeps the newest of the shuffles whose queries have ended, as far as they are small. */
  def makeRoom(): Unit = synchronized {
    halves --= halves.keys.filterNot(key => ShuffleShim.isRegistered(key._1)).toVector
    var kept = 0L
    for ((id, shuffle) <- shuffles.toVector.reverse if shuffle.isIdle) {
      if (kept + shuffle.bytes <= MostIdleBytes) kept += shuffle.bytes else drop(id)
    }
  }

  /** Spark runs the map tasks again if a job still needs them. */
  private def drop(id: Int): Unit = {
    ShuffleShim.forgetOutputs(id)
    for (shuffle <- shuffles.remove(id); (map, output) <- shuffle.outputs) {
      discard(output)
      if (output.hasFiles) halves((id, map)) = output.copy(number = 0)
    }
  }

  private def discard(output: Output): Unit = unwanted(output.executor) ::= output.number

  private def stopUsingUcx(why: String): Unit = if (usesUcx) {
    usesUcx = false
    warnOfFallback(why)
    shuffles.keys.toVector.foreach(drop)
  }
}

private[flashover] object Directory {
  private val SecretBytes = 32
  private val MostIdleBytes = 256L << 20
  private val LeastCharge = 64L << 10

  /** Of the latest Spark context in this process. */
  @volatile var current: Directory = new Directory(isLocal = false, startsWithUcx = false)

  /** Gives whether executors should start UCX. */
  def open(conf: SparkConf, isLocal: Boolean): Boolean = {
    val wanted = Settings(conf).ucx && !isLocal
    val obstacle = if (wanted) Ucx.obstacle(conf) else None
    obstacle.foreach(warnOfFallback)
    current = new Directory(isLocal, wanted && obstacle.isEmpty)
    current.usesUcx
  }

  private def warnOfFallback(why: String): Unit =
    Log.warn(s"Flashover uses Spark's shuffle instead of UCX: $why")
}
