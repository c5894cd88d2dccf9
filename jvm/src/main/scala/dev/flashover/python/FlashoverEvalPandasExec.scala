package dev.flashover.python

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.execution.{SparkPlan, UnaryExecNode}
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.{BooleanType, DataType}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{BatchIterator, Operator, OperatorContext, RowReader, RowWriter}
import dev.flashover.describe.Describe
import dev.flashover.describe.Describe.list
import dev.flashover.exec._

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

  private def operator: SeriesOperator = new SeriesOperator(
    Seq(
      Describe.types(input.types),
      list("arguments", positions),
      list("watched", watched.map(positions)),
      list("segment", Describe.quote(kernel))
    ),
    work.calls,
    types.size
  )

  override def descriptions: Seq[String] =
    input.descriptions :+ kernel :+ operator.description(conf.arrowMaxRecordsPerBatch)

  override def pipeline: Pipeline = {
    val added = input.types ++ resultAttrs.map(_.dataType)
    val columns = Segment.columns(added)
    Pipeline
      .from(added)(run())
      .through(this)
      .map(_.project(columns.take(child.output.size) ++ columns.takeRight(resultAttrs.size)))
  }

  private def run(): RDD[ColumnarBatch] = {
    val (context, series, rows) = (operatorContext, operator, conf.arrowMaxRecordsPerBatch)
    child match {
      case scanned: FlashoverVectorsToColumnarExec if ScannedBatches.areOn(conf) =>
        awaitSubqueries()
        val (reading, columns) = (scanned.operatorContext, child.output.map(_.dataType))
        val withArguments = input.runner(this)
        Shim.mapPartitions(scanned.child.executeColumnar()) { sparks =>
          ScannedBatches.stretches(sparks).flatMap { case (scannedRows, stretch) =>
            series.run(
              context,
              scannedRows,
              withArguments(Vectors.toBatches(reading, columns, stretch)))
          }
        }
      case _ => Shim.mapPartitions(input.run(this))(series.run(context, rows, _))
    }
  }

  override protected def stringArgs: Iterator[Any] = productIterator.take(1)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

/** A `series` operator, but for the number of rows in each of Spark's batches. */
private final class SeriesOperator(options: Seq[String], calls: Seq[UdfCall], argumentCount: Int)
    extends Serializable {
  def description(rows: Int, more: String*): String =
    list("series", options, list("rows", rows), more)

  def run(
      context: OperatorContext,
      rows: Int,
      batches: Iterator[ColumnarBatch]): Iterator[ColumnarBatch] = {
    val described =
      if (calls.forall(_.holdsHere)) description(rows) else description(rows, "without-kernel")
    new Replaying(context.open(described), rows, batches)
  }

  /** Has Python answer whole batches. */
  private final class Replaying(opened: Operator, rows: Int, batches: Iterator[ColumnarBatch])
      extends BatchIterator(opened, batches) {
    private lazy val toUnsafe = UnsafeProjection.create(calls.map(_.resultType).toArray)
    private val answers = new RowWriter
    private val held = new HeldError

    override protected def replay(): Unit = {
      val asked = new RowReader(operator.bytes(), operator.count, argumentCount)
      held.attempt {
        val results = SQLConf.withExistingConf(settings)(calls.head.python.evaluate(asked))
        results.foreach(result => answers.add(toUnsafe(result)))
      }
      answers.moveTo(operator)
    }

    override protected def raise(): Unit = {
      held.raise()
      super.raise()
    }

    /** The task's, with which Spark cuts what it is asked just where the operator does. */
    private lazy val settings = {
      val changed = new SQLConf
      for ((key, value) <- SQLConf.get.getAllConfs) changed.setConfString(key, value)
      changed.setConf(SQLConf.ARROW_EXECUTION_MAX_RECORDS_PER_BATCH, rows)
      changed
    }
  }
}
