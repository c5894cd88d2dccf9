package dev.flashover.describe

import scala.util.Try

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.util.DateTimeUtils
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types._

import dev.flashover.describe.Describe.list

/** The options of the few expressions that depend on more than their parameters. */
private[describe] object Particulars {
  def of(expression: Expression): Iterable[String] = expression match {
    case _: Upper => LetterCases.upper
    case _: Lower => LetterCases.lower
    case _: InitCap => LetterCases.title ++ LetterCases.lower
    case _: Asinh | _: Acosh => Some(list("formula", hyperbolicFormula))
    case insert: ArrayInsert if new Parameters(insert).get[Any]("legacyNegativeIndex").isEmpty =>
      Some(list("legacyNegativeIndex", true))
    case _: StringSplit =>
      Shim.setting("spark.sql.legacy.truncateForEmptyRegexSplit").map(list("truncates", _))
    case _: UTCTimestamp | _: ConvertTimezone | _: MakeTimestamp => namedZones(expression)
    case cast: Cast => fields(cast.dataType).orElse(fields(cast.child.dataType))
    case json: JsonToStructs => Some(RecordOptions.ofFromJson(json))
    case json: StructsToJson => Some(RecordOptions.ofToJson(json))
    case _ => Nil
  }

  /** One of `src/runtime/math.h`. Patch releases have changed it, so Spark is asked. */
  private lazy val hyperbolicFormula: Int = {
    def asinh(x: Double) = Asinh(Literal(x)).eval().asInstanceOf[Double]
    if (asinh(1e300).isInfinite) 0 else if (asinh(1e-20) == 0) 1 else 2
  }

  /** Nothing if a name is wrong, which Spark then reports. */
  private def namedZones(expression: Expression): Option[String] = {
    val names = expression.children.collect { case StringLiteral(name) => name }
    Try(list("zones", names.map(name => Zones.describe(DateTimeUtils.getZoneId(name))))).toOption
  }

  /** An interval's first and last, where the year is 0 and the second 5. */
  private def fields(dataType: DataType): Option[String] = Some(dataType).collect {
    case YearMonthIntervalType(first, last) => list("fields", first, last)
    case DayTimeIntervalType(first, last) => list("fields", first + 2, last + 2)
  }
}
