package cases

import scala.collection.immutable.{ArraySeq, SortedMap}
import scala.collection.mutable

import org.apache.spark.sql.functions.udf

/** What Scala 2.12 does not have. */
object Scala213 {
  private val Rates = SortedMap(0 -> 0.0, 5 -> 0.1, 1000 -> 0.4)

  def searches = udf((xs: Seq[Int], n: Int) =>
    (xs.maxOption, xs.toVector.findLast(_ <= n), xs.iterator.nextOption(), Rates.rangeTo(n).size))
  def counting = udf((xs: Seq[Int]) =>
    xs.groupMapReduce(_ % 7)(_ => 1)(_ + _).toSeq.sortBy(-_._2).headOption.map(_._1))
  def mapViews = udf((xs: Seq[String]) => xs.groupBy(identity).view.mapValues(_.size).toMap)
  def lazyPairs = udf((xs: Seq[String], ns: Seq[Int]) => xs.lazyZip(ns).map(_ + _).distinctBy(_.length))
  def numerals = udf((s: String) =>
    (s.toIntOption, s.toLongOption, s.toDoubleOption, s.toBooleanOption, "\\d+".r.matches(s)))
  def wrappedArrays = udf((xs: mutable.ArraySeq[Long], ys: ArraySeq[String]) =>
    xs.array.asInstanceOf[Array[Long]].sum + ys.size)
  def interpolatedPatterns = udf((s: String) =>
    s match {
      case s"$key=$value" => value + key
      case _ => s.partitionMap(c => Either.cond(c.isDigit, c, c))._2
    })
}
