package org.apache.spark.sql.flashover

import scala.reflect.ClassTag

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions.{Expression, TimeAdd}

/** What Spark 4.1 added or renamed. */
object LineShim {
  def addInterval(start: Expression, interval: Expression, zone: Option[String]): Expression =
    TimeAdd(start, interval, zone)

  def pairPartitions[A: ClassTag](parts: Seq[RDD[A]], partitions: Int): RDD[A] =
    throw new IllegalStateException("This Spark's unions promise no partitioning")
}
