package dev.flashover.lift.models

import java.time._
import java.time.format.{
  DateTimeFormatter,
  DateTimeFormatterBuilder,
  DateTimeParseException,
  ResolverStyle
}
import java.time.temporal.{TemporalAccessor, TemporalQuery}
import java.time.temporal.ChronoField.{INSTANT_SECONDS, NANO_OF_SECOND}

/** What a format is made of, and which fields every text that it parses has. */
final class TimeLayout(
    val first: TimeStep,
    val fields: TimeLayout.Fields,
    val isStrict: Boolean,
    val zone: ZoneId,
    val isInstant: Boolean
) extends Staged

object TimeLayout {
  final case class Fields(hasMonth: Boolean, hasDay: Boolean, hasTime: Boolean) extends Staged
}

/** java.time.format.DateTimeFormatter. */
object TimeFormatters {
  val StrictDate: DateTimeFormatter =
    DateTimeFormatter.ofPattern("uuuu-MM-dd").withResolverStyle(ResolverStyle.STRICT)
  val StrictTimestamp: DateTimeFormatter =
    timestamp(leastDigits = 0).withResolverStyle(ResolverStyle.STRICT)
  val SqlTimestamp: DateTimeFormatter = timestamp(leastDigits = 1)

  private val Seconds = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss")

  def ofPattern(pattern: String): DateTimeFormatter = ofPattern(pattern, Planned.formatLocale)
  def ofPattern(pattern: String, locale: java.util.Locale): DateTimeFormatter =
    Planned.formatter(pattern, locale)

  def format(self: DateTimeFormatter, time: TemporalAccessor): String = {
    val layout = Planned.layout(self)
    if (layout.isInstant) formatInstant(Instant.from(time))
    else if (layout.zone eq null) layout.first.print(java.util.Objects.requireNonNull(time), "")
    else if (time.isSupported(INSTANT_SECONDS))
      layout.first.print(Instant.from(time).atZone(layout.zone), "")
    else Routines.defer()
  }

  def parse(self: DateTimeFormatter, input: CharSequence, query: TemporalQuery[AnyRef]): AnyRef = {
    val layout = Planned.layout(self)
    val time =
      if (layout.isInstant) parseInstant(input.toString)
      else parse(layout, new Reading(input.toString))
    val result =
      try query.queryFrom(time)
      catch { case _: RuntimeException => Routines.defer() }
    if ((layout.zone ne null) && result.isInstanceOf[OffsetDateTime]) Routines.defer() else result
  }

  private def parse(layout: TimeLayout, in: Reading): TemporalAccessor = {
    if (!layout.first.parse(in) || in.at < in.text.length) fail()
    def time = {
      if (in.hour == 24) Routines.defer() else if (!in.isTimeInRange) fail()
      LocalTime.of(in.hourOfDay, in.minute, in.second, in.nano)
    }
    val fields = layout.fields
    if (!fields.hasMonth) if (fields.hasTime && !in.hasOffset) time else Routines.defer()
    else {
      if (in.year < 1 || !fields.hasDay && (in.month < 1 || in.month > 12)) Routines.defer()
      if (in.month < 1 || in.month > 12 || in.day < 1 || in.day > 31) fail()
      val length = Month.of(in.month).length(Year.isLeap(in.year.toLong))
      val date =
        if (layout.isStrict && in.day > length) fail()
        else LocalDate.of(in.year, in.month, Math.min(in.day, length))
      if (in.weekday > 0 && in.weekday != date.getDayOfWeek.getValue) Routines.defer()
      if (!fields.hasDay) if (fields.hasTime) Routines.defer() else YearMonth.of(in.year, in.month)
      else if (!fields.hasTime) date
      else if (in.hasOffset)
        if (layout.zone eq null) date.atTime(time).atOffset(ZoneOffset.ofTotalSeconds(in.offset))
        else Routines.defer()
      else if (layout.zone eq null) date.atTime(time)
      else date.atTime(time).atZone(layout.zone)
    }
  }

  private def fail(): Nothing = throw new DateTimeParseException("", "", 0)

  private def parseInstant(text: String): Instant =
    if (!text.startsWith(":", 16) || text.contains(".Z")) Routines.defer()
    else if (Planned.javaRelease < 12 && !text.endsWith("Z")) Routines.defer()
    else
      try OffsetDateTime.parse(text).toInstant
      catch { case _: DateTimeException => Routines.defer() }

  /** Its fraction has no digits, or three, six or nine. */
  private def formatInstant(instant: Instant): String = {
    val nanos = instant.getNano
    val count =
      if (nanos == 0) 0 else if (nanos % 1000000 == 0) 4 else if (nanos % 1000 == 0) 7 else 10
    val fraction = ".".concat(String.valueOf(1000000000 + nanos).substring(1)).substring(0, count)
    if (Math.abs(instant.getEpochSecond) > (1L << 40)) Routines.defer()
    Planned
      .layout(Seconds)
      .first
      .print(LocalDateTime.ofEpochSecond(instant.getEpochSecond, 0, ZoneOffset.UTC), "")
      .concat(fraction)
      .concat("Z")
  }

  private def timestamp(leastDigits: Int): DateTimeFormatter = new DateTimeFormatterBuilder()
    .appendPattern("uuuu-MM-dd HH:mm:ss")
    .appendFraction(NANO_OF_SECOND, leastDigits, 9, true)
    .toFormatter
}
