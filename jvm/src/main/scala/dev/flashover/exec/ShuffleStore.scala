package dev.flashover.exec

import scala.collection.mutable

import org.apache.spark.TaskContext
import org.apache.spark.sql.execution.SQLExecution
import org.apache.spark.sql.flashover.ShuffleShim

import dev.flashover.bridge.Library

/**
 * In local mode, knows which map outputs are in the C library's store, and lets go of them.
 *
 * A DataFrame that is run again reuses its shuffles, so they outlive their query. Waiting for the
 * garbage collector to say that none will be would fill the store.
 */
private[flashover] object ShuffleStore {
  final case class Output(number: Long, bytes: Long, hasFiles: Boolean)

  private val MostIdleBytes = 256L << 20
  private val LeastCharge = 64L << 10

  private final class Shuffle {
    val outputs = mutable.Map.empty[Long, Output]
    val queries = mutable.Set.empty[Long]

    def bytes: Long = outputs.valuesIterator.map(_.bytes.max(LeastCharge)).sum
    def isIdle: Boolean = queries.filterInPlace(SQLExecution.getQueryExecution(_) != null).isEmpty
    def drop(): Unit = outputs.values.foreach(output => Library.dropStored(output.number))
  }

  private val shuffles = mutable.LinkedHashMap.empty[Int, Shuffle]

  /** The query of the calling task. Without one, nobody could tell when its shuffle is idle. */
  def query: Option[Long] =
    Option(TaskContext.get().getLocalProperty(SQLExecution.EXECUTION_ID_KEY)).map(_.toLong)

  def add(shuffleId: Int, mapId: Long, output: Output): Unit = synchronized {
    val shuffle = shuffles.getOrElseUpdate(shuffleId, new Shuffle)
    shuffle.queries ++= query
    shuffle.outputs.put(mapId, output).foreach(earlier => Library.dropStored(earlier.number))
  }

  /** No output is dropped while `borrow` runs. */
  def lend[T](shuffleId: Int)(borrow: collection.Map[Long, Output] => T): T = synchronized {
    val shuffle = shuffles.getOrElse(shuffleId, new Shuffle)
    shuffle.queries ++= query
    borrow(shuffle.outputs)
  }

  /** Keeps the newest of the shuffles whose queries have ended, as far as they are small. */
  def makeRoom(): Unit = synchronized {
    var kept = 0L
    for ((id, shuffle) <- shuffles.toVector.reverse if shuffle.isIdle) {
      val bytes = shuffle.bytes
      if (kept + bytes <= MostIdleBytes) kept += bytes
      else {
        ShuffleShim.forgetOutputs(id)
        shuffles.remove(id).foreach(_.drop())
      }
    }
  }

  def clear(): Unit = synchronized {
    shuffles.values.foreach(_.drop())
    shuffles.clear()
  }
}
