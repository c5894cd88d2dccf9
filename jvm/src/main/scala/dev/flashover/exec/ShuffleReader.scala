package dev.flashover.exec

import org.apache.spark.{Dependency, Partition, Partitioner, TaskContext}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.flashover.ShuffleShim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{BatchIterator, OperatorContext}
import dev.flashover.describe.Describe

/** The reduce side of a shuffle: what is in the store, and then what is in Spark's files. */
private final class ShuffleReader(
    shuffle: ShuffleShim.Dependency,
    specs: Array[ShufflePartitionSpec],
    types: String,
    usesStore: Boolean,
    operators: OperatorContext,
    metrics: Map[String, SQLMetric]
) extends RDD[ColumnarBatch](shuffle.rdd.context, Nil) {

  /** Spark's own reader, for its partitions and their places. */
  @transient private val template = new ShuffledRowRDD(shuffle, metrics, specs)

  @transient override val partitioner: Option[Partitioner] = template.partitioner

  override protected def getDependencies: Seq[Dependency[_]] = List(shuffle)
  override protected def getPartitions: Array[Partition] = template.getPartitions

  override protected def getPreferredLocations(split: Partition): Seq[String] =
    if (usesStore) Nil else template.getPreferredLocations(split)

  override def compute(split: Partition, task: TaskContext): Iterator[ColumnarBatch] = {
    val (maps, partitions) = ranges(specs(split.index))
    def fromFiles(parts: Seq[Range]) = Parcel.open(
      operators.open(Describe.list("unpack", types)),
      parts.iterator.flatMap(ShuffleShim.readFiles(shuffle, _, partitions, metrics))
    )
    if (!usesStore) fromFiles(Seq(maps))
    else {
      val outputs = ShuffleShim.mapOutputs(shuffle.shuffleId, maps, partitions)
      ShuffleStore.lend(shuffle.shuffleId) { stored =>
        val numbers = outputs.flatMap { case (id, _) => stored.get(id) }.map(_.number)
        // Where an output has been dropped, Spark's reader fails to fetch it and Spark recovers.
        val inFiles = outputs.collect {
          case (id, index) if stored.get(id).forall(_.hasFiles) => index
        }
        val description = Describe.list(
          "fetch",
          types,
          Describe.list("partitions", partitions.start, partitions.end),
          Describe.list("outputs", numbers)
        )
        new BatchIterator(operators.open(description), Iterator.empty) ++
          (if (inFiles.isEmpty) Iterator.empty else fromFiles(inFiles.map(one)))
      }
    }
  }

  private def one(index: Int): Range = index until index + 1

  /** The map tasks and the partitions. */
  private def ranges(spec: ShufflePartitionSpec): (Range, Range) = spec match {
    case CoalescedPartitionSpec(first, end, _) => (0 until Int.MaxValue, first until end)
    case PartialReducerPartitionSpec(partition, first, end, _) => (first until end, one(partition))
    case PartialMapperPartitionSpec(map, first, end) => (one(map), first until end)
    case CoalescedMapperPartitionSpec(first, end, partitions) =>
      (first until end, 0 until partitions)
  }
}
