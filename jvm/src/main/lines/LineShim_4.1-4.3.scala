package org.apache.spark.sql.flashover

import scala.reflect.ClassTag

import org.apache.spark.rdd.{RDD, SQLPartitioningAwareUnionRDD}
import org.apache.spark.sql.catalyst.expressions.{Expression, TimestampAddInterval}

/** What Spark 4.1 added or renamed. */
object LineShim {
  def addInterval(start: Expression, interval: Expression, zone: Option[String]): Expression =
    TimestampAddInterval(start, interval, zone)

  /** Each partition of the result is that partition of every part, one after another. */
  def pairPartitions[A: ClassTag](parts: Seq[RDD[A]], partitions: Int): RDD[A] =
    new SQLPartitioningAwareUnionRDD(parts.head.sparkContext, parts, partitions)
}
