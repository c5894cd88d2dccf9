package dev.flashover.exec

import org.apache.spark.TaskContext
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions.{Ascending, SortOrder}
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types.{BinaryType, DataType, LongType}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{BatchIterator, OperatorContext}
import dev.flashover.describe.Describe

/**
 * Numbers rows as Spark does to deal them among `partitions`. If it `sorts` them first, a retried
 * task deals them the same way in whatever order they come.
 */
private final class RoundRobin(input: Seq[DataType], partitions: Int, sorts: Boolean)
    extends Serializable {
  private val keys = if (sorts) Seq(LongType, BinaryType) else Nil

  /** The input's, those of any keys, and last the row's number. */
  val types: Seq[DataType] = input ++ keys :+ LongType

  def descriptions(firstNumber: Int): Seq[String] = {
    val order = Segment.columns(keys).map(SortOrder(_, Ascending))
    val sort = Describe.list(
      "sort",
      Describe.types(input ++ keys),
      Describe.orderKeys(order, keys.indices.map(input.size + _))
    )
    (if (sorts) Seq(Describe.list("row-keys"), sort) else Nil) :+
      Describe.list("number", Describe.list("first", firstNumber))
  }

  def number(rows: RDD[ColumnarBatch], context: OperatorContext): RDD[ColumnarBatch] =
    Shim.mapNumberedPartitions(rows, isOrderSensitive = !sorts) { (_, batches) =>
      val start = Shim.seededRandom(TaskContext.getPartitionId()).nextInt(partitions)
      descriptions(start + 1).foldLeft(batches) { (earlier, description) =>
        new BatchIterator(context.open(description), earlier)
      }
    }
}
