package dev.flashover.plan

import scala.util.control.NonFatal

import org.apache.spark.sql.catalyst.expressions.{Generator, WindowFunction}
import org.apache.spark.sql.catalyst.expressions.aggregate.{AggregateExpression, AggregateFunction}
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.python.EvalPythonExec

import dev.flashover.describe.{KnownParameters, Unsupported}
import dev.flashover.describe.Unsupported.requireSupported
import dev.flashover.exec.{Ask, FlashoverExec, FusedExec, Rows}
import dev.flashover.lift.Callee
import dev.flashover.plan.rules._
import dev.flashover.rewrite.Rewritten

/** Which of our nodes does the work of each of Spark's: what the first rule to know it says. */
private object Replacements {
  private val Rules: Seq[Rule] = Seq(
    PositionalRule,
    JoinRule,
    RowWiseRule,
    AggregateRule,
    SortRule,
    GeneratorRule,
    WindowRule,
    ExchangeRule,
    SourceRule,
    WriteRule
  )

  /** Why `plan` cannot be replaced, whatever happens to its neighbours. */
  def refusal(plan: SparkPlan): Option[String] =
    try {
      Streams.refusal(plan).foreach(refuse)
      val callsJvm = plan.expressions.exists(_.exists(Callee.unapply(_).nonEmpty))
      if (callsJvm || plan.isInstanceOf[EvalPythonExec])
        Pricing.objectionToUdfs(plan).foreach(refuse)
      val node = replace(plan, Observed.Everything)
      val result = node match {
        case fused: FusedExec => fused.pipeline.descriptions
        case _ => Nil
      }
      val carried = (plan +: plan.children).flatMap(_.output).map(_.dataType).distinct
      val operators = node.descriptions ++ result :+ Rows.toRowsDescription(carried)
      operators.foreach(requireSupported)
      requireKnownParameters(plan)
      plan.setTagValue(Place.AskedTag, Ask.causes(operators))
      plan.setTagValue(Place.RewritesTag, Rewritten.among(operators))
      None
    } catch {
      case refused: Unsupported => Some(refused.reason)
      case NonFatal(failure) => Some(s"Flashover failed to plan it ($failure)")
    }

  /** Our node, with the same children. Throws [[Unsupported]]. */
  def replace(plan: SparkPlan, above: Observed): FlashoverExec =
    ask(plan)(_.replace(above)).getOrElse(refuse("this operator is not supported"))

  def observes(plan: SparkPlan, above: Observed): Seq[Observed] =
    ask(plan)(_.observes(above)).getOrElse(plan.children.map(_ => Observed.Everything))

  def unsorted(plan: SparkPlan, above: Observed): Set[Int] =
    ask(plan)(_.unsorted(above)).getOrElse(Set.empty)

  /** Of the node, and of those functions that C never sees. */
  private def requireKnownParameters(plan: SparkPlan): Unit = {
    val functions = plan.expressions.flatMap(_.collect {
      case function @ (_: AggregateExpression | _: AggregateFunction | _: WindowFunction |
          _: Generator) =>
        function
    })
    for (name <- KnownParameters.unknown(plan) ++ functions.flatMap(KnownParameters.unknown(_))) {
      refuse(s"it has a parameter, $name, that Flashover does not know")
    }
  }

  private def ask[T](plan: SparkPlan)(question: Rule => PartialFunction[SparkPlan, T]): Option[T] =
    Rules.map(question).find(_.isDefinedAt(plan)).map(_(plan))

  private def refuse(reason: String): Nothing = throw new Unsupported(reason)
}
