package dev.flashover.lift.models

import java.sql.Timestamp
import java.text.ParseException
import java.time._
import java.util.{Date, Locale, TimeZone}

import dev.flashover.lift.Gap

/**
 * java.util.TimeZone. The old classes agree with java.time from 1901 to 2037, and in a zone that
 * never changes from 1600 to 9999. Other times defer.
 */
final class LegacyZone private (
    val getID: String,
    val toZoneId: ZoneId,
    table: ZoneTable,
    from: Long,
    until: Long) {
  def getOffset(millis: Long): Int = 1000 * table.offsetAt(checked(Math.floorDiv(millis, 1000L)))

  def local(millis: Long): LocalDateTime = {
    val nanos = Math.floorMod(millis, 1000L).toInt * 1000000
    LocalDateTime.ofEpochSecond(
      Math.floorDiv(millis + getOffset(millis), 1000L),
      nanos,
      ZoneOffset.UTC)
  }

  def dayOf(millis: Long): Long = Math.floorDiv(millis + getOffset(millis), LegacyZone.Day)
  def millisOf(local: LocalDateTime): Long = millisOfLocal(
    local.toEpochSecond(ZoneOffset.UTC) * 1000 + local.getNano / 1000000)
  def millisOfLocal(local: Long): Long =
    local - 1000L * table.offsetOfLocal(checked(Math.floorDiv(local, 1000L)))
  def checked(seconds: Long): Long =
    if (seconds < from || seconds >= until) Routines.defer() else seconds
}

private[lift] object LegacyZone {
  final val Day = 86400000L

  def copyOf(zone: TimeZone): LegacyZone = {
    if (!zone.hasSameRules(TimeZone.getTimeZone(zone.getID)))
      Gap("it uses a time zone of its own making")
    val rules = zone.toZoneId.getRules
    val (from, until) = if (rules.isFixedOffset) (1600, 9999) else (1901, 2037)
    def start(year: Int) = LocalDate.of(year, 1, 1).toEpochDay * 86400
    new LegacyZone(zone.getID, zone.toZoneId, ZoneTable.of(rules), start(from), start(until))
  }

  /** One of ours, which compiled code takes for a TimeZone. */
  def of(zone: AnyRef): LegacyZone = zone match {
    case known: LegacyZone => known
    case _ => Routines.defer()
  }
}

object TimeZones {
  def getDefault: LegacyZone = Planned.defaultZone
  def getTimeZone(id: String): LegacyZone = Planned.legacyZone(id)
}

/** java.util.Date. */
class UtilDate(private var millis: Long) extends Comparable[Date] {
  def getTime: Long = millis
  def setTime(changed: Long): Unit = millis = changed
  def before(other: Date): Boolean = getTime < other.getTime
  def after(other: Date): Boolean = getTime > other.getTime
  def toInstant: Instant = Instant.ofEpochMilli(getTime)
  def getYear: Int = local.getYear - 1900
  def getMonth: Int = local.getMonthValue - 1
  def getDate: Int = local.getDayOfMonth
  def getDay: Int = local.getDayOfWeek.getValue % 7
  def getHours: Int = timeOfDay.getHour
  def getMinutes: Int = timeOfDay.getMinute
  def getSeconds: Int = timeOfDay.getSecond
  override def compareTo(other: Date): Int = java.lang.Long.compare(getTime, other.getTime)
  override def hashCode: Int = java.lang.Long.hashCode(getTime)

  override def equals(other: Any): Boolean = other match {
    case date: Date => getTime == date.getTime
    case _ => false
  }

  protected def timeOfDay: LocalTime = local.toLocalTime
  protected final def local: LocalDateTime = Planned.defaultZone.local(getTime)
}

private[lift] object UtilDate {
  def copyOf(date: Date): AnyRef = date match {
    case time: Timestamp if date.getClass == classOf[Timestamp] =>
      new SqlTimestamp(time.getTime).withNanos(time.getNanos)
    case _ if date.getClass == classOf[java.sql.Date] => new SqlDate(date.getTime)
    case _ if date.getClass == classOf[Date] => new UtilDate(date.getTime)
    case _ => date
  }
}

/** java.sql.Date. */
final class SqlDate(first: Long) extends UtilDate(first) {
  def toLocalDate: LocalDate = LocalDate.ofEpochDay(Planned.defaultZone.dayOf(getTime))
  override def toInstant: Instant = throw new UnsupportedOperationException
  override def toString: String = toLocalDate.toString
  override protected def timeOfDay: LocalTime = throw new IllegalArgumentException
}

object SqlDates {
  def valueOf(day: LocalDate): SqlDate = ofDay(day.toEpochDay)

  def valueOf(text: String): SqlDate =
    valueOf(
      try LocalDate.parse(text, TimeFormatters.StrictDate)
      catch { case _: RuntimeException => Routines.defer() })

  def ofDay(day: Long): SqlDate =
    if (day != day.toInt) Routines.defer()
    else new SqlDate(Planned.defaultZone.millisOfLocal(day * LegacyZone.Day))
}

/** java.sql.Timestamp. */
final class SqlTimestamp(first: Long) extends UtilDate(first) {
  private var belowMillis = 0

  def getNanos: Int = Math.floorMod(getTime, 1000L).toInt * 1000000 + belowMillis
  def setNanos(nanos: Int): Unit =
    if (nanos < 0 || nanos > 999999999) throw new IllegalArgumentException else withNanos(nanos)
  def toLocalDateTime: LocalDateTime = local.withNano(getNanos)
  def before(other: Timestamp): Boolean = compareTo(other) < 0
  def after(other: Timestamp): Boolean = compareTo(other) > 0
  def equals(other: Timestamp): Boolean = (other ne null) && compareTo(other) == 0

  def compareTo(other: Timestamp): Int =
    if (getTime == other.getTime) Integer.compare(getNanos, other.getNanos)
    else java.lang.Long.compare(getTime, other.getTime)

  override def compareTo(other: Date): Int = other match {
    case time: Timestamp => compareTo(time)
    case _ => compareTo(new Timestamp(other.getTime))
  }

  override def equals(other: Any): Boolean = other match {
    case time: Timestamp => equals(time)
    case _ => false
  }

  override def setTime(changed: Long): Unit = {
    super.setTime(changed)
    belowMillis = 0
  }

  override def toInstant: Instant =
    Instant.ofEpochSecond(Math.floorDiv(getTime, 1000L), getNanos.toLong)
  override def toString: String = TimeFormatters.SqlTimestamp.format(toLocalDateTime)

  def withNanos(nanos: Int): SqlTimestamp = {
    setTime(Math.floorDiv(getTime, 1000L) * 1000 + nanos / 1000000)
    belowMillis = nanos % 1000000
    this
  }
}

object SqlTimestamps {
  def from(instant: Instant): SqlTimestamp =
    if (Math.abs(instant.getEpochSecond) > (1L << 50)) Routines.defer()
    else new SqlTimestamp(instant.getEpochSecond * 1000).withNanos(instant.getNano)

  def valueOf(local: LocalDateTime): SqlTimestamp =
    new SqlTimestamp(Planned.defaultZone.millisOf(local)).withNanos(local.getNano)

  def valueOf(text: String): SqlTimestamp = {
    if ((text eq null) || text.endsWith(".")) Routines.defer()
    valueOf(
      try LocalDateTime.parse(text, TimeFormatters.StrictTimestamp)
      catch { case _: RuntimeException => Routines.defer() })
  }
}

/** java.text.SimpleDateFormat. */
final class LegacyFormat(pattern: String, locale: Locale) {
  private val layout = Planned.legacyLayout(pattern, locale)
  private var zone = Planned.defaultZone
  private var isLenient = true

  def this(pattern: String) = this(pattern, Planned.formatLocale)

  def setLenient(lenient: Boolean): Unit = isLenient = lenient
  def setTimeZone(changed: TimeZone): Unit = zone = LegacyZone.of(changed)

  def format(date: Date): String = formatMillis(date.getTime)

  def format(value: AnyRef): String = value match {
    case date: Date => format(date)
    case number: Number => formatMillis(number.longValue)
    case _ => throw new IllegalArgumentException
  }

  /** What follows the date is ignored. */
  def parse(text: String): UtilDate = {
    val read = new Reading(text)
    if (!layout.first.parse(read) || read.at == 0 || !isLenient && !read.isInRange)
      throw new ParseException("", 0)
    if (read.year < 1600 || read.year > 9998 || read.month > 1000) Routines.defer()
    val day = LocalDate.of(read.year, 1, 1).plusMonths(read.month - 1L).toEpochDay + read.day - 1
    if (read.weekday > 0 && read.weekday != Math.floorMod(day + 3, 7) + 1) Routines.defer()
    val seconds = (read.hourOfDay * 60L + read.minute) * 60 + read.second
    val local = day * LegacyZone.Day + seconds * 1000 + read.millis
    zone.checked(local / 1000)
    new UtilDate(if (read.hasOffset) local - 1000L * read.offset else zone.millisOfLocal(local))
  }

  private def formatMillis(millis: Long): String =
    layout.first.print(
      zone.local(millis).atOffset(ZoneOffset.ofTotalSeconds(zone.getOffset(millis) / 1000)),
      "")
}

private[lift] object LegacyFormat {
  def copyOf(format: java.text.SimpleDateFormat): AnyRef = {
    val locale = dev.flashover.lift.Memory.get(format, "locale").asInstanceOf[Locale]
    val plain = new java.text.SimpleDateFormat(format.toPattern, locale)
    def settings(of: java.text.SimpleDateFormat) =
      (
        of.getClass.getName,
        of.getDateFormatSymbols,
        of.get2DigitYearStart.toInstant.atZone(ZoneOffset.UTC).getYear)
    val isPlain = settings(format) == settings(plain)
    if (!isPlain) Gap("it uses a SimpleDateFormat with settings that are not supported")
    val copy = new LegacyFormat(format.toPattern, locale)
    copy.zone = LegacyZone.copyOf(format.getTimeZone)
    copy.isLenient = format.isLenient
    copy
  }
}
