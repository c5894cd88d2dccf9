package cases

import scala.collection.{breakOut, mutable}

import org.apache.spark.sql.functions.udf

/** What Scala 2.13 does not have, or does in another way. */
object Scala212 {
  def wrappedArrays = udf((xs: mutable.WrappedArray[Double], ys: mutable.WrappedArray[String]) =>
    (xs.array.sum, ys.map(_.length).reverse, xs.zip(ys).toMap.size))
  def mapViews =
    udf((xs: Seq[String]) => xs.groupBy(identity).mapValues(_.size).filterKeys(_ != "a"))
  def zipped = udf((xs: Seq[Int], ys: Seq[Int]) => (xs, ys).zipped.map(_ * _))
  def streams = udf { (xs: Seq[Int], m: Map[Int, Int]) =>
    var drawn = 0
    val all = xs.iterator.map { x => drawn += 1; x }.toSeq.filter(_ > 1).map(_ * 2)
    (all.take(2).sum, drawn, all, m.values.toSeq.sorted.zipWithIndex.collect { case (v, 1) => v })
  }
  def brokenOut = udf((xs: Seq[Int]) => xs.map(x => x -> -x)(breakOut): Map[Int, Int])
}
