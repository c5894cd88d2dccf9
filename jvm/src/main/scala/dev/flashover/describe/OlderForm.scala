package dev.flashover.describe

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke
import org.apache.spark.sql.types.{IntegerType, LongType}

/** Matches a function that later lines of Spark spell otherwise, with their name and arguments. */
private[flashover] object OlderForm {
  import Literal.{FalseLiteral, TrueLiteral}

  def unapply(expression: Expression): Option[(String, Seq[Expression])] = {
    def named(name: String, more: Expression*) = (name, expression.children ++ more)
    Some(expression).collect {
      case SparkClass("TimeAdd", _) => named("TimestampAddInterval")
      case TimestampAdd(_, count, time, _) if count.dataType == IntegerType =>
        ("TimestampAdd", Seq(Cast(count, LongType), time))
      case _: Base64 => named("Base64.encode", TrueLiteral)
      case _: Encode => named("Encode.encode", FalseLiteral, FalseLiteral)
      case _: StringDecode => named("StringDecode.decode", FalseLiteral, FalseLiteral)
      case _: LengthOfJsonArray => named("JsonExpressionUtils.lengthOfJsonArray")
      case _: JsonObjectKeys => named("JsonExpressionUtils.jsonObjectKeys")
      case ArrayAppend(array, item) => ("ArrayInsert", Seq(array, Literal(-1), item))
      case UrlCall("encode", text) => ("UrlCodec.encode", Seq(text))
      case UrlCall("decode", text) => ("UrlCodec.decode", Seq(text, TrueLiteral))
    }
  }

  private object UrlCall {
    def unapply(call: StaticInvoke): Option[(String, Expression)] = Some(call.arguments).collect {
      case Seq(text, StringLiteral("UTF-8")) if call.staticObject == UrlCodec.getClass =>
        (call.functionName, text)
    }
  }
}
