package dev.flashover.describe

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero
import org.apache.spark.sql.catalyst.util.ArrayData
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types._

import dev.flashover.SparkRelease.since
import dev.flashover.describe.NestedOptions.within

/**
 * Where this release of Spark computes a function otherwise than C does, which follows 4.1.2. If it is
 * not known which patch release brought a change, the ranges take in all that may differ.
 */
private[flashover] object Differences {
  private val before3_4_2 = !since("3.4.2")
  private val before4_0 = !since("4.0.0")
  private val before4_1 = !since("4.1.0")
  private val before4_1_2 = !since("4.1.2")
  private val from4_3 = since("4.3.0")
  private val roundsTwice = !since("3.4.2", "3.5.1")
  private val likeSplitsPairs = !since("3.5.8", "4.0.2", "4.1.2")
  private val regexCountsCodePoints = since("3.5.11", "4.0.3", "4.1.3", "4.2.1")
  private val isJava8 = JavaRelease.number == 8

  private lazy val setsNormalize =
    ArrayDistinct(CreateArray(Seq(Literal(-0.0))))
      .eval()
      .asInstanceOf[ArrayData]
      .getDouble(0)
      .equals(0.0)

  private val Narrow = Set[DataType](ByteType, ShortType, IntegerType)
  private val Trimmed =
    Narrow ++ Seq(LongType, BooleanType, DateType, TimestampType, TimestampNTZType)

  /** An expression for which C gives this release's values. */
  def respelled(expression: Expression): Option[Expression] = Some(expression).collect {
    case cast @ From(TimestampType, _) if before4_0 && Narrow(cast.dataType) && isLegacy(cast) =>
      cast.copy(child = cast.copy(dataType = LongType))
    case cast @ From(TimestampType, _) if before4_1 && cast.dataType.isInstanceOf[DecimalType] =>
      cast.copy(child = cast.copy(dataType = DoubleType))
    case ToDegrees(x) if isJava8 => scaled(x, 180, math.Pi)
    case ToRadians(x) if isJava8 => Multiply(scaled(x, 1, 180), Literal(math.Pi), EvalMode.LEGACY)
    case raise: RaiseError if before4_0 => Deferred(raise, Nil)
  }

  /** The children, as this release takes them. */
  def arguments(expression: Expression): Seq[Expression] = expression.dataType match {
    case ArrayType(item, _) if isReal(item) && makesSet(expression) && setsNormalize =>
      val value = NamedLambdaVariable("item", item, nullable = true, ExprId(-1))
      expression.children.map(
        ArrayTransform(_, LambdaFunction(NormalizeNaNAndZero(value), Seq(value))))
    case _ => expression.children
  }

  /** A test for the rows on which this release differs, which Spark then answers. */
  def disputed(expression: Expression): Option[Expression] = Some(expression).collect {
    case cast @ From(StringType, text) if before3_4_2 && Trimmed(cast.dataType) =>
      has(text, "[\\x00-\\x08\\x0e-\\x1b\\x7f]")
    case cast @ From(_: DayTimeIntervalType, interval)
        if before4_0 && cast.dataType.isInstanceOf[DecimalType] =>
      reaches(interval, 1e18.toLong)
    case Like(_, pattern, _) if likeSplitsPairs && mayHavePair(pattern) => has(pattern, Pair)
    case search: RegExpInStr if regexCountsCodePoints => has(search.subject, Pair)
    case _: ToNumber | _: TryToNumber if before4_1_2 => Not(has(expression.children.head, "[0-9]"))
    case StringTranslate(_, _, to) if from4_3 && !isConstantWithout(to, _ == 0) => has(to, "\\x00")
    case _: Ceil | _: Floor
        if Options.mode(expression).contains("ansi") &&
          expression.children.head.dataType == DoubleType =>
      reaches(expression.children.head, 9e18)
    // It evaluates the item even so.
    case ArrayAppend(array, item) if item.children.nonEmpty => IsNull(array)
  }

  /** Why this release's values cannot be had. */
  def refusal(expression: Expression): Option[String] = Some(expression).collect {
    case cast: Cast if membersDiffer(cast) =>
      "casts these members in its own way"
    case Multiply(Digits(left, _), Digits(right, _), _) if roundsTwice && left + right > 38 =>
      "rounds a wide product twice"
    case _: Divide | _: DecimalDivideWithOverflowCheck
        if roundsTwice && hasWideQuotient(expression) =>
      "rounds a wide quotient twice"
    case _
        if makesSet(expression) && within(expression.dataType)
          .drop(2)
          .exists(isReal) && setsNormalize =>
      "normalizes the floats within a set's items"
    case zip: MapZipWith
        if isReal(zip.keyType) &&
          !Shim.setting("spark.sql.mapZipWithUsesJavaCollections").contains(true) =>
      "takes no two keys of NaN for equal"
    case GetJsonObject(_, path)
        if before4_0 && !isConstantWithout(path, _ == '?') && path.foldable =>
      "may not take a question mark in a path"
    case _: Cast | _: StaticInvoke
        if from4_3 && (expression +: expression.children).map(_.dataType).exists(isOddTime) =>
      "has its own rules for a TIME that is not in microseconds"
  }

  /** Why this Java's matches cannot be had. */
  def doubtAboutPatterns(expression: Expression): Option[String] = {
    val patterns = expression match {
      case _: RLike | _: RegExpExtractBase | _: RegExpReplace | _: StringSplit =>
        expression.children.slice(1, 2)
      case _: StringToMap => expression.children.tail
      case _ => Nil
    }
    patterns
      .collect { case Literal(text, _) => s"$text" }
      .flatMap(JavaRelease.doubtAbout)
      .headOption
  }

  private object From {
    def unapply(cast: Cast): Option[(DataType, Expression)] =
      Some((cast.child.dataType, cast.child))
  }

  private object Digits {
    def unapply(value: Expression): Option[(Int, Int)] =
      Some(value.dataType).collect { case decimal: DecimalType =>
        (decimal.precision, decimal.scale)
      }
  }

  private def makesSet(expression: Expression) = expression match {
    case _: ArrayDistinct | _: ArrayUnion | _: ArrayIntersect | _: ArrayExcept => true
    case _ => false
  }

  private def isLegacy(cast: Cast) = cast.evalMode == EvalMode.LEGACY

  private def isReal(dataType: DataType) = dataType == FloatType || dataType == DoubleType

  private def isOddTime(dataType: DataType) =
    Shim.isTime(dataType) && dataType.typeName != "time(6)"

  /** C casts the members itself, so they are neither respelled nor disputed. */
  private def membersDiffer(cast: Cast): Boolean = {
    val (from, to) = (cast.child.dataType, cast.dataType)
    NestedOptions.members(from).zip(NestedOptions.members(to)).exists { case (before, after) =>
      val single = cast.copy(child = Literal(null, before), dataType = after)
      respelled(single).orElse(disputed(single)).nonEmpty || membersDiffer(single)
    }
  }

  /** Whether a quotient can lie within 10^-38 of a half of its last digit. */
  private def hasWideQuotient(division: Expression): Boolean = division +: division.children match {
    case Seq(Digits(_, scale), Digits(_, above), Digits(digits, below)) =>
      digits + scale + (above - below - scale).max(0) >= 38
    case _ => false
  }

  /** A character that takes two of Java's. */
  private val Pair = "[^\\x00-\\uffff]"

  private def mayHavePair(text: Expression) = !isConstantWithout(text, Character.isSurrogate)

  private def isConstantWithout(text: Expression, test: Char => Boolean) = text match {
    case Literal(value, _) => !String.valueOf(value).exists(test)
    case _ => false
  }

  private def has(text: Expression, pattern: String): Expression = RLike(text, Literal(pattern))

  private def reaches(value: Expression, size: Any): Expression =
    GreaterThanOrEqual(Abs(value, failOnError = true), Literal(size, value.dataType))

  private def scaled(x: Expression, times: Double, over: Double): Expression =
    Divide(Multiply(x, Literal(times), EvalMode.LEGACY), Literal(over), EvalMode.LEGACY)
}
