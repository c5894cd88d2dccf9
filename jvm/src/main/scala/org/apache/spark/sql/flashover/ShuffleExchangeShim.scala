package org.apache.spark.sql.flashover

import scala.concurrent.Future

import org.apache.spark.{MapOutputStatistics, ShuffleDependency}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike

/** The part of a shuffle node that needs Spark's private types. */
abstract class ShuffleExchangeShim extends ShuffleExchangeLike {
  protected type Dependency = ShuffleDependency[Int, InternalRow, InternalRow]

  protected def dependency: Dependency

  override def numMappers: Int = dependency.rdd.getNumPartitions
  override def numPartitions: Int = dependency.partitioner.numPartitions
  def shuffleId: Int = dependency.shuffleId

  @transient override lazy val mapOutputStatisticsFuture: Future[MapOutputStatistics] =
    if (numMappers == 0) Future.successful(null) else sparkContext.submitMapStage(dependency)
}
