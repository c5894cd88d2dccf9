package dev.flashover.udf

import scala.annotation.varargs

import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction
import org.apache.spark.sql.catalyst.expressions.{Cast, Expression, Literal}
import org.apache.spark.sql.types.DataType

/**
 * A column for a [[ColumnarFunction]]. The operations have cuDF's names, and the meaning of the SQL
 * function that each calls, in ANSI mode. A row on which one fails goes to the original UDF.
 */
sealed class Column private[flashover] (private[flashover] val expression: Expression)
    extends AutoCloseable {

  /** Any of Spark's functions that compile, with this column as its first argument. */
  @varargs def call(function: String, others: Column*): Column =
    new Column(UnresolvedFunction(function, (this +: others).map(_.expression), false))

  /** To a type as SQL spells it. */
  def castTo(sqlType: String): Column = new Column(Cast(expression, DataType.fromDDL(sqlType)))

  def add(other: Column): Column = call("+", other)
  def sub(other: Column): Column = call("-", other)
  def mul(other: Column): Column = call("*", other)
  def trueDiv(other: Column): Column = call("/", other)
  def div(other: Column): Column = call("div", other)
  def mod(other: Column): Column = call("%", other)
  def pmod(other: Column): Column = call("pmod", other)
  def pow(other: Column): Column = call("pow", other)
  def abs(): Column = call("abs")
  def sqrt(): Column = call("sqrt")
  def exp(): Column = call("exp")
  def log(): Column = call("ln")
  def sin(): Column = call("sin")
  def cos(): Column = call("cos")
  def floor(): Column = call("floor")
  def ceil(): Column = call("ceil")
  def rint(): Column = call("rint")
  def bitAnd(other: Column): Column = call("&", other)
  def bitOr(other: Column): Column = call("|", other)
  def bitXor(other: Column): Column = call("^", other)
  def shiftLeft(bits: Column): Column = call("shiftleft", bits)
  def shiftRight(bits: Column): Column = call("shiftright", bits)

  def equalTo(other: Column): Column = call("=", other)
  def notEqualTo(other: Column): Column = equalTo(other).not()
  def lessThan(other: Column): Column = call("<", other)
  def lessOrEqualTo(other: Column): Column = call("<=", other)
  def greaterThan(other: Column): Column = call(">", other)
  def greaterOrEqualTo(other: Column): Column = call(">=", other)
  def and(other: Column): Column = call("and", other)
  def or(other: Column): Column = call("or", other)
  def not(): Column = call("not")
  def isNull(): Column = call("isnull")
  def isNotNull(): Column = call("isnotnull")
  def isNan(): Column = call("isnan")
  def replaceNulls(other: Column): Column = call("coalesce", other)

  /** Each row computes only the side that it takes. */
  def ifElse(yes: Column, no: Column): Column = call("if", yes, no)

  /** Leaves to the original UDF the rows for which `condition` is not true. */
  def deferUnless(condition: Column): Column =
    condition.ifElse(this, Scalar.fromString("defer").call("raise_error"))

  def lower(): Column = call("lower")
  def upper(): Column = call("upper")
  def strip(): Column = call("trim")
  def getCharLengths(): Column = call("length")
  def getByteCount(): Column = call("octet_length")
  def stringConcatenate(other: Column): Column = call("concat", other)
  def startsWith(other: Column): Column = call("startswith", other)
  def endsWith(other: Column): Column = call("endswith", other)
  def stringContains(other: Column): Column = call("contains", other)
  def stringReplace(target: Column, by: Column): Column = call("replace", target, by)
  def urlDecode(): Column = call("url_decode")
  def urlEncode(): Column = call("url_encode")
  def getJSONObject(path: Column): Column = call("get_json_object", path)

  /** Characters count from 0, and `end` is not included. */
  def substring(start: Int, end: Int): Column =
    call("substring", Scalar.fromInt(start + 1), Scalar.fromInt(end - start))

  def containsRe(pattern: String): Column = call("rlike", Scalar.fromString(pattern))
  def matchesRe(pattern: String): Column = containsRe(s"\\A(?:$pattern)")
  def extractRe(pattern: String, group: Int): Column =
    call("regexp_extract", Scalar.fromString(pattern), Scalar.fromInt(group))
  def replaceRegex(pattern: String, by: Column): Column =
    call("regexp_replace", Scalar.fromString(pattern), by)
  def stringSplitRecord(pattern: String): Column = call("split", Scalar.fromString(pattern))

  def countElements(): Column = call("array_size")
  def extractListElement(index: Int): Column = call("get", Scalar.fromInt(index))
  def listContains(item: Column): Column = call("array_contains", item)

  def year(): Column = call("year")
  def month(): Column = call("month")
  def day(): Column = call("day")
  def hour(): Column = call("hour")
  def minute(): Column = call("minute")
  def second(): Column = call("second")

  /** A column holds no memory. This is for code that was written for cuDF. */
  override def close(): Unit = ()
}

/** A column with one value in every row. */
final class Scalar private (value: Expression) extends Column(value)

object Scalar {
  def fromBool(value: Boolean): Scalar = new Scalar(Literal(value))
  def fromInt(value: Int): Scalar = new Scalar(Literal(value))
  def fromLong(value: Long): Scalar = new Scalar(Literal(value))
  def fromFloat(value: Float): Scalar = new Scalar(Literal(value))
  def fromDouble(value: Double): Scalar = new Scalar(Literal(value))
  def fromString(value: String): Scalar = new Scalar(Literal(value))
  def fromNull(): Scalar = new Scalar(Literal(null))
}
