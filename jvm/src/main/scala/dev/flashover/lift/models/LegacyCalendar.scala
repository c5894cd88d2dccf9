package dev.flashover.lift.models

import java.time.{LocalDate, LocalDateTime}
import java.util.{Calendar, Date, TimeZone}

object Calendars {
  def getInstance(): LegacyCalendar = new LegacyCalendar(Planned.defaultZone)
  def getInstance(zone: TimeZone): LegacyCalendar = new LegacyCalendar(LegacyZone.of(zone))
}

/** java.util.GregorianCalendar. It starts at the present, so a row defers unless it is set. */
final class LegacyCalendar(zone: LegacyZone) {
  private var millis = 0L
  private var isSet = !Planned.checkCalendar(Planned.formatLocale)

  def this() = this(Planned.defaultZone)
  def this(zone: TimeZone) = this(LegacyZone.of(zone))

  def this(year: Int, month: Int, day: Int) = {
    this()
    clear()
    set(year, month, day)
  }

  def getTimeInMillis: Long = if (isSet) millis else Routines.defer()
  def getTime: UtilDate = new UtilDate(getTimeInMillis)
  def setTime(date: Date): Unit = setTimeInMillis(date.getTime)

  def setTimeInMillis(changed: Long): Unit = {
    millis = changed
    isSet = true
  }

  def clear(): Unit = setTimeInMillis(zone.millisOfLocal(0))
  def before(other: AnyRef): Boolean = comparedWith(other) < 0
  def after(other: AnyRef): Boolean = comparedWith(other) > 0

  def getActualMaximum(field: Int): Int =
    if (field == Calendar.DAY_OF_MONTH) local.toLocalDate.lengthOfMonth else Routines.defer()

  def set(year: Int, month: Int, day: Int): Unit =
    moveTo(LocalDate.of(year, month + 1, day).atTime(local.toLocalTime))

  def set(field: Int, value: Int): Unit = moveTo(field match {
    case Calendar.YEAR =>
      LocalDate.of(value, local.getMonth, local.getDayOfMonth).atTime(local.toLocalTime)
    case Calendar.MONTH =>
      LocalDate.of(local.getYear, value + 1, local.getDayOfMonth).atTime(local.toLocalTime)
    case Calendar.DAY_OF_MONTH => local.withDayOfMonth(value)
    case Calendar.HOUR_OF_DAY => local.withHour(value)
    case Calendar.MINUTE => local.withMinute(value)
    case Calendar.SECOND => local.withSecond(value)
    case Calendar.MILLISECOND => local.withNano(Math.multiplyExact(value, 1000000))
    case _ => Routines.defer()
  })

  def get(field: Int): Int = {
    val local = this.local
    field match {
      case Calendar.YEAR => local.getYear
      case Calendar.MONTH => local.getMonthValue - 1
      case Calendar.DAY_OF_MONTH => local.getDayOfMonth
      case Calendar.DAY_OF_YEAR => local.getDayOfYear
      case Calendar.DAY_OF_WEEK => local.getDayOfWeek.getValue % 7 + 1
      case Calendar.AM_PM => local.getHour / 12
      case Calendar.HOUR => local.getHour % 12
      case Calendar.HOUR_OF_DAY => local.getHour
      case Calendar.MINUTE => local.getMinute
      case Calendar.SECOND => local.getSecond
      case Calendar.MILLISECOND => local.getNano / 1000000
      case _ => Routines.defer()
    }
  }

  def add(field: Int, amount: Int): Unit = if (amount != 0) {
    if (field <= Calendar.MONTH && Math.abs(amount.toLong) > 100000) Routines.defer()
    millis = field match {
      case Calendar.YEAR => zone.millisOf(local.plusYears(amount.toLong))
      case Calendar.MONTH => zone.millisOf(local.plusMonths(amount.toLong))
      case Calendar.DAY_OF_MONTH | Calendar.DAY_OF_YEAR | Calendar.DAY_OF_WEEK =>
        zone.millisOf(local.plusDays(amount.toLong))
      case Calendar.HOUR | Calendar.HOUR_OF_DAY => getTimeInMillis + amount * 3600000L
      case Calendar.MINUTE => getTimeInMillis + amount * 60000L
      case Calendar.SECOND => getTimeInMillis + amount * 1000L
      case Calendar.MILLISECOND => getTimeInMillis + amount
      case _ => Routines.defer()
    }
  }

  private def local: LocalDateTime = zone.local(getTimeInMillis)

  /** The JDK carries a field that is out of range only when it is next read, so that defers. */
  private def moveTo(changed: => LocalDateTime): Unit =
    try millis = zone.millisOf(changed)
    catch { case _: RuntimeException => Routines.defer() }

  private def comparedWith(other: AnyRef): Int = other match {
    case calendar: Calendar => java.lang.Long.compare(getTimeInMillis, calendar.getTimeInMillis)
    case _ => 0
  }
}
