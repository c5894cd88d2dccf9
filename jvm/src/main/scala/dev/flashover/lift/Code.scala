package dev.flashover.lift

import scala.collection.mutable

import dev.flashover.describe.Describe.{list, quote}

/** The instructions that one walk writes, in the form of docs/neutral-form.md. */
private[lift] final class Code {
  private val registers = new StringBuilder
  private val body = mutable.ArrayBuffer.empty[(String, Seq[Any])]
  private val numbers = mutable.LinkedHashMap.empty[Known, Int]
  private val objects = mutable.LinkedHashMap.empty[Const, Int]
  private val patterns = mutable.LinkedHashMap.empty[(String, Int), Int]
  private var labels = 0
  private var site = ""

  /** For the results that nothing reads. */
  val ignored: Int = register('Z')

  def size: Int = body.size

  /** Besides the sorts of values, there are Z for a test's outcome and T for a column's bytes. */
  def register(sort: Char): Int = registers.append(sort).length

  def label(): Int = {
    labels += 1
    labels
  }

  def add(name: String, operands: Any*): Unit = body += name -> operands

  def compute(name: String, sort: Char, operands: Any*): Int = {
    val result = register(sort)
    body += name -> (result +: operands)
    result
  }

  /** The row defers if the routine fails. */
  def call(routine: String, sort: Char, operands: Any*): Int =
    compute("call", sort, 0 +: routine +: operands: _*)

  /** The same for one whose result is of no use. */
  def run(routine: String, operands: Any*): Unit =
    add("call", ignored +: 0 +: routine +: operands: _*)

  def place(label: Int): Unit = add("label", label)

  /** Places a label that only one jump leads to. */
  def resume(label: Int): Unit =
    if (body.lastOption.contains("jump" -> Seq(label))) body.remove(body.size - 1) else place(label)

  /** Names the place in the user's code, for the rows that defer from here on. */
  def mark(where: String): Unit = if (where != site) {
    site = where
    add("site", quote(where))
  }

  /** Of sort L, a reference that is only a tag. */
  def number(value: Known): Int = numbers.getOrElseUpdate(value, register(value.sort))
  def int(value: Int): Int = number(Known('I', value.toLong))
  def constant(value: Const): Int = objects.getOrElseUpdate(value, register('L'))

  def pattern(text: String, groups: Int): String =
    list("pattern", patterns.getOrElseUpdate(text -> groups, patterns.size))

  def unit(image: Image): String = {
    val references = objects.toList.map { case (Const(target), reg) =>
      reg -> image.reference(target)
    }
    val addressed = references.map { case (reg, to) =>
      if (to.isPointer) {
        val parts = Seq(to.tag, to.word.toInt, to.size, to.extra).map(int)
        list("call", reg, 0, "constant", "constants", parts)
      } else {
        val word = number(Known('J', to.word))
        list("call", reg, 0, "box", word) + list("tag", reg, to.tag, reg)
      }
    }
    list(
      "unit",
      list("registers", registers.toString),
      list("labels", labels),
      list(
        "patterns",
        patterns.keys.toList.map { case (text, groups) => list(quote(text), groups) }),
      image.description,
      list(
        "body",
        numbers.toList.map { case (value, reg) => list("const", reg, value.bits) },
        addressed,
        body.map { case (name, operands) => list(name, operands) }
      )
    )
  }
}
