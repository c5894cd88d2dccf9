package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution._
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.internal.SQLConf

import dev.flashover.lift.TypedCall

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
    if (!sharesValues) tests.foldLeft(segment)(_.keep(_))
    else if (wholeStage) keepSharing(segment, tests)
    else tests.foldLeft(segment.evaluateCommon(tests))(_.keep(_))
  }

  /**
   * From Spark 4.2, if the tests have anything in common, whole-stage code computes all their columns
   * first, and each common part before the first test that has it.
   */
  private def keepSharing(segment: Segment, tests: Seq[Expression]): Segment = {
    val shares =
      Shim.setting("spark.sql.subexpressionElimination.filterExec.enabled").contains(true)
    val others = tests.filterNot(Segment.isNullCheck)
    val common = if (shares) Segment.commonParts(others).filterNot(isCheap) else Nil
    val read = if (common.isEmpty) Nil else others.flatMap(Segment.uses)
    val ready = segment.evaluate(read.filter(index => Errors.canRaise(segment.outputs(index))))
    tests.foldLeft(ready) { (before, test) =>
      val own = common.filter(part => others.find(_.exists(part.semanticEquals)).contains(test))
      before.evaluateAhead(own).keep(test)
    }
  }

  private def isCheap(value: Expression): Boolean = value.children.isEmpty || value.foldable ||
    value.isInstanceOf[ExtractValue] && value.children.forall(isCheap)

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

/** A Dataset's `map`, with any filters of its objects. Spark calls them for every row. */
final case class FlashoverMapElementsExec(call: TypedCall, output: Seq[Attribute], child: SparkPlan)
    extends RowWiseExec {
  override def wholeStage: Boolean = false
  override def producedAttributes: AttributeSet = outputSet

  override protected def extend(segment: Segment): Segment = {
    val result = Segment.column(0, call.dataType)
    val called = segment.project(Segment.bind(Seq(call), child.output)).evaluateAll
    val kept = if (call.steps.exists(_.isFilter)) called.keep(IsNotNull(result)) else called
    kept.project(output.indices.map(GetStructField(result, _)))
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
