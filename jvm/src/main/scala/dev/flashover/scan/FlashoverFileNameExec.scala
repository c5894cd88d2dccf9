package dev.flashover.scan

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{SparkPlan, UnaryExecNode}
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{BatchIterator, Operator, OperatorContext}
import dev.flashover.exec.{FlashoverExec, Pipeline}

/**
 * Adds the values of `input_file_name()` and its like as columns. They are read from the thread's
 * state as each batch arrives, so nothing between the scan and this node may read ahead.
 */
final case class FlashoverFileNameExec(columns: Seq[Alias], child: SparkPlan)
    extends FlashoverExec
    with UnaryExecNode {
  override def output: Seq[Attribute] = child.output ++ columns.map(_.toAttribute)
  override def outputOrdering: Seq[SortOrder] = child.outputOrdering
  override def outputPartitioning: Partitioning = child.outputPartitioning
  override def descriptions: Seq[String] = Pipeline.of(child).descriptions

  /** `expression`, with these columns in the place of the calls. */
  def bind[T <: Expression](expression: T): T = expression
    .transform { case call =>
      columns.find(_.child.getClass == call.getClass).fold[Expression](call)(_.toAttribute)
    }
    .asInstanceOf[T]

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] = {
    val (context, calls) = (operatorContext, columns.map(_.child))
    Shim.mapPartitions(Pipeline.of(child).run(this))(new FileNames(context, calls, _))
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

object FlashoverFileNameExec {
  def callsIn(plan: SparkPlan): Seq[Expression] = plan.expressions.toList
    .flatMap(_.collect {
      case call @ (_: InputFileName | _: InputFileBlockStart | _: InputFileBlockLength) => call
    })
    .distinct

  /** The input that `plan` needs in the place of its child. */
  def below(plan: UnaryExecNode): FlashoverFileNameExec =
    FlashoverFileNameExec(callsIn(plan).map(call => Alias(call, call.prettyName)()), plan.child)
}

private final class FileNames(
    context: OperatorContext,
    calls: Seq[Expression],
    batches: Iterator[ColumnarBatch]
) extends Iterator[ColumnarBatch] {
  private var current: Option[(Seq[String], Operator)] = None
  calls.collect { case call: Nondeterministic => call }.foreach(_.initialize(0))

  override def hasNext: Boolean = batches.hasNext

  override def next(): ColumnarBatch = {
    val batch = batches.next()
    val columns = calls.map(call => Constants.column(call.dataType, call.eval()))
    if (!current.exists(_._1 == columns)) {
      current.foreach(_._2.close())
      current = Some(columns -> context.open(Constants.description(columns)))
    }
    new BatchIterator(current.get._2, Iterator.single(batch)).next()
  }
}
