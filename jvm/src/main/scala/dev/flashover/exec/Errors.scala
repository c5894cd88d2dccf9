package dev.flashover.exec

import java.util.regex.Pattern

import scala.util.Try

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke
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
    case _: InputFileName | _: InputFileBlockStart | _: InputFileBlockLength => true
    case _: And | _: Or | _: Not | _: BinaryComparison | _: In | _: InSet => true
    case _: IsNull | _: IsNotNull | _: If | _: CaseWhen | _: Coalesce => true
    case _: Upper | _: Lower | _: Length | _: Substring | _: Concat | _: ConcatWs => true
    case _: String2TrimExpression | _: StringPredicate => true
    case _: GetDateField | _: GetTimeField | _: GetStructField => true
    case _: CreateNamedStruct | _: CreateArray => true
    case _: InitCap | _: Ascii | _: Chr | _: SoundEx | _: OctetLength | _: BitLength => true
    case _: StringInstr | _: StringLocate | _: StringReplace | _: SubstringIndex => true
    case _: FindInSet | _: Levenshtein | _: Hex | _: Bin | _: HashExpression[_] => true
    case _: Md5 | _: Sha1 | _: Sha2 | _: Crc32 => true
    case _: BitwiseNot | _: BitwiseCount | _: ShiftLeft | _: ShiftRight => true
    case _: Greatest | _: Least | _: IsNaN | _: NaNvl | _: AtLeastNNonNulls => true
    case _: DateAdd | _: DateSub | _: DateDiff | _: PreciseTimestampConversion => true
    case _: UnaryMathExpression | _: BinaryMathExpression => expression.dataType == DoubleType
    case call: StaticInvoke => call.functionName == "readSidePadding"
    case cast: Cast =>
      Seq(cast.child.dataType, cast.dataType).forall(isPlain) &&
      (!isAnsi(cast) || Cast.canUpCast(cast.child.dataType, cast.dataType))
    case _: Add | _: Subtract | _: Multiply if holdsEveryResult(expression.dataType) => true
    case arithmetic: BinaryArithmetic => isPlain(arithmetic.dataType) && !isAnsi(arithmetic)
    case RLike(_, pattern) => groupCount(pattern).nonEmpty
    case Like(_, StringLiteral(pattern), escape) => !pattern.contains(escape)
    case StringSplit(_, pattern, _) => groupCount(pattern).nonEmpty
    case RegExpReplace(_, pattern, StringLiteral(replacement), _) =>
      groupCount(pattern).nonEmpty && !replacement.exists("$\\".contains(_))
    case RegExpExtract(_, pattern, IntegerLiteral(group)) =>
      group >= 0 && groupCount(pattern).exists(group <= _)
    case _ => false
  }

  /** A decimal result has all the digits that it may need, until that would be over 38. */
  private def holdsEveryResult(dataType: DataType) = dataType match {
    case decimal: DecimalType => decimal.precision < DecimalType.MAX_PRECISION
    case _ => dataType == DoubleType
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
