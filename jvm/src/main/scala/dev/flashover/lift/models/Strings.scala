package dev.flashover.lift.models

import java.nio.charset.{Charset, StandardCharsets}
import java.util.Locale
import java.util.stream.IntStream

/** java.lang.String. */
object Strings {
  def create(): String = ""
  def create(text: String): String = text.toString
  def create(text: java.lang.StringBuilder): String = text.toString
  def create(text: StringBuffer): String = text.toString
  def create(units: Array[Char]): String = create(units, 0, units.length)

  def create(units: Array[Char], from: Int, count: Int): String = {
    if (from < 0 || count < 0 || from > units.length - count)
      throw new StringIndexOutOfBoundsException
    var text = ""
    var at = from
    while (at < from + count) {
      text = Routines.appendUnit(text, units(at))
      at += 1
    }
    text
  }

  def create(points: Array[Int], from: Int, count: Int): String = {
    if (from < 0 || count < 0 || from > points.length - count) Routines.defer()
    val text = new TextBuilder
    for (at <- from until from + count) text.appendCodePoint(points(at))
    text.toString
  }

  def create(bytes: Array[Byte]): String = create(bytes, Planned.defaultCharset)
  def create(bytes: Array[Byte], charset: String): String = create(bytes, Planned.charset(charset))
  def create(bytes: Array[Byte], charset: Charset): String = create(bytes, 0, bytes.length, charset)

  def create(bytes: Array[Byte], from: Int, count: Int): String =
    create(bytes, from, count, Planned.defaultCharset)
  def create(bytes: Array[Byte], from: Int, count: Int, charset: String): String =
    create(bytes, from, count, Planned.charset(charset))
  def create(bytes: Array[Byte], high: Int, from: Int, count: Int): String =
    if (high == 0) create(bytes, from, count, StandardCharsets.ISO_8859_1) else Routines.defer()

  def create(bytes: Array[Byte], from: Int, count: Int, charset: Charset): String = {
    if (from < 0 || count < 0 || from > bytes.length - count) Routines.defer()
    val text = Routines.fromUtf8(java.util.Arrays.copyOfRange(bytes, from, from + count))
    if (Planned.isUtf8(charset) || text.length == count) text else Routines.defer()
  }

  def getBytes(self: String): Array[Byte] = getBytes(self, Planned.defaultCharset)
  def getBytes(self: String, charset: String): Array[Byte] =
    getBytes(self, Planned.charset(charset))
  def getBytes(self: String, charset: Charset): Array[Byte] = {
    val bytes = Routines.toUtf8(self)
    if (Planned.isUtf8(charset) || bytes.length == self.length) bytes.clone() else Routines.defer()
  }

  def valueOf(unit: Char): String = Routines.appendUnit("", unit)
  def orNullWord(text: String): String = if (text eq null) "null" else text

  def length(self: String): Int = Routines.length(self)
  def isEmpty(self: String): Boolean = Routines.length(self) == 0
  def charAt(self: String, at: Int): Char = Routines.charAt(self, at)
  def substring(self: String, from: Int): String = Routines.slice(self, from, self.length)
  def substring(self: String, from: Int, to: Int): String = Routines.slice(self, from, to)
  def concat(self: String, more: String): String = Routines.concat(self, more)
  def intern(self: String): String = self
  def trim(self: String): String = Routines.trim(self)
  def strip(self: String): String = stripTrailing(stripLeading(self))
  def isBlank(self: String): Boolean = stripLeading(self).isEmpty

  def stripLeading(self: String): String = {
    var at = 0
    while (at < self.length && Character.isWhitespace(self.charAt(at))) at += 1
    self.substring(at)
  }

  def stripTrailing(self: String): String = {
    var end = self.length
    while (end > 0 && Character.isWhitespace(self.charAt(end - 1))) end -= 1
    self.substring(0, end)
  }

  def equals(self: String, other: AnyRef): Boolean = other match {
    case text: String => Routines.equalStrings(self, text)
    case _ => false
  }

  def contentEquals(self: String, other: CharSequence): Boolean = self.equals(other.toString)
  def hashCode(self: String): Int = Routines.hashString(self)
  def compareTo(self: String, other: String): Int = Routines.compareStrings(self, other)

  def equalsIgnoreCase(self: String, other: String): Boolean =
    (other ne null) && self.length == other.length && compareToIgnoreCase(self, other) == 0

  def compareToIgnoreCase(self: String, other: String): Int = {
    var at = 0
    var difference = 0
    while (difference == 0 && at < self.length && at < other.length) {
      val a = self.charAt(at)
      val b = other.charAt(at)
      if (a != b) difference = caseless(a) - caseless(b)
      at += 1
    }
    if (difference != 0) difference else self.length - other.length
  }

  def regionMatches(self: String, at: Int, other: String, from: Int, count: Int): Boolean =
    regionMatches(self, ignoresCase = false, at, other, from, count)

  def regionMatches(
      self: String,
      ignoresCase: Boolean,
      at: Int,
      other: String,
      from: Int,
      count: Int): Boolean =
    if (count < 0 || (other eq null)) Routines.defer()
    else
      at >= 0 && from >= 0 && at <= self.length - count && from <= other.length - count && {
        val (mine, theirs) = (self.substring(at, at + count), other.substring(from, from + count))
        if (ignoresCase) mine.equalsIgnoreCase(theirs) else mine.equals(theirs)
      }

  def startsWith(self: String, part: String): Boolean = Routines.occursAt(self, part, 0)
  def startsWith(self: String, part: String, at: Int): Boolean =
    at >= 0 && Routines.occursAt(self, part, at)
  def endsWith(self: String, part: String): Boolean =
    Routines.occursAt(self, part, self.length - part.length)
  def contains(self: String, part: CharSequence): Boolean = indexOf(self, part.toString) >= 0

  def indexOf(self: String, part: String): Int = Routines.search(self, part, 0, 1)
  def indexOf(self: String, part: String, from: Int): Int =
    Routines.search(self, part, within(self, from), 1)
  def indexOf(self: String, point: Int): Int = Routines.findUnit(self, unitOf(point), 0)
  def indexOf(self: String, point: Int, from: Int): Int =
    Routines.findUnit(self, unitOf(point), within(self, from))

  def lastIndexOf(self: String, part: String): Int = lastIndexOf(self, part, Int.MaxValue)
  def lastIndexOf(self: String, part: String, from: Int): Int =
    Routines.search(self, part, Math.max(Math.min(from, self.length - part.length), -1), -1)

  def lastIndexOf(self: String, point: Int): Int = lastIndexOf(self, point, Int.MaxValue)
  def lastIndexOf(self: String, point: Int, from: Int): Int = {
    val unit = unitOf(point)
    var at = Math.min(from, self.length - 1)
    while (at >= 0 && self.charAt(at) != unit) at -= 1
    Math.max(at, -1)
  }

  def replace(self: String, old: Char, replacement: Char): String =
    replace(self, String.valueOf(old), String.valueOf(replacement))

  def replace(self: String, target: CharSequence, replacement: CharSequence): String = {
    val (old, fresh) = (target.toString, replacement.toString)
    var done = ""
    var from = 0
    var at = self.indexOf(old)
    while (at >= 0) {
      done = done.concat(self.substring(from, at)).concat(fresh)
      from = at + old.length
      at = if (!old.isEmpty) self.indexOf(old, from) else if (at < self.length) at + 1 else -1
    }
    done.concat(self.substring(from))
  }

  def repeat(self: String, count: Int): String = {
    if (count < 0) throw new IllegalArgumentException
    var all = ""
    var left = count
    while (left > 0) {
      all = all.concat(self)
      left -= 1
    }
    all
  }

  def toLowerCase(self: String): String = toLowerCase(self, Planned.defaultLocale)
  def toUpperCase(self: String): String = toUpperCase(self, Planned.defaultLocale)
  def toLowerCase(self: String, locale: Locale): String =
    Routines.recase(self, 'A', Planned.caseShifts(locale, toUpper = false))
  def toUpperCase(self: String, locale: Locale): String =
    Routines.recase(self, 'a', Planned.caseShifts(locale, toUpper = true))

  def toCharArray(self: String): Array[Char] = {
    val units = new Array[Char](self.length)
    getChars(self, 0, self.length, units, 0)
    units
  }

  def getChars(self: String, from: Int, to: Int, units: Array[Char], start: Int): Unit = {
    val part = self.substring(from, to)
    if (start < 0 || start > units.length - part.length) Routines.defer()
    var at = 0
    while (at < part.length) {
      units(start + at) = part.charAt(at)
      at += 1
    }
  }

  def codePointAt(self: String, at: Int): Int = Character.codePointAt(self, at)
  def codePointBefore(self: String, at: Int): Int = Character.codePointBefore(self, at)
  def codePointCount(self: String, from: Int, to: Int): Int =
    Character.codePointCount(self, from, to)
  def offsetByCodePoints(self: String, at: Int, count: Int): Int =
    Character.offsetByCodePoints(self, at, count)

  def chars(self: String): IntStream =
    Streams.ints(Streams.indexes(0, self.length).map(self.charAt(_).toInt))

  def codePoints(self: String): IntStream = {
    def isSecondHalf(at: Int) =
      at > 0 && Character.isSurrogatePair(self.charAt(at - 1), self.charAt(at))
    Streams.ints(Streams.indexes(0, self.length).filter(!isSecondHalf(_)).map(self.codePointAt))
  }

  def split(self: String, regex: String): Array[String] = split(self, regex, 0)
  def split(self: String, regex: String, limit: Int): Array[String] =
    if (Routines.isAmongConstants(regex)) Planned.pattern(regex, 0).split(self, limit)
    else Patterns.splitAtLiteral(self, regex, limit)

  def lines(self: String): ObjectFlow = {
    val all = split(self, "\\r\\n|[\\r\\n]", -1)
    val count = if (all(all.length - 1).isEmpty) all.length - 1 else all.length
    new ObjectFlow(Streams.indexes(0, count).map(all(_)))
  }

  def join(separator: CharSequence, parts: Array[CharSequence]): String =
    join(separator, java.util.Arrays.asList(parts: _*))

  def join(separator: CharSequence, parts: java.lang.Iterable[CharSequence]): String = {
    val joiner = new TextJoiner(separator)
    parts.forEach(joiner.add(_))
    joiner.toString
  }

  def format(format: String, values: Array[AnyRef]): String =
    this.format(Planned.formatLocale, format, values)
  def formatted(self: String, values: Array[AnyRef]): String = format(self, values)
  def format(locale: Locale, format: String, values: Array[AnyRef]): String =
    if (values eq null) Routines.defer() else Planned.format(locale, format).write("", values)

  private def within(self: String, at: Int): Int = Math.min(Math.max(at, 0), self.length)
  private def unitOf(point: Int): Int = if (point > Char.MaxValue) Routines.defer() else point

  private def caseless(unit: Char): Int =
    if (Character.isSurrogate(unit)) Routines.defer()
    else Character.toLowerCase(Character.toUpperCase(unit.toInt))
}

/** `String.CASE_INSENSITIVE_ORDER`. */
object CaselessOrder {
  def compare(self: AnyRef, a: String, b: String): Int = a.compareToIgnoreCase(b)
}
