package dev.flashover.exec

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator
import org.apache.spark.sql.catalyst.expressions.objects.{Invoke, StaticInvoke}
import org.apache.spark.sql.types._
import org.apache.spark.unsafe.types.UTF8String

import dev.flashover.describe._
import dev.flashover.describe.Describe.{dataType, list, quote}
import dev.flashover.lift.{Callee, Lifter}
import dev.flashover.rewrite.Rewritten

/**
 * Describes the bound expressions of one segment. Which functions can run is for C to say; this
 * throws [[Unsupported]] only for what the notation cannot or must not express.
 */
private final class ExpressionDescriber {
  import ExpressionDescriber._

  private var size = 0

  def describe(expression: Expression): String = describe(expression, depth = 0)

  private def describe(expression: Expression, depth: Int): String = {
    size += 1
    if (depth > MaxDepth) refuse(s"an expression is nested more than $MaxDepth deep")
    if (size > MaxSize) refuse(s"its expressions have more than $MaxSize parts")
    expression match {
      case column: BoundReference => list("column", column.ordinal)
      case Literal(value, valueType) => literal(value, valueType)
      // Only while planning: it is a literal by the time that the segment runs.
      case SubqueryValue() => literal(null, expression.dataType)
      case _: Deferred => plain("Deferred", expression)
      case rewritten: Rewritten =>
        call(
          "Rewritten",
          rewritten,
          rewritten.options,
          rewritten.arguments :+ rewritten.compiled,
          depth)
      case Callee(callee) =>
        if (!expression.deterministic && callee.arguments.forall(_.deterministic)) {
          refuse("it calls a UDF that is not deterministic")
        }
        val arguments = callee.arguments.map(describe(_, depth + 1))
        list(
          "call",
          "JvmUDF",
          dataType(callee.resultType),
          list("with", Lifter.lift(callee)),
          arguments)
      case Respelled(plainer) => describe(plainer, depth)
      case InSet(child, values) =>
        describe(In(child, values.toSeq.map(Literal(_, child.dataType))), depth)
      case own: SelfDescribing =>
        call(own.describedName, own, own.describedOptions, own.children, depth)
      case _ =>
        for (why <- Differences.refusal(expression)) refuse(s"this release of Spark $why")
        Differences.doubtAboutPatterns(expression).foreach(refuse)
        val (called, arguments) = expression match {
          case OlderForm(later, arguments) if !looksIntoUserType(expression) => (later, arguments)
          case _ => (name(expression), Differences.arguments(expression))
        }
        val usual = call(called, expression, Options.describe(expression), arguments, depth)
        Differences.disputed(expression).fold(usual) { test =>
          plain("If", expression, describe(test, depth + 1), plain("Deferred", expression), usual)
        }
    }
  }

  private def call(
      name: String,
      value: Expression,
      options: String,
      arguments: Seq[Expression],
      depth: Int
  ): String =
    list("call", name, dataType(value.dataType), options, arguments.map(describe(_, depth + 1)))
}

private object ExpressionDescriber {
  private val MaxDepth = 350
  private val MaxSize = 20000

  private def refuse(reason: String): Nothing = throw new Unsupported(reason)

  private def plain(name: String, value: Expression, arguments: String*): String =
    list("call", name, dataType(value.dataType), list("with"), arguments)

  private def name(expression: Expression): String = {
    def function = Options.sqlName(expression)
    def sparks(owner: Class[_]): String =
      if (owner.getName.startsWith("org.apache.spark.")) owner.getSimpleName.stripSuffix("$")
      else refuse(s"the function $function is not one of Spark's own")

    expression match {
      case udf: UserDefinedExpression => refuse(s"it calls the UDF ${udf.name}")
      case _ if !expression.deterministic && expression.children.forall(_.deterministic) =>
        refuse(s"the function $function is not deterministic")
      case _ if looksIntoUserType(expression) =>
        refuse(s"the function $function is not supported for a user-defined type")
      case In(_, values) if values.isEmpty => refuse("IN has an empty list")
      case ElementAt(parts, _, Some(_), _) if !parts.isInstanceOf[StringSplitSQL] =>
        refuse("split_part is not supported where its text is computed apart")
      case call: StaticInvoke => s"${sparks(call.staticObject)}.$function"
      case call: Invoke =>
        val owner = sparks(CodeGenerator.javaClass(call.targetObject.dataType))
        if (call.targetObject.dataType.isInstanceOf[ObjectType]) {
          refuse(s"the function that Spark computes with $owner is not supported")
        }
        s"$owner.$function"
      case _ => sparks(expression.getClass)
    }
  }

  /** C has such a value as its struct, which prints, casts and converts in other ways. */
  private def looksIntoUserType(expression: Expression): Boolean = expression match {
    case _: If | _: CaseWhen | _: Coalesce | _: IsNull | _: IsNotNull | _: AtLeastNNonNulls |
        _: CreateNamedStruct | _: GetStructField | _: CreateArray | _: GetArrayItem | _: Size =>
      false
    case _ =>
      (expression +: expression.children).exists { value =>
        Describe.holds(value.dataType)(_.isInstanceOf[UserDefinedType[_]])
      }
  }

  private def literal(value: Any, valueType: DataType): String = {
    def of(described: Any) = list("literal", dataType(valueType), described)
    (value, valueType) match {
      case (null, _) => list("null", dataType(valueType))
      case (_: Boolean | _: Byte | _: Short | _: Int | _: Long, _) => of(value)
      case (number: Float, _) => of(java.lang.Float.floatToRawIntBits(number))
      case (number: Double, _) => of(java.lang.Double.doubleToRawLongBits(number))
      case (number: Decimal, decimal: DecimalType) =>
        of(number.toJavaBigDecimal.setScale(decimal.scale).unscaledValue)
      case (text: UTF8String, _) => of(quote(text.getBytes))
      case (bytes: Array[Byte], _) => of(quote(bytes))
      case (_, _: ArrayType | _: MapType | _: StructType) =>
        of(quote(UnsafeProjection.create(Array(valueType)).apply(InternalRow(value)).getBinary(0)))
      case _ => refuse(s"a constant of type ${valueType.simpleString} is not supported")
    }
  }
}
