package dev.flashover.describe

import scala.collection.mutable.ArrayBuffer

import com.ibm.icu.lang.{UCharacter, UProperty}
import com.ibm.icu.util.ULocale
import org.apache.spark.sql.catalyst.util.CollationAwareUTF8String
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.unsafe.types.UTF8String

/** The tables of `src/runtime/letter_case.h`, from Spark's own answer for each character. */
private[describe] object LetterCases {
  private val CapitalSigma = 0x3a3
  private val LanguagesWithRules = Set("az", "el", "hy", "lt", "tr")

  /** Nothing under the rules of the JDK or of a language, which look at a letter's neighbours. */
  private def ifPlain(table: => String): Option[String] = {
    val byIcu = SQLConf.get.getConf(SQLConf.ICU_CASE_MAPPINGS_ENABLED)
    if (byIcu && !LanguagesWithRules(ULocale.getDefault.getLanguage)) Some(table) else None
  }

  def upper: Option[String] = ifPlain(upperTable)
  def lower: Option[String] = ifPlain(lowerTable)
  def title: Option[String] = ifPlain(titleTable)

  private lazy val upperTable = describe("upper", CollationAwareUTF8String.toUpperCase(_))
  private lazy val lowerTable = describe("lower", CollationAwareUTF8String.toLowerCase(_))
  private lazy val titleTable = describe("title", CollationAwareUTF8String.toTitleCaseICU)

  /** The first two planes have all the scripts with cases. */
  private lazy val cased =
    (0 until 0x20000).filter(UCharacter.hasBinaryProperty(_, UProperty.CASE_SENSITIVE))

  private final case class Run(first: Int, last: Int, step: Int, shift: Int, more: Seq[Int]) {
    def takes(next: Run): Boolean = {
      val gap = next.first - last
      shift == next.shift && more == next.more && step > 0 && next.step > 0 &&
      (gap == step || (first == last && gap == 2))
    }
  }

  private def describe(name: String, recase: UTF8String => UTF8String): String = {
    val runs = ArrayBuffer.empty[Run]
    for (point <- cased) {
      val answer = recase(UTF8String.fromString(Character.toString(point))).toString
      val points = answer.codePoints.toArray.toSeq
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
