package dev.flashover.lift.models

import java.text.Normalizer

/** java.lang.Character. Its methods for a `char` call these. */
object Characters {
  def isDigit(point: Int): Boolean = property("isDigit", point) != 0
  def isLetter(point: Int): Boolean = property("isLetter", point) != 0
  def isLetterOrDigit(point: Int): Boolean = property("isLetterOrDigit", point) != 0
  def isAlphabetic(point: Int): Boolean = property("isAlphabetic", point) != 0
  def isLowerCase(point: Int): Boolean = property("isLowerCase", point) != 0
  def isUpperCase(point: Int): Boolean = property("isUpperCase", point) != 0
  def isWhitespace(point: Int): Boolean = property("isWhitespace", point) != 0
  def getType(point: Int): Int = property("type", point)
  def getNumericValue(point: Int): Int = property("numericValue", point)
  def toLowerCase(point: Int): Int = point + property("lower", point)
  def toUpperCase(point: Int): Int = point + property("upper", point)
  def toTitleCase(point: Int): Int = point + property("title", point)
  def toString(point: Int): String = new String(Character.toChars(point))

  def digit(point: Int, radix: Int): Int = {
    val value = property("digit", point)
    if (value < radix && radix >= 2 && radix <= 36) value else -1
  }

  private def property(name: String, point: Int): Int =
    Routines.property(Planned.characterTable(name), point)
}

/** java.text.Normalizer. Text beyond the Latin alphabets defers. */
object Normalizers {
  def normalize(input: CharSequence, form: Normalizer.Form): String = {
    val (text, table) = (input.toString, Planned.decompositions(form))
    var done = ""
    for (at <- 0 until text.length) {
      val unit = text.charAt(at).toInt
      done = done.concat(if (unit < table.length) table(unit) else Routines.defer())
    }
    done
  }
}
