package cases

import java.math.{BigInteger, RoundingMode}
import java.security.MessageDigest
import java.sql.{Date, Timestamp}
import java.text.{DecimalFormat, DecimalFormatSymbols, Normalizer, NumberFormat}
import java.time.LocalDate
import java.time.temporal.WeekFields
import java.util.{Calendar, GregorianCalendar, Locale, UUID}
import java.util.regex.Pattern

import scala.collection.mutable
import scala.util.Try

import org.apache.spark.sql.functions.udf

/** More of what pipelines do: hashes, formats, large numbers, and patterns that are put together. */
object Pipelines {
  private val Money = new DecimalFormat("$#,##0.00;(#)")
  private val Keywords = List("fox", "key", "3.5")
  private val Aliases = mutable.HashMap("a" -> "the", "b" -> "fox")

  def digests = udf { (s: String) =>
    val sha = MessageDigest.getInstance("SHA-256")
    sha.update("salt".getBytes("UTF-8"))
    val md5 = new BigInteger(1, MessageDigest.getInstance("MD5").digest(s.getBytes("UTF-8")))
    sha.digest(s.getBytes("UTF-8")).map("%02X".format(_)).mkString + "%032x".format(md5)
  }
  def checksums = udf { (s: String) =>
    val crc = new java.util.zip.CRC32
    crc.update(s.getBytes("UTF-8"))
    s"${crc.getValue} ${UUID.nameUUIDFromBytes(s.getBytes("UTF-8"))}"
  }
  def wholeNumbers = udf { (s: String, a: Long, n: Int) =>
    val (x, y) = (BigInteger.valueOf(a).shiftLeft(n & 31), BigInteger.valueOf(n.toLong))
    Try(new BigInteger(s).mod(BigInteger.valueOf(97)).intValue).getOrElse(-1) + " " +
      Try(s"${x.divide(y)} ${x.remainder(y)} ${x.gcd(y)}").getOrElse("!") +
      s" ${x.bitLength} ${x.shiftRight(3)} ${y.hashCode} ${y.toString(2)} ${x.max(y).testBit(1)}"
  }
  def scalaIntegers = udf((a: Long, n: Int) =>
    ((BigInt(a) * n).abs % 1000 + (1 to n % 20).map(BigInt(_)).product).toString)
  def decimalParts = udf { (a: Int, b: Int) =>
    val (whole, rest) = BigDecimal(a.toLong, 2) /% (BigDecimal(b).abs + 0.5)
    s"$whole $rest ${rest.toBigInt} ${rest.isWhole} ${rest.bigDecimal.unscaledValue} ${rest.ulp}"
  }
  def numberPatterns = udf { (x: Double, n: Long) =>
    val cut = new DecimalFormat("00.#%", new DecimalFormatSymbols(Locale.GERMANY))
    cut.setRoundingMode(RoundingMode.DOWN)
    val plain = NumberFormat.getInstance(Locale.US)
    plain.setMaximumFractionDigits(1)
    Seq(Money.format(x), new DecimalFormat("#.##").format(x / 1000), cut.format(x), plain.format(n))
  }
  def tinyTies = udf((n: Int) => new DecimalFormat("0.000").format(n % 12 / 10000.0))
  def otherFormats = udf((x: Double, n: Int, s: String) => "%.2e %12e %o %S".format(x, x, n, s))
  def accents = udf((s: String) =>
    Normalizer.normalize(s, Normalizer.Form.NFD).replaceAll("[^\\p{ASCII}]", ""))
  def builtPatterns = {
    val (digits, allowed) = (3, "a-f")
    udf((s: String, x: Double) => s.replaceAll(s"[^$allowed]", "") + s"%.${digits}f".format(x))
  }
  def keywordPatterns = udf((s: String) =>
    Keywords.filter(word => s.matches(s"(?s).*(^| )${Pattern.quote(word)}.*")))
  def delimiters = udf { (s: String, n: Int) =>
    val delimiter = s.slice(n & 3, (n & 3) + 1 + (n & 1)) + (if (s.length < 4) "a" else "")
    s.split(Pattern.quote(delimiter), n % 3) ++ s.split(delimiter.filter(_.isLetter) + ",")
  }
  def manyDelimiters = udf((s: String) => s.split(Array(',', ';')).map(_.trim.toUpperCase(new Locale("en"))))
  def margins = udf((s: String) => s.replaceAll("""a|
      |b""".stripMargin.replace("\n", ""), "_").stripMargin)
  def weeks = udf((d: LocalDate) =>
    d.get(WeekFields.of(Locale.US).weekOfYear) * 100 + d.get(WeekFields.ISO.weekOfWeekBasedYear))
  def calendarFields = udf { (t: Timestamp, d: Date, n: Int) =>
    val calendar = Calendar.getInstance()
    calendar.setTime(t)
    calendar.set(Calendar.HOUR_OF_DAY, 0)
    calendar.set(Calendar.DAY_OF_MONTH, calendar.getActualMaximum(Calendar.DAY_OF_MONTH))
    val other = new GregorianCalendar(2000, n & 7, 15)
    s"${calendar.getTimeInMillis} ${calendar.before(other)} ${d.getYear} ${d.getDay} ${t.getHours}"
  }
  def runLengths = udf((s: String) =>
    s.foldLeft(List.empty[(Char, Int)]) {
      case ((c, n) :: rest, next) if c == next => (c, n + 1) :: rest
      case (done, next) => (next, 1) :: done
    }.reverse.map { case (c, n) => s"$n$c" }.mkString)
  def accumulatedMaps = udf((xs: Seq[Int]) =>
    xs.foldLeft(Map.empty[Int, List[Int]].withDefaultValue(Nil))((all, x) =>
      all.updated(x % 9, x :: all(x % 9))))
  def mostCommon = udf((s: String) =>
    s.split(" ").map(w => Aliases.getOrElse(w, w)).groupBy(_.toLowerCase).maxBy(_._2.length)._1)
  def padded = udf((xs: Seq[Int]) => xs.sorted(Ordering[Int].reverse).padTo(3, 0).toVector)
  def rowsOfText = udf((s: String) =>
    s.split(",").map(_.split(" ").toList).sortBy(x => (x.size, x.headOption)).flatten.inits.size)
  def views = udf((xs: Seq[Int]) => xs.view.map(_ + 1).filter(_ > 2).take(3).toList)
  def setsOut = udf((a: Set[String], b: Seq[String]) => (a.filter(_ != "a") ++ b, b.toSet.subsetOf(a)))
  def hashedSets = udf { (xs: Seq[Int]) =>
    val seen = mutable.Set.empty[Int]
    (xs.filter(seen.add), seen.toList, seen.toSet.filter(_ > 4).map(_ / 3).toList)
  }
  def arrayStatistics = udf { (xs: Array[Double]) =>
    val mean = xs.sum / xs.length
    scala.util.Sorting.quickSort(xs)
    Array(mean, xs.map(x => (x - mean) * (x - mean)).sum, xs.max, xs.scanLeft(0.0)(_ + _).last)
  }
  def validations = udf((s: String) =>
    Try { require(s.nonEmpty, "empty"); assert(s.head != 'a'); java.time.YearMonth.parse(s.take(7)) }
      .fold(_ => -1, _.lengthOfMonth))
  def addresses = udf((s: String) => Try(new java.net.URI("http://x.org/" + s).getPath).toOption)
}
