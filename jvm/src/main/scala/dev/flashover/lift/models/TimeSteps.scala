package dev.flashover.lift.models

import java.time.{Month, Year}
import java.time.temporal.{ChronoField, TemporalAccessor}
import java.time.temporal.ChronoField._

/** A text that is being parsed, and the fields that it has given so far. */
final class Reading(val text: String) {
  var at = 0
  var year = 1970
  var month, day = 1
  var hour, halfDay, minute, second, millis, nano, weekday, offset = 0
  var hasOffset = false
  var isHourInRange = true

  def hourOfDay: Int = hour + 12 * halfDay
  def unit: Int = unitAt(at)
  def unitAt(position: Int): Int = if (position < text.length) text.charAt(position).toInt else -1

  def isInRange: Boolean = isTimeInRange && year > 0 && month >= 1 && month <= 12 && day >= 1 &&
    day <= Month.of(month).length(Year.isLeap(year.toLong))

  def isTimeInRange: Boolean = isHourInRange && minute < 60 && second < 60 && millis < 1000

  /** How many digits come next, up to `most`. */
  def digits(most: Int): Int = {
    var count = 0
    while (count < most && unitAt(at + count) >= '0' && unitAt(at + count) <= '9') count += 1
    count
  }

  def take(digits: Int): Int = {
    if (digits > 9) Routines.defer()
    at += digits
    if (digits == 0) 0 else Integer.parseInt(text.substring(at - digits, at))
  }

  def set(field: ChronoField, value: Int): Unit =
    if ((field eq YEAR) || (field eq YEAR_OF_ERA)) year = value
    else if (field eq MONTH_OF_YEAR) month = value
    else if (field eq DAY_OF_MONTH) day = value
    else if (field eq DAY_OF_WEEK) weekday = value
    else if (field eq AMPM_OF_DAY) halfDay = value
    else if (field eq MINUTE_OF_HOUR) minute = value
    else if (field eq SECOND_OF_MINUTE) second = value
    else if (field eq MILLI_OF_SECOND) millis = value
    else if (field eq HOUR_OF_DAY) {
      hour = value
      isHourInRange = value < 24
    } else if ((field eq CLOCK_HOUR_OF_AMPM) && value >= 1 && value <= 12) hour = value % 12
    else Routines.defer()
}

/** A part of a pattern of dates and times. `parse` is false only where Java's surely fails. */
abstract class TimeStep extends Staged {
  def print(time: TemporalAccessor, out: String): String
  def parse(in: Reading): Boolean

  /** Whether a time has what this prints. */
  def fits(time: TemporalAccessor): Boolean = true
}

/** A step that has a way to print a field. */
abstract class FieldStep(val field: ChronoField) extends TimeStep {
  override def fits(time: TemporalAccessor): Boolean = time.isSupported(field)
}

final class BothSteps(first: TimeStep, rest: TimeStep) extends TimeStep {
  override def print(time: TemporalAccessor, out: String): String =
    rest.print(time, first.print(time, out))
  override def parse(in: Reading): Boolean = first.parse(in) && rest.parse(in)
  override def fits(time: TemporalAccessor): Boolean = first.fits(time) && rest.fits(time)
}

/** One that leaves its rows to Spark; or, with an `inner`, only those that it must parse. */
final class UnsureStep(inner: TimeStep) extends TimeStep {
  override def print(time: TemporalAccessor, out: String): String =
    if (inner eq null) Routines.defer() else inner.print(time, out)
  override def parse(in: Reading): Boolean = Routines.defer()
  override def fits(time: TemporalAccessor): Boolean = (inner eq null) || inner.fits(time)
}

/** It may set only the seconds, their fraction and the offset. */
final class OptionalStep(inner: TimeStep) extends TimeStep {
  override def print(time: TemporalAccessor, out: String): String =
    if (inner.fits(time)) inner.print(time, out) else out

  override def parse(in: Reading): Boolean = {
    val (at, second, nano, hadOffset) = (in.at, in.second, in.nano, in.hasOffset)
    if (!inner.parse(in)) {
      in.at = at
      in.second = second
      in.nano = nano
      in.hasOffset = hadOffset
    }
    true
  }
}

final class LiteralStep(text: String, ignoresCase: Boolean) extends TimeStep {
  override def print(time: TemporalAccessor, out: String): String = out.concat(text)

  /** Newer JDKs take some other spaces for a space. */
  override def parse(in: Reading): Boolean = {
    val found =
      if (ignoresCase) in.text.regionMatches(true, in.at, text, 0, text.length)
      else in.text.startsWith(text, in.at)
    if (found) in.at += text.length else if (in.unit >= 0x80) Routines.defer()
    found
  }
}

/**
 * @param reserved the digits that the numbers right after it need
 * @param century  what is added to a year of two digits, or 0
 */
class NumberStep(
    of: ChronoField,
    least: Int,
    most: Int,
    reserved: Int,
    signsLong: Boolean,
    century: Int)
    extends FieldStep(of) {
  override def print(time: TemporalAccessor, out: String): String = {
    val value = if (century > 0) time.getLong(field) % 100 else time.getLong(field)
    val digits = String.valueOf(value)
    if (value < 0 || digits.length > (if (signsLong) least else most)) Routines.defer()
    var padded = out
    var missing = least - digits.length
    while (missing > 0) {
      padded = Routines.appendUnit(padded, '0')
      missing -= 1
    }
    padded.concat(digits)
  }

  override def parse(in: Reading): Boolean = {
    if (in.unit == '+' || in.unit == '-') Routines.defer()
    val found = in.digits(most + reserved)
    val count = Math.max(least, found - reserved)
    found >= least && !(signsLong && count > least) && {
      in.set(field, century + in.take(count))
      true
    }
  }
}

/**
 * SimpleDateFormat reads all the digits that there are, unless another number follows at once.
 *
 * @param firstYear where a year of two digits starts to count, or 0
 */
final class LegacyNumberStep(of: ChronoField, width: Int, abuts: Boolean, firstYear: Int)
    extends NumberStep(of, width, 19, 0, false, if (firstYear > 0 && width == 2) 100 else 0) {
  override def parse(in: Reading): Boolean = {
    if (in.unit == ' ' || in.unit == '\t' || in.unit == '-' || in.unit == 'N') Routines.defer()
    val count = in.digits(if (abuts) width else 10)
    val isCut = abuts && in.at + width > in.text.length
    val value = in.take(count)
    val isOnTheEdge = firstYear > 0 && count == 2 && value == firstYear % 100
    if (isOnTheEdge || in.unit >= 0x80 || in.unit == 'E' && count > 0) Routines.defer()
    in.set(
      field,
      if (firstYear > 0 && count == 2) firstYear + Math.floorMod(value - firstYear, 100) else value)
    count > 0 && !isCut
  }
}

/** Parses the first of `accepted` that is there. Its position, modulo the `names`, is its value. */
final class NameStep(
    of: ChronoField,
    names: Array[String],
    accepted: Array[String],
    first: Int,
    ignoresCase: Boolean)
    extends FieldStep(of) {
  override def print(time: TemporalAccessor, out: String): String =
    out.concat(names(time.get(field) - first))

  override def parse(in: Reading): Boolean = {
    if (in.unit == ' ' || in.unit == '\t') Routines.defer()
    var at = 0
    def isThere(name: String) =
      if (ignoresCase) in.text.regionMatches(true, in.at, name, 0, name.length)
      else in.text.startsWith(name, in.at)
    while (at < accepted.length && !isThere(accepted(at))) at += 1
    at < accepted.length && {
      in.at += accepted(at).length
      in.set(field, first + at % names.length)
      true
    }
  }
}

final class FractionStep(least: Int, most: Int, hasPoint: Boolean)
    extends FieldStep(NANO_OF_SECOND) {
  override def print(time: TemporalAccessor, out: String): String = {
    val digits = String.valueOf(1000000000 + time.get(field))
    var count = 9
    while (count > least && digits.charAt(count) == '0') count -= 1
    if (count == 0) out
    else
      (if (hasPoint) out.concat(".") else out)
        .concat(digits.substring(1, 1 + Math.min(count, most)))
  }

  override def parse(in: Reading): Boolean =
    if (hasPoint && in.unit != '.') least == 0
    else {
      if (hasPoint) in.at += 1
      var count = in.digits(most)
      val isEnough = count >= least
      in.nano = in.take(count)
      while (count < 9) {
        in.nano *= 10
        count += 1
      }
      isEnough
    }
}

/** Hours and minutes, or `zero`. */
final class OffsetStep(separator: String, zero: String, readsZero: Boolean)
    extends FieldStep(OFFSET_SECONDS) {
  override def print(time: TemporalAccessor, out: String): String = {
    val seconds = time.get(field)
    val digits =
      String.valueOf(10000 + Math.abs(seconds) / 3600 * 100 + Math.abs(seconds) / 60 % 60)
    if (seconds % 60 != 0) Routines.defer()
    if (seconds == 0) out.concat(zero)
    else
      out
        .concat(if (seconds < 0) "-" else "+")
        .concat(digits.substring(1, 3))
        .concat(separator)
        .concat(digits.substring(3))
  }

  override def parse(in: Reading): Boolean = in.unit >= 0 && {
    in.hasOffset = true
    if (readsZero && in.text.startsWith(zero, in.at)) in.at += zero.length
    else {
      val sign = if (in.unit == '-') -1 else if (in.unit == '+') 1 else Routines.defer()
      in.at += 1
      val hours = if (in.digits(2) == 2) in.take(2) else Routines.defer()
      in.at += (if (in.text.startsWith(separator, in.at)) separator.length else Routines.defer())
      val minutes = if (in.digits(3) == 2) in.take(2) else Routines.defer()
      if (hours > 13 || minutes > 59 || in.unit == ':') Routines.defer()
      in.offset = sign * (hours * 3600 + minutes * 60)
    }
    true
  }
}
