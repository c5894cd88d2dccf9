package dev.flashover.describe

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator
import org.apache.spark.sql.catalyst.expressions.objects.{Invoke, StaticInvoke}
import org.apache.spark.sql.types._
import org.apache.spark.unsafe.types.UTF8String

import dev.flashover.describe.Describe.{dataType, list, quote}
import dev.flashover.lift.{Callee, Lifter}

/**
 * Describes the bound expressions of one segment. Which functions can run is for C to say; this
 * throws [[Unsupported]] only for what the notation cannot or must not express.
 */
final class ExpressionDescriber {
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
      case _: Deferred => list("call", "Deferred", dataType(expression.dataType), list("with"))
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
      case _ =>
        val (called, options) = expression match {
          case own: SelfDescribing => (own.describedName, own.describedOptions)
          case _ => (name(expression), Options.describe(expression))
        }
        val arguments = expression.children.map(describe(_, depth + 1))
        list("call", called, dataType(expression.dataType), options, arguments)
    }
  }
}

private object ExpressionDescriber {
  private val MaxDepth = 350
  private val MaxSize = 20000

  private def refuse(reason: String): Nothing = throw new Unsupported(reason)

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
