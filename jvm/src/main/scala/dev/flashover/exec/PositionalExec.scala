package dev.flashover.exec

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions.{Attribute, AttributeSet, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{SparkPlan, UnaryExecNode}
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.BatchIterator
import dev.flashover.describe.Describe

/**
 * Chooses or numbers rows by their position. As in Spark's whole-stage code, a column that nothing
 * has needed yet is computed afterwards, and so only for the chosen rows.
 */
sealed trait PositionalExec extends FusedExec with UnaryExecNode {
  def wholeStage: Boolean

  protected def description: String
  protected def operate(batches: RDD[ColumnarBatch]): RDD[ColumnarBatch]

  /** The columns that the operator adds. */
  protected def added: Seq[Attribute] = Nil

  override def output: Seq[Attribute] = child.output ++ added
  override def producedAttributes: AttributeSet = AttributeSet(added)
  override def outputOrdering: Seq[SortOrder] = child.outputOrdering
  override def outputPartitioning: Partitioning = child.outputPartitioning

  @transient private lazy val (input, postponed) = {
    val below = Pipeline.of(child).map(segment => if (wholeStage) segment else segment.evaluateAll)
    val (done, left) = below.segment.splitAt(below.segment.steps.size)
    (below.copy(segment = done), left)
  }

  private def resumed: Segment = {
    val wider = postponed.withMoreInputs(added.map(_.dataType))
    wider.copy(outputs = wider.outputs ++ Segment.columns(wider.inputs).takeRight(added.size))
  }

  final override def descriptions: Seq[String] = input.descriptions :+ description

  final override def pipeline: Pipeline =
    Pipeline(() => operate(input.run(this)), resumed, Vector(this))
}

/** As in Spark, `limit` counts the rows that `offset` then skips. It applies to each partition. */
final case class FlashoverLimitExec(
    limit: Option[Int],
    offset: Int,
    wholeStage: Boolean,
    child: SparkPlan
) extends PositionalExec {
  override protected def description: String =
    Describe.list("limit", limit.map(Describe.list("limit", _)), Describe.list("offset", offset))

  override protected def operate(batches: RDD[ColumnarBatch]): RDD[ColumnarBatch] =
    runOperator(batches, description)

  override protected def stringArgs: Iterator[Any] = Iterator(limit, offset)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

/** Spark's own generator draws the rows' numbers, so a seed gives Spark's sample. */
final case class FlashoverSampleExec(draws: Draws, wholeStage: Boolean, child: SparkPlan)
    extends PositionalExec {
  override protected def description: String = Describe.list("draw")

  override protected def operate(input: RDD[ColumnarBatch]): RDD[ColumnarBatch] = {
    val (context, described, numbers) = (operatorContext, description, draws)
    Shim.mapNumberedPartitions(input, isOrderSensitive = true) { (index, batches) =>
      new BatchIterator(context.open(described), batches) {
        private val drawn = numbers.of(index)

        override protected def input(): Unit =
          if (drawn.hasNext) drawn.giveNext(operator)
          else if (batches.hasNext) {
            val batch = batches.next()
            drawn.start(batch.numRows)
            operator.giveBatch(batch)
          } else operator.giveEnd()
      }
    }
  }

  override protected def stringArgs: Iterator[Any] = draws.productIterator

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

/** Adds `monotonically_increasing_id()` as the column `position`. */
final case class FlashoverNumberExec(position: Attribute, wholeStage: Boolean, child: SparkPlan)
    extends PositionalExec {
  override protected def added: Seq[Attribute] = Seq(position)

  override protected def description: String = FlashoverNumberExec.description(partition = 0)

  override protected def operate(input: RDD[ColumnarBatch]): RDD[ColumnarBatch] = {
    val context = operatorContext
    Shim.mapNumberedPartitions(input, isOrderSensitive = false) { (index, batches) =>
      new BatchIterator(context.open(FlashoverNumberExec.description(index)), batches)
    }
  }

  override protected def stringArgs: Iterator[Any] = Iterator(position)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

object FlashoverNumberExec {

  /** The partition's index is above this many bits of an id. */
  val RowBits = 33

  private def description(partition: Int): String =
    Describe.list("number", Describe.list("first", partition.toLong << RowBits))
}
