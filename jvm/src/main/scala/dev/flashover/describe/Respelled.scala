package dev.flashover.describe

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.objects.Invoke
import org.apache.spark.sql.types._
import org.apache.spark.unsafe.types.UTF8String

/** Matches an expression that others spell more plainly, with the same values. */
object Respelled extends PredicateHelper {
  def unapply(expression: Expression): Option[Expression] =
    inEveryRelease(expression).orElse(Differences.respelled(expression))

  private def inEveryRelease(expression: Expression) = Some(expression).collect {
    case LikeAll(text, patterns) => buildBalancedPredicate(likes(text, patterns), And)
    case LikeAny(text, patterns) => buildBalancedPredicate(likes(text, patterns), Or)
    case NotLikeAll(text, patterns) => Not(LikeAny(text, patterns))
    case NotLikeAny(text, patterns) => Not(LikeAll(text, patterns))
    case TryEval(Unhex(digits, _)) => Unhex(digits, failOnError = false)
    case Evaluation(SparkClass("ParseUrlEvaluator", url), arguments) =>
      ParseUrl(arguments, url[Boolean]("failOnError"))
    case Evaluation(SparkClass("StructsToJsonEvaluator", json), Seq(value)) =>
      StructsToJson(json[Map[String, String]]("options"), value, json.optional("timeZoneId"))
    case AtLeastNNonNulls(least, values) if values.nonEmpty =>
      GreaterThanOrEqual(
        sum(values.map(v => If(isMissing(v), Literal(0), Literal(1)))),
        Literal(least))
  }

  private def likes(text: Expression, patterns: Seq[UTF8String]): Seq[Expression] = patterns.map {
    case null => If(IsNull(text), Literal(null, BooleanType), Literal(null, BooleanType))
    case pattern => Like(text, Literal(pattern, StringType), '\\')
  }

  /** A call of an object that Spark has made for one of its functions. */
  private object Evaluation {
    def unapply(call: Invoke): Option[(Any, Seq[Expression])] =
      Some(call.targetObject).collect { case Literal(evaluator, _) => (evaluator, call.arguments) }
  }

  private def isMissing(value: Expression): Expression = value.dataType match {
    case FloatType | DoubleType => Or(IsNull(value), IsNaN(value))
    case _ => IsNull(value)
  }

  /** By halves, so that a wide table does not nest it deeply. */
  private def sum(counts: Seq[Expression]): Expression = counts.splitAt(counts.size / 2) match {
    case (Seq(), only) => only.head
    case (left, right) => Add(sum(left), sum(right), EvalMode.LEGACY)
  }
}
