package cases

import java.math.{BigDecimal => JavaDecimal, MathContext, RoundingMode}
import java.sql.{Date, Timestamp}
import java.text.{ParseException, SimpleDateFormat}
import java.time._
import java.time.format.{DateTimeFormatter, TextStyle}
import java.time.temporal.{ChronoUnit, IsoFields, TemporalAdjusters}
import java.util.{Calendar, Locale, TimeZone}

import scala.util.Try

import org.apache.spark.sql.functions.udf

/** Decimals, dates and times. */
object Quantities {
  private val Log = DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.US)
  private val Shared = new SimpleDateFormat("yyyy-MM-dd HH:mm:ss")

  private def mode(n: Int) = RoundingMode.values()(n & 7)
  private def attempt(value: => Any): String = Try(value.toString).getOrElse("!")

  private def legacy(pattern: String, text: String, isLenient: Boolean): Option[Long] = {
    val format = new SimpleDateFormat(pattern, Locale.US)
    format.setLenient(isLenient)
    try Some(format.parse(text).getTime)
    catch { case _: ParseException => None }
  }

  def decimalText = udf((s: String) =>
    attempt {
      val x = new JavaDecimal(s);
      s"$x ${x.toPlainString} ${x.precision} ${x.stripTrailingZeros} ${x.longValue} ${x.movePointLeft(2)}"
    })
  def decimalArithmetic = udf { (a: Int, b: Long, n: Int) =>
    val (x, y) = (JavaDecimal.valueOf(a.toLong, n % 4), JavaDecimal.valueOf(b, 2))
    s"${x.add(y)} ${x.subtract(y)} ${x.multiply(y)} ${x.compareTo(y)} ${x.max(y).negate} " + attempt(
      x.divide(y, 3, mode(n))) + attempt(y.setScale(n % 3, mode(a))) + attempt(y.remainder(x))
  }
  def decimalContexts = udf { (a: Int, b: Int, n: Int) =>
    val (x, y, context) = (
      JavaDecimal.valueOf(a.toLong, n % 3),
      JavaDecimal.valueOf(b.toLong, 1),
      new MathContext(n.abs % 9 + 1, mode(n / 2)))
    attempt(x.divide(y, context)) + " " + attempt(x.multiply(y, context)) + " " + attempt(
      x.add(y, context)) + " " + attempt(x.round(context))
  }
  def exactQuotient = udf((a: Int, n: Int) =>
    JavaDecimal.valueOf(a.toLong, n % 3).divide(JavaDecimal.valueOf(4L << (n & 3), n % 2)).toString)
  def scalaDecimals =
    udf((a: Double, b: Int) => ((BigDecimal(a) * 3 + b) / 7 - BigDecimal("0.5")).abs.toString)
  def decimalToDouble = udf((a: Double, b: Int) =>
    (BigDecimal(a) / b).toDouble + BigDecimal(a)
      .setScale(1, BigDecimal.RoundingMode.HALF_UP)
      .toDouble)
  def binaryFraction =
    udf((a: Double, n: Int) => new JavaDecimal(a).setScale(2, mode(n % 7)).doubleValue)
  def decimalColumns = udf((a: JavaDecimal, b: BigDecimal) => if (b > 0) b + a else b / 4)

  def localDates = udf((d: LocalDate, n: Int) =>
    s"${d.plusMonths(n % 100L)} ${d.minusDays(n % 1000L).getDayOfWeek} ${d.getDayOfYear} ${d.lengthOfMonth} ${d
        .`with`(TemporalAdjusters.next(DayOfWeek.MONDAY))} ${d.get(
        IsoFields.WEEK_OF_WEEK_BASED_YEAR)} ${d.getMonth.getDisplayName(TextStyle.SHORT, Locale.US)}")
  def periods = udf((a: LocalDate, b: LocalDate) =>
    s"${Period.between(a, b)} ${ChronoUnit.DAYS.between(a, b)} ${ChronoUnit.MONTHS
        .between(a, b)} ${a.isBefore(b)}")
  def instants = udf((a: Instant, b: Instant) =>
    s"$a ${Duration.between(a, b).toMinutes} ${a.truncatedTo(ChronoUnit.HOURS).toEpochMilli}")
  def localTimes = udf((t: LocalDateTime, n: Int) => t.plusHours(n % 1000L).withSecond(0))
  def zones = udf((at: Instant) =>
    at.atZone(ZoneId.of("Europe/Berlin"))
      .plusDays(1)
      .withZoneSameInstant(ZoneOffset.ofHours(3))
      .toString)
  def namedZones = udf((at: Instant, n: Int) =>
    at.atZone(ZoneId.of(Seq("Asia/Kolkata", "America/New_York", "UTC")(n.abs % 3))).getHour)
  def isoParsing = udf((s: String) =>
    attempt(LocalDate.parse(s)) + attempt(LocalDateTime.parse(s)) + attempt(
      OffsetDateTime.parse(s).toEpochSecond))
  def instantParsing = udf((s: String) => if (s.endsWith("Z")) Instant.parse(s) else null)
  def patternParsing = udf { (s: String) =>
    attempt(OffsetDateTime.parse(s, Log).toEpochSecond) + attempt(
      LocalDate.parse(s, DateTimeFormatter.ofPattern("yyyyMMdd")).toEpochDay) +
      attempt(
        LocalDateTime
          .parse(s, DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss[.SS]"))
          .getNano) + attempt(
        LocalDate.parse(s, DateTimeFormatter.ofPattern("yyyy-M-d")).toEpochDay)
  }
  def patternPrinting = udf((t: LocalDateTime) =>
    t.format(DateTimeFormatter.ofPattern("EEE, d MMMM yy 'at' hh:mm:ss.SSS a D", Locale.US)))
  def patternPrintingZones = udf((t: Instant) =>
    Log.withZone(ZoneId.of("America/New_York")).format(t) + t
      .atOffset(ZoneOffset.UTC)
      .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME))
  def sqlDates = udf((d: Date, t: Timestamp) =>
    (
      Date.valueOf(d.toLocalDate.plusDays(1)),
      new Timestamp(t.getTime + 1500),
      s"$d $t ${d.before(t)} ${t.toLocalDateTime}"))
  def legacyParsing = udf((s: String, isLenient: Boolean) =>
    Seq(
      legacy("yyyy-MM-dd", s, isLenient),
      legacy("dd-MMM-yyyy", s, isLenient),
      legacy("yyyyMMdd", s, isLenient)))
  def legacyTimes = udf((s: String, isLenient: Boolean) =>
    Seq(
      legacy("MM/dd/yy hh:mm a", s, isLenient),
      legacy("dd/MMM/yyyy:HH:mm:ss Z", s, isLenient),
      legacy("yyyy-MM-dd HH:mm:ss.SSS", s, isLenient)))
  def legacyPrinting = udf { (t: Timestamp) =>
    val format = new SimpleDateFormat("EEEE d MMM yy, h:mm a ''Z", Locale.US)
    format.setTimeZone(TimeZone.getTimeZone("Asia/Tokyo"))
    format.format(t) + Shared.format(t)
  }
  def calendars = udf { (t: Timestamp, n: Int) =>
    val calendar = Calendar.getInstance()
    calendar.setTime(t)
    calendar.add(Calendar.MONTH, n % 20)
    calendar.add(Calendar.DATE, -3)
    s"${calendar.get(Calendar.DAY_OF_WEEK)} ${calendar.get(Calendar.MONTH)} ${calendar.getTimeInMillis}"
  }
}
