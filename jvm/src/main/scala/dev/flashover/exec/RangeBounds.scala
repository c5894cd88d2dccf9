package dev.flashover.exec

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.{DataType, DoubleType}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{BatchIterator, OperatorContext, RowWriter}
import dev.flashover.describe.Describe

/** Splits the order of the columns at `positions` into ranges of about equal size. */
private final class RangeBounds(types: Seq[DataType], order: Seq[SortOrder], positions: Seq[Int]) {
  private val keys = positions.map(position => Segment.column(position, types(position))).toVector

  def rule(bounds: Seq[UnsafeRow]): BlockShuffle.Rule = {
    val rows = new RowWriter
    bounds.foreach(rows.add)
    val described = Describe.list("bounds", bounds.size, Describe.quote(rows.toBytes))
    BlockShuffle.Rule(
      bounds.size + 1,
      Describe.list("range", Describe.orderKeys(order, positions), described)
    )
  }

  /** Runs a job that samples as many rows as Spark's would. */
  def choose(input: RDD[ColumnarBatch], partitions: Int, context: OperatorContext): Seq[UnsafeRow] =
    if (partitions <= 1 || input.getNumPartitions == 0) Nil
    else {
      val wanted = (SQLConf.get.rangeExchangeSampleSizePerPartition.toDouble * partitions).min(1e6)
      val each = math.ceil(3 * wanted / input.getNumPartitions).toLong
      val keyOrder = order.zip(Segment.columns(keys.map(_.dataType))).map { case (key, column) =>
        SortOrder(column, key.direction, key.nullOrdering, Nil)
      }
      val samples = RangeBounds.sample(input, types, keys, each, context)
      Shim.determineBounds(samples, partitions, RowOrdering.create(keyOrder, Nil))
    }
}

private object RangeBounds {
  private def sample(
      input: RDD[ColumnarBatch],
      types: Seq[DataType],
      keys: Seq[Expression],
      rows: Long,
      context: OperatorContext
  ): Array[(UnsafeRow, Float)] = {
    val description = Describe.list("sample", Describe.types(types), Describe.list("rows", rows))
    val weighted = Shim.mapPartitions(input) { batches =>
      val keysOf = UnsafeProjection.create(keys)
      val sampled = new BatchIterator(context.open(description), batches)
      Rows.fromBatches(context, types :+ DoubleType, sampled).map { (row: InternalRow) =>
        (keysOf(row).copy(), row.getDouble(types.size).toFloat)
      }
    }
    weighted.collect()
  }
}
