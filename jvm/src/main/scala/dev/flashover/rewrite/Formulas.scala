package dev.flashover.rewrite

import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.logical.{LeafNode, LogicalPlan, Project, Statistics}
import org.apache.spark.sql.catalyst.trees.TreePattern.{CURRENT_LIKE, PLAN_EXPRESSION}
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.{BooleanType, DataType}
import org.sparkproject.guava.cache.CacheBuilder

import dev.flashover.describe.Unsupported
import dev.flashover.exec.Segment

/**
 * Resolves an expression of a rewrite's arguments. That happens in a session of its own with ANSI
 * mode on, so it means the same in every job, and a row on which it fails goes to the original.
 */
private object Formulas {
  private val MaxRemembered = 2000
  private val NotOfOneRow = "it is not a function of its arguments alone"

  private val resolved =
    CacheBuilder.newBuilder().maximumSize(MaxRemembered).build[AnyRef, Expression]()

  private final case class Arguments(output: Seq[Attribute]) extends LeafNode {
    override def computeStats(): Statistics = Statistics(sizeInBytes = 1)
  }

  def value(rewrite: Rewrite): Expression = parsed(rewrite, rewrite.source, rewrite.result)

  def condition(rewrite: Rewrite, sql: String): Expression = parsed(rewrite, sql, BooleanType)

  /** `build` gets the arguments, and must give the same for the same `key`. */
  def resolve(rewrite: Rewrite, key: String, result: DataType)(
      build: (SparkSession, Seq[Attribute]) => Expression
  ): Expression = {
    val zone = SQLConf.get.sessionLocalTimeZone
    val identity = (key, rewrite.arguments, result, zone)
    Option(resolved.getIfPresent(identity)).getOrElse {
      val session = SparkSession.active.newSession()
      session.conf.set("spark.sql.ansi.enabled", true)
      session.conf.set("spark.sql.session.timeZone", zone)
      val value = SQLConf.withExistingConf(session.sessionState.conf) {
        Shim.withActive(session) {
          val inputs =
            rewrite.arguments.map(field => AttributeReference(field.name, field.dataType)())
          optimized(session, Cast(build(session, inputs), result), inputs)
        }
      }
      resolved.put(identity, value)
      value
    }
  }

  private def parsed(rewrite: Rewrite, sql: String, result: DataType): Expression =
    resolve(rewrite, sql, result)((session, _) =>
      session.sessionState.sqlParser.parseExpression(sql))

  private def optimized(
      session: SparkSession,
      value: Expression,
      inputs: Seq[Attribute]): Expression = {
    val query =
      session.sessionState.executePlan(Project(Seq(Alias(value, "value")()), Arguments(inputs)))
    if (query.analyzed.containsAnyPattern(CURRENT_LIKE, PLAN_EXPRESSION)) {
      throw new Unsupported(NotOfOneRow)
    }
    columnsOf(query.optimizedPlan).head
  }

  /** The optimizer may have given a repeated part a projection of its own. */
  private def columnsOf(plan: LogicalPlan): Seq[Expression] = plan match {
    case leaf: Arguments => Segment.columns(leaf.output.map(_.dataType))
    case project: Project =>
      val below = project.child.output.map(_.exprId).zip(columnsOf(project.child)).toMap
      project.projectList.map(_.transformUp {
        case column: Attribute => below(column.exprId)
        case alias: Alias => alias.child
        case tagged: TaggingExpression => tagged.child
      })
    case _ => throw new Unsupported(NotOfOneRow)
  }
}
