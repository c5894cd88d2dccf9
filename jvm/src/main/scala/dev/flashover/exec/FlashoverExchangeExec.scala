package dev.flashover.exec

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.catalyst.plans.logical.Statistics
import org.apache.spark.sql.catalyst.plans.physical._
import org.apache.spark.sql.execution.{ShufflePartitionSpec, SparkPlan}
import org.apache.spark.sql.execution.exchange.ShuffleOrigin
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.flashover.ShuffleExchangeShim
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.OperatorMetrics.{InputRows, OutputRows}
import dev.flashover.describe.{Describe, SparkClass, Unsupported}

/** A shuffle of batches. It sends every row to the partition that Spark's would. */
final case class FlashoverExchangeExec(
    override val outputPartitioning: Partitioning,
    child: SparkPlan,
    shuffleOrigin: ShuffleOrigin,
    advisoryPartitionSize: Option[Long]
) extends ShuffleExchangeShim
    with FlashoverExec {

  override protected def ownMetrics: Map[String, SQLMetric] = BlockShuffle.metrics(sparkContext)

  private def keys: Seq[Expression] = outputPartitioning match {
    case SinglePartition | _: RoundRobinPartitioning => Nil
    case hash: HashPartitioning => hash.expressions
    case range: RangePartitioning => range.ordering.map(_.child)
    case SparkClass("ShufflePartitionIdPassThrough", byId) => byId[Expression]("expr").children
    case other => throw new Unsupported(s"${other.getClass.getSimpleName} is not supported")
  }

  @transient private lazy val keyed = Pipeline.of(child).withKeys(Segment.bind(keys, child.output))
  private def input: Pipeline = keyed._1
  private def positions: Seq[Int] = keyed._2

  @transient private lazy val roundRobin = Some(outputPartitioning).collect {
    case RoundRobinPartitioning(partitions) if partitions > 1 =>
      new RoundRobin(input.types, partitions, conf.sortBeforeRepartition)
  }

  private def types: Seq[DataType] = roundRobin.fold(input.types)(_.types)

  private def context = operatorContext.without(InputRows, OutputRows)

  /** While planning there are no batches, and a range has no bounds yet. */
  private def rule(batches: Option[RDD[ColumnarBatch]]): BlockShuffle.Rule =
    outputPartitioning match {
      case hash: HashPartitioning =>
        BlockShuffle.Rule(hash.numPartitions, Describe.list("hash", positions))
      case RangePartitioning(order, partitions) =>
        val bounds = new RangeBounds(input.types, order, positions)
        bounds.rule(batches.toSeq.flatMap(bounds.choose(_, partitions, context)))
      case byId @ SparkClass("ShufflePartitionIdPassThrough", _) =>
        BlockShuffle.Rule(byId.numPartitions, Describe.list("given", positions))
      case RoundRobinPartitioning(partitions) if partitions > 1 =>
        BlockShuffle.Rule(partitions, Describe.list("given", types.size - 1))
      case _ => BlockShuffle.Single
    }

  override def descriptions: Seq[String] =
    input.descriptions ++ roundRobin.toSeq.flatMap(_.descriptions(firstNumber = 0)) :+
      BlockShuffle.description(types, output.size, rule(None))

  @transient private lazy val shuffle: BlockShuffle = {
    val batches = roundRobin.foldLeft(input.run(this))((rows, by) => by.number(rows, context))
    new BlockShuffle(
      batches,
      types,
      output.size,
      rule(Some(batches)),
      operatorContext,
      metrics,
      conf)
  }

  override protected def dependency: Dependency = shuffle.dependency

  override def getShuffleRDD(specs: Array[ShufflePartitionSpec]): RDD[_] = shuffle.read(specs)

  override def runtimeStatistics: Statistics =
    Statistics(metrics("dataSize").value, Some(BigInt(metrics("numInputRows").value)))

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] = shuffle.read()

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
