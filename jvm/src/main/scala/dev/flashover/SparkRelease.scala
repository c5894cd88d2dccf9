package dev.flashover

import org.apache.spark.SPARK_VERSION

/** The Spark that is running, for behaviour that changed where no signature did. */
object SparkRelease {
  private val running = numbers(SPARK_VERSION)

  /**
   * Whether it has a change that came with these releases. `since("3.4.2", "3.5.1")` holds from 3.4.2
   * on that line, and from 3.5.1 on.
   */
  def since(releases: String*): Boolean = {
    val all = releases.map(numbers)
    val first = all.find(_.take(2) == running.take(2)).getOrElse(all.last)
    running.zip(first).find(pair => pair._1 != pair._2).forall(pair => pair._1 > pair._2)
  }

  private def numbers(version: String): Seq[Int] =
    "\\d+".r.findAllIn(version).take(3).map(_.toInt).toList
}
