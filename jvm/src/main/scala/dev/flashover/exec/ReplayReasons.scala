package dev.flashover.exec

import org.apache.spark.util.AccumulatorV2

/** How many rows Spark answered, for each reason. */
final class ReplayReasons extends AccumulatorV2[(String, Long), Map[String, Long]] {
  @volatile private var counts = Map.empty[String, Long]

  override def value: Map[String, Long] = counts
  override def isZero: Boolean = counts.isEmpty
  override def reset(): Unit = counts = Map.empty

  override def add(more: (String, Long)): Unit = synchronized {
    counts = counts.updated(more._1, counts.getOrElse(more._1, 0L) + more._2)
  }

  override def merge(other: AccumulatorV2[(String, Long), Map[String, Long]]): Unit =
    other.value.foreach(add)

  override def copy(): ReplayReasons = {
    val copied = new ReplayReasons
    copied.merge(this)
    copied
  }
}

object ReplayReasons {

  /** Spark answered only a function of these rows, as planned. */
  val Asked = "a function that does not compile"
}
