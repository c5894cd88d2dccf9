package dev.flashover.plan

import org.apache.spark.sql.catalyst.expressions.{AttributeSet, LeafExpression, NamedExpression}
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec
import org.apache.spark.sql.execution.joins.ShuffledJoin
import org.apache.spark.sql.internal.SQLConf

import dev.flashover.exec.Errors

/**
 * Spark's whole-stage code computes a column only where it is first needed, so a row that a join or
 * filter drops raises no error. A conversion computes every column, and must not come between.
 */
private object Laziness {

  /** Whether Spark would compile this node into whole-stage code. */
  def isWholeStage(plan: SparkPlan): Boolean = plan match {
    case node: CodegenSupport =>
      val conf = plan.conf
      def interpreted = plan.expressions.exists(_.exists { part =>
        part.isInstanceOf[CodegenFallback] && !part.isInstanceOf[LeafExpression]
      })
      def wide(side: SparkPlan) = WholeStageCodegenExec.isTooManyFields(conf, side.schema)
      conf.wholeStageEnabled && node.supportCodegen && !interpreted &&
      conf.getConf(SQLConf.CODEGEN_FACTORY_MODE).toString != "NO_CODEGEN" &&
      !(plan +: plan.children).exists(wide)
    case _ => false
  }

  /** Those of a child's `pending` columns that `plan` may never compute. */
  def skippable(plan: SparkPlan, pending: AttributeSet): AttributeSet = plan match {
    case _: SortExec | _: ShuffledJoin | _: BaseAggregateExec => AttributeSet.empty
    case node: CodegenSupport if pending.nonEmpty && isWholeStage(plan) =>
      pending -- node.usedInputs
    case _ => AttributeSet.empty
  }

  /** The columns that can fail, and that `plan` hands on without having computed them. */
  def pending(plan: SparkPlan, skipped: AttributeSet): AttributeSet = {
    def among(columns: Seq[NamedExpression]) = AttributeSet(
      columns
        .filter(column => Errors.canRaise(column) || column.references.exists(skipped.contains))
        .map(_.toAttribute)
    )
    val risky = plan match {
      case project: ProjectExec => among(project.projectList)
      case aggregate: BaseAggregateExec => among(aggregate.resultExpressions)
      case union: UnionExec =>
        val columns = union.children.map(_.output).transpose.zip(union.output)
        AttributeSet(columns.collect { case (parts, all) if parts.exists(skipped.contains) => all })
      case _ => if (skipped.isEmpty) skipped else skipped.intersect(plan.outputSet)
    }
    if (risky.nonEmpty && isWholeStage(plan)) risky else AttributeSet.empty
  }
}
