package dev.flashover.exec

import org.apache.spark.{ShuffleDependency, SparkContext}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.{CoalescedPartitionSpec, ShuffledRowRDD, ShufflePartitionSpec}
import org.apache.spark.sql.execution.metric._
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{OperatorContext, OperatorIterator}
import dev.flashover.bridge.OperatorMetrics.{InputRows, OutputRows}
import dev.flashover.describe.Describe

/**
 * Moves the first `carry` columns of `batches` through Spark's shuffle files.
 *
 * Each block travels as one row, so Spark's own serializer and readers do the rest, with every
 * shuffle manager and every way in which AQE splits or joins partitions.
 */
private final class BlockShuffle(
    batches: RDD[ColumnarBatch],
    types: Seq[DataType],
    carry: Int,
    rule: BlockShuffle.Rule,
    context: OperatorContext,
    metrics: Map[String, SQLMetric]
) {
  val dependency: ShuffleDependency[Int, InternalRow, InternalRow] = {
    val blocks =
      BlockShuffle.partition(batches, BlockShuffle.description(types, carry, rule), context)
    Shim.shuffleDependency(blocks, Parcel.Fields, rule.partitions, metrics)
  }

  def read(specs: Array[ShufflePartitionSpec] = everyPartition): RDD[ColumnarBatch] =
    BlockShuffle.unpack(
      new ShuffledRowRDD(dependency, metrics, specs),
      Describe.list("unpack", Describe.types(types.take(carry))),
      context.without(InputRows, OutputRows)
    )

  private def everyPartition: Array[ShufflePartitionSpec] =
    Array.tabulate(rule.partitions)(index => CoalescedPartitionSpec(index, index + 1))
}

private object BlockShuffle {
  final case class Rule(partitions: Int, description: String)

  val Single: Rule = Rule(1, Describe.list("single"))

  def metrics(spark: SparkContext): Map[String, SQLMetric] =
    SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(spark) ++
      SQLShuffleReadMetricsReporter.createShuffleReadMetrics(spark) +
      ("dataSize" -> SQLMetrics.createSizeMetric(spark, "data size"))

  def description(types: Seq[DataType], carry: Int, rule: Rule): String = Describe.list(
    "partition",
    Describe.types(types),
    Describe.list("partitions", rule.partitions),
    Describe.list("carry", carry),
    rule.description
  )

  private def partition(input: RDD[ColumnarBatch], description: String, context: OperatorContext) =
    Shim.mapPartitions(input) { batches =>
      new OperatorIterator[Product2[Int, InternalRow]](context.open(description)) {
        override protected def input(): Unit = operator.giveNext(batches)
        override protected def output(): (Int, InternalRow) = (operator.tag.toInt, Parcel.of(operator))
      }
    }

  private def unpack(input: RDD[InternalRow], description: String, context: OperatorContext) =
    Shim.mapPartitions(input)(Parcel.open(context.open(description), _))
}
