package dev.flashover.exec

import org.apache.spark.SparkContext
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.execution.{CoalescedPartitionSpec, ShufflePartitionSpec}
import org.apache.spark.sql.execution.metric._
import org.apache.spark.sql.flashover.{Shim, ShuffleShim}
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.Settings
import dev.flashover.bridge.{OperatorContext, Parcel}
import dev.flashover.bridge.OperatorMetrics.{InputRows, OutputRows}
import dev.flashover.describe.Describe
import dev.flashover.shuffle.{Directory, MapOutput, ShuffleReader, Store}

/**
 * Shuffles the first `carry` columns of `batches`.
 *
 * In local mode or with UCX they stay on their device, while the store has room. Otherwise each block
 * travels as one row of Spark's shuffle, so Spark's own serializer and readers do the rest, with every
 * shuffle manager.
 */
private final class BlockShuffle(
    batches: RDD[ColumnarBatch],
    types: Seq[DataType],
    carry: Int,
    rule: BlockShuffle.Rule,
    context: OperatorContext,
    metrics: Map[String, SQLMetric],
    conf: SQLConf
) {
  private val limit = Settings(conf).shuffleMemory
  private val usesStore = Directory.current.hasStores && !limit.contains(0L)

  val dependency: ShuffleShim.Dependency = {
    if (usesStore) Directory.current.makeRoom()
    val plain = BlockShuffle.description(types, carry, rule)
    val storing = Option.when(usesStore)(
      BlockShuffle.description(types, carry, rule, Some(Describe.list("store", limit))))
    val operators = context
    val records = Shim.mapPartitions[ColumnarBatch, ShuffleShim.Record](batches) { input =>
      val description = storing.filter(_ => Store.current.admitsMapTask()).getOrElse(plain)
      ShuffleShim.forThisTask(new MapOutput(operators.open(description), input))
    }
    ShuffleShim.dependency(records, Parcel.Fields, rule.partitions, metrics)
  }

  def read(specs: Array[ShufflePartitionSpec] = everyPartition): RDD[ColumnarBatch] = {
    val quiet = context.without(InputRows, OutputRows)
    new ShuffleReader(
      dependency,
      specs,
      Describe.types(types.take(carry)),
      usesStore,
      quiet,
      metrics)
  }

  private def everyPartition: Array[ShufflePartitionSpec] =
    Array.tabulate(rule.partitions)(index => CoalescedPartitionSpec(index, index + 1))
}

private object BlockShuffle {
  final case class Rule(partitions: Int, description: String)

  val Single: Rule = Rule(1, Describe.list("single"))

  def metrics(spark: SparkContext): Map[String, SQLMetric] =
    SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(spark) ++
      SQLShuffleReadMetricsReporter.createShuffleReadMetrics(spark) +
      ("dataSize" -> SQLMetrics.createSizeMetric(spark, "data size")) +
      ("bytesRead" -> SQLMetrics.createSizeMetric(spark, "bytes pulled by UCX"))

  def description(
      types: Seq[DataType],
      carry: Int,
      rule: Rule,
      store: Option[String] = None): String = Describe.list(
    "partition",
    Describe.types(types),
    Describe.list("partitions", rule.partitions),
    Describe.list("carry", carry),
    rule.description,
    store
  )
}
