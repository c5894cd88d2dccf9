package org.apache.spark.sql.flashover

import scala.collection.mutable.ArrayBuffer
import scala.reflect.ClassTag

import org.apache.spark._
import org.apache.spark.internal.config.ConfigEntry
import org.apache.spark.rdd.{RDD, ZippedPartitionsRDD2}
import org.apache.spark.sql.{Dataset, SparkSession}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.execution.{ColumnarRule, SparkPlan}
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.{DataType, StringType, UserDefinedType}
import org.apache.spark.util.Utils
import org.apache.spark.util.random.XORShiftRandom

/** What is private to Spark, or differs between its lines. */
object Shim {

  def throwIfKilled(context: TaskContext): Unit = context.killTaskIfInterrupted()

  /** How many tasks this executor may run at once. */
  def executorCores(conf: SparkConf): Int =
    if (Utils.isLocalMaster(conf)) SparkContext.numDriverCores(conf.get("spark.master"), conf)
    else conf.getInt("spark.executor.cores", Runtime.getRuntime.availableProcessors)

  /** The folders that Spark spills to, and removes at the end. */
  def localFolders(conf: SparkConf): Seq[String] = Utils.getOrCreateLocalRootDirs(conf).toSeq

  /** Skips the closure cleaner, which parses a class file for every call. */
  def mapPartitions[A, B: ClassTag](rdd: RDD[A])(function: Iterator[A] => Iterator[B]): RDD[B] =
    rdd.mapPartitionsInternal(function)

  /** So does this. */
  def zipPartitions[A: ClassTag](first: RDD[A], second: RDD[A])(
      function: (Iterator[A], Iterator[A]) => Iterator[A]
  ): RDD[A] = new ZippedPartitionsRDD2(first.sparkContext, function, first, second)

  /** With each partition's index. `isOrderSensitive` if rows in another order give other results. */
  def mapNumberedPartitions[A, B: ClassTag](rdd: RDD[A], isOrderSensitive: Boolean)(
      function: (Int, Iterator[A]) => Iterator[B]
  ): RDD[B] = rdd.mapPartitionsWithIndexInternal(function, isOrderSensitive = isOrderSensitive)

  def seededRandom(seed: Long): java.util.Random = new XORShiftRandom(seed)

  def countRecordsRead(context: TaskContext, rows: Long): Unit =
    context.taskMetrics().inputMetrics.incRecordsRead(rows)

  def determineBounds(
      samples: Array[(UnsafeRow, Float)],
      partitions: Int,
      ordering: Ordering[InternalRow]
  ): Seq[UnsafeRow] = {
    implicit val order: Ordering[UnsafeRow] = ordering.on(row => row)
    val candidates = ArrayBuffer.empty[(UnsafeRow, Float)] ++= samples
    RangePartitioner.determineBounds(candidates, partitions.min(samples.length)).toSeq
  }

  def withActive[T](session: SparkSession)(work: => T): T = session.withActive(work)

  def executedPlan(frame: Dataset[_]): SparkPlan = frame.queryExecution.executedPlan

  def conf(frame: Dataset[_]): SQLConf = frame.sparkSession.sessionState.conf

  def columnarRules(frame: Dataset[_]): Seq[ColumnarRule] =
    frame.sparkSession.sessionState.columnarRules

  def isFinal(plan: AdaptiveSparkPlanExec): Boolean = plan.isFinalPlan

  /** The value of a setting, if this Spark has it. One that it lacks may be set, and does nothing. */
  def setting(key: String): Option[Any] =
    Option(ConfigEntry.findEntry(key)).map(SQLConf.get.getConf(_))

  /** Whether strings of this type compare as their bytes do, and have no set length. */
  def isPlainString(text: StringType): Boolean = text == StringType

  def isTime(dataType: DataType): Boolean =
    dataType.getClass.getName == "org.apache.spark.sql.types.TimeType"

  def nameOfUnknownType(dataType: DataType): String = dataType match {
    case defined: UserDefinedType[_] => s"${defined.userClass.getName} (user-defined)"
    case _ => dataType.catalogString
  }
}
