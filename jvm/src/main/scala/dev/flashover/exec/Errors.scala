package dev.flashover.exec

import java.util.regex.Pattern

import scala.util.Try

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero
import org.apache.spark.sql.types._

import dev.flashover.describe.{Options, SubqueryValue}

/**
 * Tells which expressions are safe to evaluate on rows where Spark would not. Whatever is not
 * listed here is taken to be able to fail, which costs only a fallback.
 */
object Errors {
  def canRaise(expression: Expression): Boolean = expression.exists(!isSafe(_))

  private def isSafe(expression: Expression): Boolean = expression match {
    case _: Attribute | _: BoundReference | _: Literal | SubqueryValue() => true
    case _: Alias | _: TaggingExpression | _: UnscaledValue | _: NormalizeNaNAndZero => true
    case _: And | _: Or | _: Not | _: BinaryComparison | _: In | _: InSet => true
    case _: IsNull | _: IsNotNull | _: If | _: CaseWhen | _: Coalesce => true
    case _: Upper | _: Lower | _: Length | _: Substring | _: Concat | _: ConcatWs => true
    case _: String2TrimExpression | _: StringPredicate => true
    case _: GetDateField | _: GetTimeField | _: GetStructField => true
    case cast: Cast =>
      Seq(cast.child.dataType, cast.dataType).forall(isPlain) &&
      (!isAnsi(cast) || Cast.canUpCast(cast.child.dataType, cast.dataType))
    case _: Add | _: Subtract | _: Multiply if expression.dataType == DoubleType => true
    case arithmetic: BinaryArithmetic => isPlain(arithmetic.dataType) && !isAnsi(arithmetic)
    case RLike(_, pattern) => groupCount(pattern).nonEmpty
    case RegExpExtract(_, pattern, IntegerLiteral(group)) =>
      group >= 0 && groupCount(pattern).exists(group <= _)
    case _ => false
  }

  private def isAnsi(expression: Expression) = Options.mode(expression).contains("ansi")

  private def isPlain(dataType: DataType) = dataType match {
    case _: NumericType | _: StringType | BooleanType => true
    case _ => false
  }

  private def groupCount(pattern: Expression): Option[Int] = pattern match {
    case Literal(text, _) => Try(Pattern.compile(text.toString).matcher("").groupCount).toOption
    case _ => None
  }
}
