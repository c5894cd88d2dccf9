package cases

import java.net.URLDecoder
import java.nio.charset.StandardCharsets.UTF_8
import java.time.{DayOfWeek, LocalDate}
import java.util.Base64

import scala.collection.immutable.{ListMap, SortedMap}
import scala.collection.mutable
import scala.jdk.CollectionConverters._
import scala.util.Try
import scala.util.hashing.MurmurHash3

import org.apache.commons.lang3.StringUtils
import org.apache.spark.sql.functions.udf

/** Functions of the kinds that pipelines have, which mix the libraries. */
object Everyday {
  private val Cleaning = Seq("\\s+" -> " ", "[^\\w ]" -> "", "(\\d)" -> "<$1>")
  private val Numerals = ListMap(10 -> "X", 9 -> "IX", 5 -> "V", 4 -> "IV", 1 -> "I")
  private val Rates = SortedMap(0 -> 0.0, 5 -> 0.1, 1000 -> 0.4)
  private val Hours = Map(DayOfWeek.MONDAY -> 8, DayOfWeek.FRIDAY -> 6)
  private val Formats = Seq("yyyy-MM-dd", "dd-MMM-yyyy", "yyyyMMdd")

  def cleaning = udf((s: String) =>
    Cleaning.foldLeft(s) { case (text, (pattern, by)) => text.replaceAll(pattern, by) })
  def roman = udf((n: Int) =>
    Numerals
      .foldLeft(("", n % 40)) { case ((text, rest), (value, letters)) =>
        (text + letters * (rest / value), rest % value)
      }
      ._1)
  def sortedMaps = udf((n: Int) => Rates.range(-5, n).lastOption.map(_._2))
  def enumKeys = udf((d: LocalDate) =>
    Hours.getOrElse(d.getDayOfWeek, 0) + Set(d.getMonth, d.plusDays(9).getMonth).size)
  def enumerationNames = udf((n: Int) =>
    Colour(n.abs % 3).toString + Try(Colour.withName(if (n > 4) "Red" else "x").id).getOrElse(-1))
  def anyFormat = udf((s: String) =>
    Formats.iterator
      .flatMap(format =>
        Try(LocalDate.parse(s, java.time.format.DateTimeFormatter.ofPattern(format))).toOption)
      .find(_ => true))
  def anyLegacyFormat = udf((s: String) =>
    Formats
      .flatMap(format => Try(new java.text.SimpleDateFormat(format).parse(s).getTime).toOption)
      .headOption)
  def ngrams = udf((s: String, n: Int) =>
    s.toLowerCase
      .split("\\W+")
      .filter(_.nonEmpty)
      .sliding(n.abs % 3 + 1)
      .map(_.mkString(" "))
      .toArray)
  def entropy = udf((s: String) =>
    s.groupBy(identity).values.map(_.length.toDouble / s.length).map(p => p * p).sum)
  def cosine = udf((a: Seq[Double], b: Seq[Double]) =>
    a.zip(b).map { case (x, y) => x * y }.sum / (math.sqrt(a.map(x => x * x).sum) * math.sqrt(
      b.map(math.pow(_, 2)).sum)))
  def median = udf((xs: Seq[Double]) => {
    val (low, high) = xs.sorted.splitAt(xs.size / 2);
    if (xs.size % 2 == 0) (low.last + high.head) / 2 else high.head
  })
  def luhn = udf((s: String) =>
    s.filter(_.isDigit)
      .reverse
      .map(_.asDigit)
      .zipWithIndex
      .map { case (d, i) => if (i % 2 == 1) d * 2 / 10 + d * 2 % 10 else d }
      .sum % 10 == 0)
  def queryString = udf((s: String) =>
    s.split("[;,]").map(_.split("=", 2)).collect { case Array(k, v) => k.trim -> v }.toMap)
  def address =
    udf((s: String) => Try(s.split("[.:-]").map(_.toLong).reduce((a, b) => a << 8 | b)).toOption)
  def mergedMaps = udf((a: Map[Int, Int], b: Map[Int, Int]) =>
    (a.keySet ++ b.keySet)
      .map(k => k -> (a.getOrElse(k, 0) + b.getOrElse(k, 0)))
      .toMap ++ (a -- b.keys))
  def keySets = udf((a: Map[Int, Int], xs: Seq[Int]) =>
    Seq(
      a.keySet.filter(_ > 3).toSeq,
      a.keySet.map(_ / 2).toSeq,
      (a.keySet -- xs).toSeq,
      (xs.toSet diff a.keySet).toSeq,
      a.transform((k, v) => k + v).values.toSeq))
  def pairs = udf((xs: Seq[Int]) =>
    for { (a, i) <- xs.zipWithIndex; b <- xs.drop(i + 1) if a + b == 7 } yield (a, b))
  def combinations = udf((xs: Seq[Int]) => xs.take(5).combinations(2).map(_.sum).toSeq)
  def transposing =
    udf((xs: Seq[Int]) => xs.grouped(2).filter(_.size == 2).toList.transpose.map(_.max))
  def unzipping = udf((xs: Seq[(String, Int)]) => {
    val (names, counts) = xs.unzip; (names.mkString, counts.sum)
  })
  def priorities = udf((xs: Seq[Int]) => {
    val queue = mutable.PriorityQueue(xs: _*); Seq.fill(xs.size.min(3))(queue.dequeue())
  })
  def localLazy = udf((s: String, n: Int) => {
    lazy val size = s.length; if (n > 3) size + size else 0
  })
  def murmur = udf((s: String) => MurmurHash3.stringHash(s) + Seq(s, "x").hashCode)
  def bigIntegers = udf((a: Int, b: Int) => (BigInt(a) * b + 1).toLong)
  def javaCollections =
    udf((xs: Seq[String]) => new java.util.TreeSet(xs.filter(_ != null).asJava).asScala.toSeq)
  def commons = udf((s: String) =>
    StringUtils.leftPad(
      StringUtils.abbreviate(StringUtils.defaultIfBlank(s, "none"), 9),
      12,
      '0') + StringUtils.countMatches(s, "a") + StringUtils.isNumeric(s))
  def encodings = udf((s: String) =>
    Base64.getEncoder.encodeToString(s.getBytes(UTF_8)) + URLDecoder.decode(s + "%41+", "UTF-8"))
  def otherSequences = udf((xs: mutable.Buffer[Long], ys: IndexedSeq[String], zs: Set[Int]) =>
    xs.sum + ys.size + zs.size)
  def anyValues = udf((n: Int, s: String) =>
    Seq[Any](n, s, 2.5, n > 1, None)
      .map { case x: Int => x + 1; case x: String => x.length; case x => x }
      .mkString(","))
  def decimalKeys = udf((a: Long, n: Int) => java.math.BigDecimal.valueOf(a, n % 5).hashCode)
}
