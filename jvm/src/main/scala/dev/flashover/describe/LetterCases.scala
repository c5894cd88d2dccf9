package dev.flashover.describe

import java.util.Locale

import scala.collection.concurrent.TrieMap
import scala.collection.mutable.ArrayBuffer

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types.StringType
import org.apache.spark.unsafe.types.UTF8String

/** The tables of `src/runtime/letter_case.h`, from Spark's own answer for each character. */
private[describe] object LetterCases {
  private val CapitalSigma = 0x3a3
  private val LanguagesWithRules = Set("az", "el", "hy", "lt", "tr")
  private val Text = BoundReference(0, StringType, nullable = false)

  private val tables = TrieMap.empty[(String, Option[Any]), String]

  def upper: Option[String] = table("upper", Upper(Text))
  def lower: Option[String] = table("lower", Lower(Text))
  def title: Option[String] = table("title", InitCap(Text))

  /** Nothing under the rules of a language, which look at a letter's neighbours. */
  private def table(name: String, function: Expression): Option[String] =
    Option.unless(LanguagesWithRules(Locale.getDefault.getLanguage)) {
      val byIcu = Shim.setting("spark.sql.icu.caseMappings.enabled")
      tables.getOrElseUpdate((name, byIcu), describe(name, recased(function, _)))
    }

  /** Each character is a word of its own. */
  private def recased(function: Expression, points: Seq[Int]): Seq[Int] = {
    val words = points.map(point => new String(Character.toChars(point))).mkString(" ")
    function.eval(InternalRow(UTF8String.fromString(words))).toString.codePoints.toArray.toSeq
  }

  /** The first two planes have all the scripts with cases, in few of their blocks. */
  private def cased(recase: Seq[Int] => Seq[Int]): Iterator[Int] =
    ((0x21 until Character.MIN_SURROGATE) ++ (Character.MAX_SURROGATE + 1 until 0x20000))
      .filter(Character.getType(_) != Character.OTHER_LETTER)
      .grouped(64)
      .filter(block => recase(block).filter(_ != ' ') != block)
      .flatMap(_.iterator)

  private final case class Run(first: Int, last: Int, step: Int, shift: Int, more: Seq[Int]) {
    def takes(next: Run): Boolean = {
      val gap = next.first - last
      shift == next.shift && more == next.more && step > 0 && next.step > 0 &&
      (gap == step || (first == last && gap == 2))
    }
  }

  private def describe(name: String, recase: Seq[Int] => Seq[Int]): String = {
    val runs = ArrayBuffer.empty[Run]
    for (point <- cased(recase)) {
      val points = recase(Seq(point))
      val needsNeighbours = point == CapitalSigma && points.head != point
      val next = Run(point, point, if (needsNeighbours) 0 else 1, points.head - point, points.tail)
      if (points != Seq(point)) runs.lastOption.filter(_.takes(next)) match {
        case Some(run) => runs(runs.size - 1) = run.copy(last = point, step = point - run.last)
        case None => runs += next
      }
    }
    val described =
      runs.map(run => Describe.list(run.first.toString, run.last, run.step, run.shift, run.more))
    Describe.list(name, described)
  }
}
