package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.execution.{SparkPlan, UnaryExecNode}
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types.{BooleanType, DataType}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{BatchIterator, Operator}
import dev.flashover.describe.Describe
import dev.flashover.describe.Describe.list
import dev.flashover.python.{CompiledUdf, UdfCall, UdfCalls}

/** Adds the results of pandas UDFs that must see their rows in Spark's own batches. */
final case class FlashoverEvalPandasExec(
    udfs: Seq[PythonUDF],
    resultAttrs: Seq[Attribute],
    evalType: Int,
    child: SparkPlan
) extends FusedExec
    with UnaryExecNode {
  override def output: Seq[Attribute] = child.output ++ resultAttrs
  override def producedAttributes: AttributeSet = AttributeSet(resultAttrs)

  @transient private lazy val work = new UdfCalls(udfs, evalType, this)

  @transient private lazy val (input: Pipeline, positions: Seq[Int]) =
    Pipeline.of(child).withKeys(Segment.bind(work.inputs, child.output))

  private def types: Seq[DataType] = work.inputs.map(_.dataType)

  /** The arguments for whose nulls the kernel is given a further column. */
  private def watched: Seq[Int] = work.calls.flatMap(_.watched).distinct

  @transient private lazy val kernel: String = {
    val all = types ++ watched.map(_ => BooleanType)
    val (values, flags) = Segment.columns(all).splitAt(types.size)
    val results = work.calls.map { call =>
      val arguments = call.arguments.map(argument => values(argument._1))
      CompiledUdf(call, arguments ++ call.watched.map(at => flags(watched.indexOf(at))))
    }
    Segment(all).project(results).description
  }

  private def operator(options: String*): String = list(
    "series",
    Describe.types(input.types),
    list("rows", conf.arrowMaxRecordsPerBatch),
    list("arguments", positions),
    list("watched", watched.map(positions)),
    list("segment", Describe.quote(kernel)),
    options
  )

  override def descriptions: Seq[String] = input.descriptions :+ kernel :+ operator()

  override def pipeline: Pipeline = {
    val added = input.types ++ resultAttrs.map(_.dataType)
    val columns = Segment.columns(added)
    Pipeline
      .from(added)(run())
      .through(this)
      .map(_.project(columns.take(child.output.size) ++ columns.takeRight(resultAttrs.size)))
  }

  private def run() = {
    val (context, calls, argumentTypes) = (operatorContext, work.calls, types)
    val (compiled, uncompiled) = (operator(), operator("without-kernel"))
    Shim.mapPartitions(input.run(this)) { batches =>
      val description = if (calls.forall(_.holdsHere)) compiled else uncompiled
      new SeriesIterator(context.open(description), calls, argumentTypes, batches)
    }
  }

  override protected def stringArgs: Iterator[Any] = productIterator.take(1)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

/** Has Python answer whole batches. */
private final class SeriesIterator(
    operator: Operator,
    calls: Seq[UdfCall],
    types: Seq[DataType],
    batches: Iterator[ColumnarBatch]
) extends BatchIterator(operator, batches) {
  private lazy val toUnsafe = UnsafeProjection.create(calls.map(_.resultType).toArray)
  private val answers = new RowWriter
  private val held = new HeldError

  override protected def replay(): Unit = {
    val rows = new RowReader(operator.bytes(), operator.count, types.size)
    held.attempt(calls.head.python.evaluate(rows).foreach(result => answers.add(toUnsafe(result))))
    answers.moveTo(operator)
  }

  override protected def raise(): Unit = {
    held.raise()
    super.raise()
  }
}
