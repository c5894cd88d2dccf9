package dev.flashover.lift.models

import java.util.Locale

/** Properties of characters, from this JDK, as `src/runtime/jvm/strings.h` reads them. */
private object CharacterTables {
  private val Unsure = Int.MinValue
  private val made = new java.util.concurrent.ConcurrentHashMap[String, Array[Int]]

  def apply(property: String): Array[Int] =
    made.computeIfAbsent(property, name => table(valueOf(name)))

  private def valueOf(property: String): Int => Int = {
    def flag(test: Int => Boolean): Int => Int = point => if (test(point)) 1 else 0
    property match {
      case "digit" => Character.digit(_: Int, 36)
      case "numericValue" => Character.getNumericValue(_: Int)
      case "type" => Character.getType(_: Int)
      case "isDigit" => flag(Character.isDigit(_: Int))
      case "isLetter" => flag(Character.isLetter(_: Int))
      case "isLetterOrDigit" => flag(Character.isLetterOrDigit(_: Int))
      case "isAlphabetic" => flag(Character.isAlphabetic)
      case "isLowerCase" => flag(Character.isLowerCase(_: Int))
      case "isUpperCase" => flag(Character.isUpperCase(_: Int))
      case "isWhitespace" => flag(Character.isWhitespace(_: Int))
      case "lower" => point => Character.toLowerCase(point) - point
      case "upper" => point => Character.toUpperCase(point) - point
      case "title" => point => Character.toTitleCase(point) - point
      case "lowerInText" => inText(_.toLowerCase(Locale.ROOT))
      case "upperInText" => inText(_.toUpperCase(Locale.ROOT))
    }
  }

  /** How far a unit moves, where that is one unit whatever its neighbours are. */
  private def inText(change: String => String)(unit: Int): Int =
    if (Character.isHighSurrogate(unit.toChar)) {
      val first = Character.toCodePoint(unit.toChar, Character.MIN_LOW_SURROGATE)
      def hasCase(point: Int) =
        Character.toLowerCase(point) != point || Character.toUpperCase(point) != point
      if (first < 0x20000 && (first until first + 1024).exists(hasCase)) Unsure else 0
    } else if (Character.getType(unit) == Character.OTHER_LETTER) 0
    else {
      val changed = change(unit.toChar.toString)
      if (changed.length != 1 || unit == 'Σ' && changed != "Σ") Unsure else changed.head - unit
    }

  private def table(value: Int => Int): Array[Int] = {
    val table = Array.newBuilder[Int] ++= (0 until 0x80).map(value)
    var last = 0
    for (point <- 0x80 to 0xffff) {
      val next = value(point)
      if (point == 0x80 || next != last) table += point += next
      last = next
    }
    (table += 0x10000 += Unsure).result()
  }
}
