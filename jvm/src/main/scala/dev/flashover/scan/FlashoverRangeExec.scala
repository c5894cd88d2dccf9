package dev.flashover.scan

import org.apache.spark.TaskContext
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions.{Attribute, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{LeafExecNode, RangeExec, SparkPlan}
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.BatchIterator
import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.exec.FlashoverExec

/** Makes the numbers of `source` on the device, in Spark's splits. */
final case class FlashoverRangeExec(source: RangeExec) extends LeafExecNode with FlashoverExec {
  override def output: Seq[Attribute] = source.output
  override def outputOrdering: Seq[SortOrder] = source.outputOrdering
  override def outputPartitioning: Partitioning = source.outputPartitioning

  override def descriptions: Seq[String] = {
    // Spark's code counts in runs of 1,000 steps, and what it gives once they overflow is its own.
    val run = BigInt(source.step).abs * source.numElements.min(1000)
    if (!run.isValidLong || !source.numElements.isValidLong) {
      throw new Unsupported("the range's length or step is too large for Spark to count exactly")
    }
    if (source.numSlices < 1) throw new Unsupported("the range has no partitions")
    Nil
  }

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] =
    if (source.isEmptyRange) sparkContext.emptyRDD
    else {
      val context = operatorContext
      val splits = (0 until source.numSlices).map(split)
      Shim.mapPartitions(sparkContext.parallelize(splits, splits.size)) { own =>
        new BatchIterator(context.open(own.next()), Iterator.empty).map { batch =>
          Shim.countRecordsRead(TaskContext.get(), batch.numRows)
          batch
        }
      }
    }

  private def split(index: Int): String = {
    def before(split: Int) = source.numElements * split / source.numSlices
    Describe.list(
      "range",
      Describe.list("first", before(index) * source.step + source.start),
      Describe.list("step", source.step),
      Describe.list("rows", before(index + 1) - before(index))
    )
  }

  override def simpleString(maxFields: Int): String = s"Flashover${source.simpleString(maxFields)}"

  override protected def doCanonicalize(): SparkPlan =
    copy(source.canonicalized.asInstanceOf[RangeExec])
}
