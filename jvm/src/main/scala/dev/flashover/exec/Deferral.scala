package dev.flashover.exec

import org.apache.spark.sql.catalyst.analysis.FunctionRegistry
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.objects.{Invoke, StaticInvoke}
import org.apache.spark.sql.execution.{ExecSubqueryExpression, ScalarSubquery}
import org.apache.spark.sql.types.{DataType, ObjectType}

import dev.flashover.describe.{Deferred, Options, Uncompiled}
import dev.flashover.lift.Callee
import dev.flashover.rewrite.Rewritten

/** Finds the parts of an expression that do not compile, where Spark can answer them alone. */
private object Deferral {

  /** Each level costs a trial of all that is below it. */
  private val MaxDepth = 16

  /** Wraps those parts in [[Deferred]]. */
  def mark(segment: Segment): Segment = {
    val columns = segment.columnTypes
    segment.mapExpressions(value => if (isAnswerable(value)) mark(value, columns, 0) else value)
  }

  private def mark(value: Expression, columns: Seq[DataType], depth: Int): Expression = {
    def refusal(trial: Expression) =
      Segment(columns, Vector.empty, Vector(trial)).splitAt(0)._2.checked.left.toOption

    val isPlain = value.isInstanceOf[Literal] || value.isInstanceOf[BoundReference]
    (if (isPlain) None else refusal(value)).fold(value) { reason =>
      val holdsObjects =
        value.children.exists(_.dataType.isInstanceOf[ObjectType]) && Callee.unapply(value).nonEmpty
      val opens = depth < MaxDepth && !value.isInstanceOf[HigherOrderFunction] && !holdsObjects
      val marked = if (opens) value.mapChildren(mark(_, columns, depth + 1)) else value
      val inner = causes(marked)
      val own = if (inner.isEmpty) Some(reason) else refusal(marked)
      if (own.isEmpty && !guarded(marked).exists(causes(_).nonEmpty)) marked
      else Deferred(value, (own.map(cause(value, _)).toSeq ++ inner).distinct)
    }
  }

  private def causes(value: Expression): Seq[Uncompiled] =
    value.collect { case part: Deferred => part.causes }.flatten

  /** The children that a user keeps from running on some rows. Spark answers their guard too. */
  private def guarded(value: Expression): Seq[Expression] = value match {
    case _: ConditionalExpression | _: And | _: Or | _: Elt => value.children.drop(1)
    case _: TryEval => value.children
    case _ => Nil
  }

  private def isAnswerable(value: Expression): Boolean = value.deterministic && !value.exists {
    case _: ScalarSubquery => false
    case rewritten: Rewritten => rewritten.original.isInstanceOf[Unevaluable]
    case _: ExecSubqueryExpression | _: Unevaluable => true
    case _ => false
  }

  private def cause(value: Expression, reason: String): Uncompiled = value match {
    case udf: UserDefinedExpression => Uncompiled(udf.name, reason)
    case Callee(_) => Uncompiled("a Dataset's function", reason)
    case _ => Uncompiled(replacedFunction(value).getOrElse(Options.sqlName(value)), reason)
  }

  /** Spark turns some functions into calls of a method or object that is named for their class. */
  private def replacedFunction(value: Expression): Option[String] = {
    val className = Some(value).collect {
      case call: StaticInvoke => call.functionName.capitalize
      case call: Invoke if call.targetObject.isInstanceOf[Literal] =>
        Option(call.targetObject.eval()).fold("")(_.getClass.getSimpleName.stripSuffix("Evaluator"))
    }
    className.flatMap { name =>
      FunctionRegistry.expressions.collectFirst {
        case (function, (info, _)) if info.getClassName.endsWith(s".$name") => function
      }
    }
  }
}
