package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions.{Attribute, Expression, NamedExpression, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution._
import org.apache.spark.sql.internal.SQLConf

/** A filter or projection: all of its work is steps of a segment. */
trait RowWiseExec extends FusedExec with UnaryExecNode {

  /** Whether Spark would run it as whole-stage code, which computes a value only when needed. */
  def wholeStage: Boolean

  protected def extend(segment: Segment): Segment

  final override def pipeline: Pipeline = Pipeline.of(child).through(this).map { segment =>
    if (wholeStage) extend(segment) else extend(segment.evaluateAll).evaluateAll
  }

  /** Whether Spark's generated code would look for common subexpressions. */
  final protected def sharesValues: Boolean = conf.subexpressionEliminationEnabled &&
    conf.getConf(SQLConf.CODEGEN_FACTORY_MODE).toString != "NO_CODEGEN"

  final override def descriptions: Seq[String] = Nil

  override protected def stringArgs: Iterator[Any] = productIterator.take(1)
}

final case class FlashoverFilterExec(condition: Expression, wholeStage: Boolean, child: SparkPlan)
    extends RowWiseExec {
  @transient override lazy val output: Seq[Attribute] = FilterExec(condition, child).output
  override def outputOrdering: Seq[SortOrder] = child.outputOrdering
  override def outputPartitioning: Partitioning = child.outputPartitioning

  override protected def extend(segment: Segment): Segment = {
    val tests = Segment.bind(
      if (wholeStage) Segment.testsInOrder(condition) else Seq(condition),
      child.output)
    val ready = if (sharesValues && !wholeStage) segment.evaluateCommon(tests) else segment
    tests.foldLeft(ready)(_.keep(_))
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

final case class FlashoverProjectExec(
    projectList: Seq[NamedExpression],
    wholeStage: Boolean,
    child: SparkPlan
) extends RowWiseExec
    with PartitioningPreservingUnaryExecNode
    with OrderPreservingUnaryExecNode {
  override def output: Seq[Attribute] = projectList.map(_.toAttribute)
  override protected def outputExpressions: Seq[NamedExpression] = projectList
  override protected def orderingExpressions: Seq[SortOrder] = child.outputOrdering

  override protected def extend(segment: Segment): Segment = {
    val values = Segment.bind(projectList, child.output)
    (if (sharesValues) segment.evaluateCommon(values) else segment).project(values)
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
