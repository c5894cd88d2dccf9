package dev.flashover.lift.models

import java.util.function.{Function => JavaFunction}
import java.util.regex.{MatchResult, Pattern}
import java.util.stream.Stream

/** java.util.regex.Pattern. */
object Patterns {
  def compile(regex: String): Pattern = Planned.pattern(regex, 0)
  def compile(regex: String, flags: Int): Pattern = Planned.pattern(regex, flags)
  def matcher(self: Pattern, text: CharSequence): Search = new Search(self, text)
  def split(self: Pattern, text: CharSequence): Array[String] = split(self, text, 0)
  def splitAsStream(self: Pattern, text: CharSequence): Stream[String] =
    java.util.Arrays.stream(split(self, text))

  def matches(regex: String, text: CharSequence): Boolean =
    Routines.find(
      Planned.expression(compile(regex), Planned.Whole, withGroups = false),
      text.toString,
      0,
      new Array[Int](2))

  def split(self: Pattern, input: CharSequence, limit: Int): Array[String] = {
    val unit = Planned.onlyCharacter(self)
    if (unit >= 0) splitAtUnit(input.toString, unit, limit)
    else {
      val text = input.toString
      splitAtMatches(text, limit) { (from, spans) =>
        Routines.find(
          Planned.expression(self, Planned.First, withGroups = false),
          text,
          from,
          spans)
      }
    }
  }

  /** Scala's `split` at a character. */
  def splitAt(text: String, unit: Char): Array[String] =
    if (Character.isSurrogate(unit)) Routines.defer() else splitAtUnit(text, unit.toInt, 0)

  /** The same at any of them. */
  def splitAt(text: String, units: Array[Char]): Array[String] = {
    if (units.length == 0 || units.exists(Character.isSurrogate)) Routines.defer()
    val all = new String(units)
    splitAtMatches(text, 0) { (from, spans) =>
      var at = from
      while (at < text.length && all.indexOf(text.charAt(at).toInt) < 0) at += 1
      spans(0) = at
      spans(1) = at + 1
      at < text.length
    }
  }

  /** For a pattern that is not a constant. The row defers unless it is plain text, or quoted. */
  def splitAtLiteral(text: String, regex: String, limit: Int): Array[String] = {
    val literal =
      if (regex.startsWith("\\Q") && regex.indexOf("\\E") == regex.length - 2)
        regex.substring(2, regex.length - 2)
      else if (regex.length == 2 && regex.charAt(0) == '\\' && isSpecial(regex.charAt(1)))
        regex.substring(1)
      else if (regex.exists(isSpecial)) Routines.defer()
      else regex
    if (literal.isEmpty || literal.exists(Character.isSurrogate)) Routines.defer()
    splitAtMatches(text, limit) { (from, spans) =>
      spans(0) = text.indexOf(literal, from)
      spans(1) = spans(0) + literal.length
      spans(0) >= 0
    }
  }

  private def isSpecial(unit: Char): Boolean = "\\.^$|?*+()[{".indexOf(unit.toInt) >= 0

  private def splitAtUnit(all: String, unit: Int, limit: Int): Array[String] = {
    var end = all.length
    while (limit == 0 && end > 0 && all.charAt(end - 1) == unit) end -= 1
    val text = all.substring(0, end)
    var count = if (end == 0 && !all.isEmpty) 0 else 1
    var at = Routines.findUnit(text, unit, 0)
    while (at >= 0 && count != limit) {
      count += 1
      at = Routines.findUnit(text, unit, at + 1)
    }
    val parts = new Array[String](count)
    var index = 0
    var from = 0
    while (index < count) {
      val to = if (index == count - 1) end else Routines.findUnit(text, unit, from)
      parts(index) = text.substring(from, to)
      from = to + 1
      index += 1
    }
    parts
  }

  /** An empty match at the very start separates nothing. */
  private def splitAtMatches(text: String, limit: Int)(
      find: (Int, Array[Int]) => Boolean): Array[String] = {
    val spans = new Array[Int](2)
    var parts = new Array[String](8)
    var count = 0
    var from = 0
    var next = 0
    while (count + 1 != limit && next <= text.length && find(next, spans)) {
      if (spans(1) > 0) {
        parts(count) = text.substring(from, spans(0))
        count += 1
        if (count == parts.length) parts = java.util.Arrays.copyOf(parts, 2 * count)
      }
      from = spans(1)
      next = if (spans(0) == from) from + 1 else from
    }
    parts(count) = text.substring(from)
    count += 1
    while (limit == 0 && from > 0 && count > 0 && parts(count - 1).isEmpty) count -= 1
    java.util.Arrays.copyOf(parts, count)
  }
}

/** java.util.regex.Matcher, over the whole of its text. */
final class Search(val pattern: Pattern, input: CharSequence) {
  private var text: String = fixed(input)
  private val spans = new Array[Int](2 * Planned.groupCount(pattern) + 2)
  private var first = -1
  private var last = 0
  private var copied = 0

  def groupCount(): Int = Planned.groupCount(pattern)
  def matches(): Boolean = search(Planned.Whole, 0)
  def lookingAt(): Boolean = search(Planned.Prefix, 0)

  def find(): Boolean = {
    val from = if (last == first) last + 1 else last
    if (from > text.length) java.util.Arrays.fill(spans, -1)
    from <= text.length && search(Planned.First, from)
  }

  def find(from: Int): Boolean = {
    if (from < 0 || from > text.length) throw new IndexOutOfBoundsException
    reset().search(Planned.First, from)
  }

  def reset(): Search = {
    first = -1
    last = 0
    copied = 0
    this
  }

  def reset(input: CharSequence): Search = {
    text = fixed(input)
    reset()
  }

  def start(): Int = start(0)
  def end(): Int = end(0)
  def group(): String = group(0)
  def start(group: Int): Int = spans(2 * checked(group))
  def end(group: Int): Int = spans(2 * checked(group) + 1)
  def start(name: String): Int = start(numberOf(name))
  def end(name: String): Int = end(numberOf(name))
  def group(name: String): String = group(numberOf(name))

  def group(group: Int): String = {
    val from = start(group)
    if (from < 0) null else text.substring(from, spans(2 * group + 1))
  }

  def replaceAll(replacement: String): String = replace(all = true, _ => replacement)
  def replaceFirst(replacement: String): String =
    replace(all = false, { val sure = replacement.toString; _ => sure })
  def replaceAll(replacer: JavaFunction[MatchResult, String]): String =
    replace(all = true, search => replacer(search.asInstanceOf[MatchResult]))

  def results(): ObjectFlow = new ObjectFlow(new Pipe(sink =>
    while (find() && sink(toMatchResult)) ()))

  def toMatchResult: Search = {
    val copy = new Search(pattern, text)
    System.arraycopy(spans, 0, copy.spans, 0, spans.length)
    copy.first = first
    copy
  }

  def appendReplacement(out: StringBuffer, replacement: String): Search = {
    out.append(upToReplacement(replacement))
    this
  }

  def appendReplacement(out: java.lang.StringBuilder, replacement: String): Search = {
    out.append(upToReplacement(replacement))
    this
  }

  def appendTail(out: StringBuffer): StringBuffer = out.append(text.substring(copied))
  def appendTail(out: java.lang.StringBuilder): java.lang.StringBuilder =
    out.append(text.substring(copied))

  /** A matcher would see later changes to a builder. */
  private def fixed(input: CharSequence): String = input match {
    case text: String => text
    case _ => if (input eq null) throw new NullPointerException else Routines.defer()
  }

  private def search(use: Int, from: Int): Boolean = {
    val found =
      Routines.find(Planned.expression(pattern, use, withGroups = true), text, from, spans)
    first = if (found) spans(0) else -1
    if (found) last = spans(1)
    found
  }

  private def checked(group: Int): Int =
    if (first < 0) throw new IllegalStateException
    else if (spans(0) < 0) Routines.defer()
    else if (group < 0 || group > groupCount()) throw new IndexOutOfBoundsException
    else group

  private def numberOf(name: String): Int = {
    val names = Planned.groupNames(pattern)
    var group = 1
    while (group < names.length && !name.equals(names(group))) group += 1
    if (group < names.length) group else Routines.defer()
  }

  private def replace(all: Boolean, replacement: AnyRef => String): String = {
    reset()
    var done = ""
    var goesOn = true
    while (goesOn && find()) {
      done = done.concat(upToReplacement(replacement(this)))
      goesOn = all
    }
    done.concat(text.substring(copied))
  }

  private def upToReplacement(replacement: String): String = {
    val before = text.substring(copied, start())
    copied = last
    val isPlain = replacement.indexOf('$'.toInt) < 0 && replacement.indexOf('\\'.toInt) < 0
    if (isPlain) before.concat(replacement) else expand(before, replacement)
  }

  /** A group's number has as many digits as keep it valid. A faulty replacement defers. */
  private def expand(before: String, replacement: String): String = {
    def unitAt(at: Int): Int = if (at < replacement.length) replacement.charAt(at).toInt else -1
    def digitAt(at: Int): Int =
      if (unitAt(at) >= '0' && unitAt(at) <= '9') unitAt(at) - '0' else Short.MaxValue
    var done = before
    var at = 0
    while (at < replacement.length) {
      if (unitAt(at) != '$') {
        if (unitAt(at) == '\\') at += 1
        done =
          if (unitAt(at) < 0) Routines.defer() else Routines.appendUnit(done, unitAt(at).toChar)
      } else {
        at += 1
        var number = digitAt(at)
        if (unitAt(at) == '{' && replacement.indexOf('}'.toInt, at) > 0) {
          val close = replacement.indexOf('}'.toInt, at)
          number = numberOf(replacement.substring(at + 1, close))
          at = close
        } else {
          while (10 * number + digitAt(at + 1) <= groupCount()) {
            at += 1
            number = 10 * number + digitAt(at)
          }
        }
        val found = if (number > groupCount()) Routines.defer() else group(number)
        if (found ne null) done = done.concat(found)
      }
      at += 1
    }
    done
  }
}
