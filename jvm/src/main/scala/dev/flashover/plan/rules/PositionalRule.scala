package dev.flashover.plan.rules

import scala.util.Random

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.execution._
import org.apache.spark.sql.types.{IntegerType, LongType}

import dev.flashover.describe.Parameters
import dev.flashover.exec._
import dev.flashover.plan.Laziness

/** Limits, samples, and projections that ask where a row is. */
private[plan] object PositionalRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case plan @ LocalLimitExec(limit, child) =>
      FlashoverLimitExec(Some(limit), offset = 0, Laziness.isWholeStage(plan), child)
    case plan @ GlobalLimitExec(limit, child, offset) =>
      FlashoverLimitExec(Some(limit).filter(_ >= 0), offset, Laziness.isWholeStage(plan), child)
    case plan @ SampleExec(lower, upper, withReplacement, _, child) =>
      val seed = new Parameters(plan).optional[Long]("seed").getOrElse(Random.nextLong())
      val draws = Draws(lower, upper, withReplacement, seed)
      FlashoverSampleExec(draws, Laziness.isWholeStage(plan), child)
    case project: ProjectExec if asksPosition(project) =>
      val id = AttributeReference("position", LongType, nullable = false)()
      val columns = project.projectList.map(readingFrom(id, _).asInstanceOf[NamedExpression])
      val wholeStage = Laziness.isWholeStage(project)
      FlashoverProjectExec(columns, wholeStage, FlashoverNumberExec(id, wholeStage, project.child))
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case project: ProjectExec if asksPosition(project) => Seq(Observed.Everything)
  }

  private def asksPosition(project: ProjectExec): Boolean = project.projectList.exists(_.exists {
    case _: MonotonicallyIncreasingID | _: SparkPartitionID => true
    case _ => false
  })

  /** An id counts its own calls, so it is the row's position only where every row calls it. */
  private def readingFrom(id: Attribute, column: Expression): Expression = {
    def whereCertain(value: Expression): Expression = value match {
      case _: MonotonicallyIncreasingID => id
      case _: Alias | _: Cast | Add(_, _: Literal, _) => value.mapChildren(whereCertain)
      case _ => value
    }
    whereCertain(column).transformUp { case _: SparkPartitionID =>
      Cast(ShiftRight(id, Literal(FlashoverNumberExec.RowBits)), IntegerType, None, EvalMode.LEGACY)
    }
  }
}
