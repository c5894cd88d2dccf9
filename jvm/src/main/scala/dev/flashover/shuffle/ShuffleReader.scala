package dev.flashover.shuffle

import org.apache.spark.{Dependency, Partition, Partitioner, TaskContext}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.flashover.ShuffleShim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{BatchIterator, NativeException, OperatorContext, Parcel}
import dev.flashover.describe.Describe.{list, quote}

/** The reduce side of a shuffle: what is in the stores, and then what is in Spark's files. */
private[flashover] final class ShuffleReader(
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
    if (context.isLocal) Nil else template.getPreferredLocations(split)

  override def compute(split: Partition, task: TaskContext): Iterator[ColumnarBatch] = {
    val (maps, partitions) = ranges(specs(split.index))
    if (!usesStore) fromFiles(Seq(maps), partitions)
    else {
      val sources = ShuffleShim.sources(shuffle.shuffleId, maps, partitions)
      val stored = Store.current.find(shuffle.shuffleId, sources.map(_.mapId))
      val byExecutor = sources
        .filter(source => stored.contains(source.mapId))
        .groupBy(source => stored(source.mapId).executor)
        .toVector
        .sortBy(_._1)
      // Tasks start at different executors, so that they do not all ask one.
      val (later, sooner) = byExecutor.splitAt(split.index % byExecutor.size.max(1))
      // Where an output has been dropped, Spark's reader fails to fetch it and Spark recovers.
      val inFiles = sources.filter(source => stored.get(source.mapId).forall(_.hasFiles))
      val fileMaps = if (inFiles.size == sources.size) Seq(maps) else runs(inFiles.map(_.index))
      (sooner ++ later).iterator.flatMap { case (executor, held) =>
        fromStore(executor, held.map(source => stored(source.mapId).number), partitions, held.head)
      } ++ (if (inFiles.isEmpty) Iterator.empty else fromFiles(fileMaps, partitions))
    }
  }

  private def fromFiles(maps: Seq[Range], partitions: Range): Iterator[ColumnarBatch] = Parcel.open(
    operators.open(list("unpack", types)),
    maps.iterator.flatMap(ShuffleShim.readFiles(shuffle, _, partitions, metrics))
  )

  private def fromStore(
      executor: String,
      numbers: Seq[Long],
      partitions: Range,
      first: ShuffleShim.Source) =
    new Iterator[ColumnarBatch] {
      private val store = Store.current
      private val wanted =
        Seq(types, list("partitions", partitions.start, partitions.end), list("outputs", numbers))
      private val description =
        if (executor == store.executor) list("fetch", wanted)
        else list("pull", wanted, list("peer", quote(store.addressOf(executor))))
      private val batches =
        new BatchIterator(orRecover(operators.open(description)), Iterator.empty)

      override def hasNext: Boolean = orRecover(batches.hasNext)
      override def next(): ColumnarBatch = batches.next()

      private def orRecover[T](read: => T): T =
        try read
        catch {
          case lost: NativeException if lost.status == NativeException.Io =>
            store.noteFailure(lost.getMessage)
            throw first.lost(partitions.start, lost)
        }
    }

  /** Rising indexes, with neighbours joined. */
  private def runs(indexes: Seq[Int]): Seq[Range] = indexes.foldRight(List.empty[Range]) {
    case (index, run :: rest) if run.start == index + 1 => (index until run.end) :: rest
    case (index, rest) => one(index) :: rest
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
