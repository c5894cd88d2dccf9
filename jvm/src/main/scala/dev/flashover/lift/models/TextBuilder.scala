package dev.flashover.lift.models

/** java.lang.StringBuilder. Appending to a string that was made by appending does not copy it. */
class TextBuilder(first: String) extends CharSequence with Appendable {
  private var text: String = first.toString

  def this() = this("")
  def this(first: CharSequence) = this(first.toString)
  def this(capacity: Int) = this(if (capacity < 0) throw new NegativeArraySizeException else "")

  override def toString: String = text
  override def length(): Int = text.length
  override def charAt(at: Int): Char = text.charAt(at)
  override def subSequence(from: Int, to: Int): CharSequence = text.substring(from, to)
  override def chars(): java.util.stream.IntStream = text.chars()
  def substring(from: Int): String = text.substring(from)
  def substring(from: Int, to: Int): String = text.substring(from, to)
  def indexOf(part: String): Int = text.indexOf(part)
  def indexOf(part: String, from: Int): Int = text.indexOf(part, from)
  def lastIndexOf(part: String): Int = text.lastIndexOf(part)
  def lastIndexOf(part: String, from: Int): Int = text.lastIndexOf(part, from)
  def codePointAt(at: Int): Int = text.codePointAt(at)
  def getChars(from: Int, to: Int, units: Array[Char], start: Int): Unit =
    text.getChars(from, to, units, start)
  def trimToSize(): Unit = ()
  def ensureCapacity(capacity: Int): Unit = ()

  override def append(unit: Char): TextBuilder =
    if (Routines.isAmongConstants(text)) append(String.valueOf(unit))
    else becomes(Routines.appendUnit(text, unit))
  override def append(more: CharSequence): TextBuilder = append(more: AnyRef)
  override def append(more: CharSequence, from: Int, to: Int): TextBuilder = {
    val all = String.valueOf(more)
    if (from < 0 || from > to || to > all.length) Routines.defer()
    append(all.substring(from, to))
  }

  def append(more: String): TextBuilder = becomes(text.concat(Strings.orNullWord(more)))
  def append(more: AnyRef): TextBuilder = append(String.valueOf(more))
  def append(more: StringBuffer): TextBuilder = append(more: AnyRef)
  def append(units: Array[Char]): TextBuilder = append(new String(units))
  def append(units: Array[Char], from: Int, count: Int): TextBuilder = append(
    new String(units, from, count))
  def append(value: Boolean): TextBuilder = append(String.valueOf(value))
  def append(value: Int): TextBuilder = append(String.valueOf(value))
  def append(value: Long): TextBuilder = append(String.valueOf(value))
  def append(value: Float): TextBuilder = append(String.valueOf(value))
  def append(value: Double): TextBuilder = append(String.valueOf(value))
  def appendCodePoint(point: Int): TextBuilder = append(Character.toChars(point))

  def insert(at: Int, more: String): TextBuilder = replace(at, at, Strings.orNullWord(more))
  def insert(at: Int, more: AnyRef): TextBuilder = insert(at, String.valueOf(more))
  def insert(at: Int, unit: Char): TextBuilder = insert(at, String.valueOf(unit))
  def insert(at: Int, value: Int): TextBuilder = insert(at, String.valueOf(value))
  def insert(at: Int, value: Long): TextBuilder = insert(at, String.valueOf(value))
  def insert(at: Int, more: CharSequence): TextBuilder = insert(at, more: AnyRef)
  def insert(at: Int, units: Array[Char]): TextBuilder = insert(at, new String(units))
  def repeat(more: CharSequence, count: Int): TextBuilder =
    append(Strings.repeat(String.valueOf(more), count))
  def repeat(point: Int, count: Int): TextBuilder = repeat(Characters.toString(point), count)
  def delete(from: Int, to: Int): TextBuilder = replace(from, to, "")
  def deleteCharAt(at: Int): TextBuilder = becomes(
    text.substring(0, at).concat(text.substring(at + 1)))
  def setCharAt(at: Int, unit: Char): Unit = deleteCharAt(at).insert(at, unit)

  def replace(from: Int, to: Int, replacement: String): TextBuilder = {
    if (from > to) throw new StringIndexOutOfBoundsException
    becomes(
      text.substring(0, from).concat(replacement).concat(text.substring(Math.min(to, text.length))))
  }

  def setLength(length: Int): Unit =
    if (length == 0) becomes("")
    else if (length > text.length) Routines.defer()
    else becomes(text.substring(0, length))

  /** A surrogate pair keeps its order. */
  def reverse(): TextBuilder = {
    val forwards = text
    var end = forwards.length
    text = ""
    while (end > 0) {
      val isPair =
        end > 1 && Character.isSurrogatePair(forwards.charAt(end - 2), forwards.charAt(end - 1))
      if (isPair) append(forwards.charAt(end - 2))
      append(forwards.charAt(end - 1))
      end -= (if (isPair) 2 else 1)
    }
    this
  }

  private def becomes(changed: String): TextBuilder = {
    text = changed
    this
  }
}

final class TextBuffer(first: String) extends TextBuilder(first) {
  def this() = this("")
  def this(first: CharSequence) = this(first.toString)
  def this(capacity: Int) = this(if (capacity < 0) throw new NegativeArraySizeException else "")
}

/** java.util.StringJoiner. */
final class TextJoiner(between: CharSequence, before: CharSequence, after: CharSequence) {
  private val separator = between.toString
  private val prefix = before.toString
  private val suffix = after.toString
  private var text = prefix
  private var hasParts = false
  private var ifEmpty: String = _

  def this(between: CharSequence) = this(between, "", "")

  def add(part: CharSequence): TextJoiner = {
    text = (if (hasParts) text.concat(separator) else text).concat(String.valueOf(part))
    hasParts = true
    this
  }

  def setEmptyValue(value: CharSequence): TextJoiner = {
    ifEmpty = value.toString
    this
  }

  def length(): Int = toString.length
  override def toString: String =
    if (hasParts || (ifEmpty eq null)) text.concat(suffix) else ifEmpty
}
