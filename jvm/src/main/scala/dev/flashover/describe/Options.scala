package dev.flashover.describe

import java.util.Locale

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.objects.{Invoke, StaticInvoke}
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.{TimestampNTZType, TimestampType}

import dev.flashover.describe.Describe.{list, quote}

/**
 * What decides an expression's value besides its class and children. It is read from the case
 * class's parameters, so a function that C learns seldom needs anything here.
 */
object Options {
  def describe(expression: Expression): String = list(
    "with",
    list("sql", quote(sqlName(expression))),
    mode(expression).map(list("mode", _)),
    zone(expression),
    Particulars.of(expression),
    NestedOptions.describe(expression),
    parameters(expression).flatMap(plain),
    KnownParameters.unknown(expression).map(name => list("unknown", quote(name)))
  )

  /** `ansi`, `legacy` or `try`, if the expression has such a choice. */
  def mode(expression: Expression): Option[String] =
    parameters(expression).flatMap(asMode).headOption

  def sqlName(expression: Expression): String = expression match {
    case call: StaticInvoke => call.functionName
    case call: Invoke => call.functionName
    case operator: BinaryOperator => operator.sqlOperator
    case _ => expression.prettyName
  }

  def usesZone(expression: Expression): Boolean =
    expression.isInstanceOf[TimeZoneAwareExpression] && dependsOnZone(expression)

  private def parameters(expression: Expression): Seq[(String, Any)] =
    new Parameters(expression).all

  private def asMode(parameter: (String, Any)): Option[String] = parameter match {
    case ("failOnError" | "ansiEnabled", fails: Boolean) => Some(if (fails) "ansi" else "legacy")
    case ("nullOnOverflow", nulls: Boolean) => Some(if (nulls) "legacy" else "ansi")
    case ("evalMode", mode) => Some(mode.toString.toLowerCase(Locale.ROOT))
    case ("evalContext", SparkClass(_, context)) => context.all.flatMap(asMode).headOption
    case _ => None
  }

  private def plain(parameter: (String, Any)): Option[String] = parameter match {
    case ("timeZoneId", _) => None
    case _ if asMode(parameter).nonEmpty => None
    case (name, id: ExprId) => Some(list(name, id.id))
    case (name, Some(value)) => plain((name, value))
    case (name, value @ (_: Boolean | _: Number)) => Some(list(name, value))
    case (name, value @ (_: Char | _: String)) => Some(list(name, quote(value.toString)))
    case _ => None
  }

  private def zone(expression: Expression): Seq[String] = expression match {
    case zoned: TimeZoneAwareExpression if dependsOnZone(zoned) =>
      val policy = SQLConf.get.legacyTimeParserPolicy.toString
      Seq(Zones.describe(zoned.zoneId), list("timeParserPolicy", policy))
    case _ => Nil
  }

  /** Every cast carries a zone, as does every function that also takes TIMESTAMP_NTZ. */
  private def dependsOnZone(expression: Expression): Boolean = {
    val arguments = expression.children.map(_.dataType)
    val casts = expression.isInstanceOf[Cast] || NestedOptions.isShown(expression)
    (expression.dataType +: arguments).flatMap(NestedOptions.within).contains(TimestampType) ||
    !(casts || arguments.contains(TimestampNTZType))
  }
}
