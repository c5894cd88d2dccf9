package dev.flashover.scan

import java.nio.{ByteBuffer, ByteOrder}

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions.{Attribute, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{LeafExecNode, SparkPlan}
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec
import org.apache.spark.sql.flashover.{CacheShim, Shim}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.OperatorIterator
import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.exec.FlashoverExec

/**
 * Decodes in C the batches that Spark has cached. Spark still fills, keeps and prunes the cache, so
 * its own operators can read it too.
 */
final case class FlashoverCachedScanExec(source: InMemoryTableScanExec)
    extends LeafExecNode
    with FlashoverExec {
  override def output: Seq[Attribute] = source.output
  override def outputOrdering: Seq[SortOrder] = source.outputOrdering
  override def outputPartitioning: Partitioning = source.outputPartitioning

  private def description: String =
    Describe.list("unpack", Describe.typesOf(output), Describe.list("cached"))

  override def descriptions: Seq[String] =
    if (CacheShim.isObserved(source)) throw new Unsupported("the cached query is observed")
    else if (CacheShim.hasSparksFormat(source)) Seq(description)
    else throw new Unsupported("the cache is in the format of another spark.sql.cache.serializer")

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] = {
    val (context, described) = (operatorContext, description)
    Shim.mapPartitions(CacheShim.batches(source)) { batches =>
      new OperatorIterator[ColumnarBatch](context.open(described)) {
        private var joined = ByteBuffer.allocate(0)

        override protected def output(): ColumnarBatch = operator.batch()

        override protected def input(): Unit = if (batches.hasNext) {
          val (rows, columns) = batches.next()
          val size = Math.toIntExact(columns.map(_.length.toLong + Integer.BYTES).sum)
          if (size > joined.capacity)
            joined = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder)
          joined.clear()
          columns.foreach(column => joined.putInt(column.length).put(column))
          operator.giveBytes(joined.array, size, rows)
        } else operator.giveEnd()
      }
    }
  }

  override def innerChildren: Seq[SparkPlan] = Seq(source.relation.cachedPlan)

  override protected def stringArgs: Iterator[Any] = Iterator(output, source.predicates)

  override protected def doCanonicalize(): SparkPlan =
    copy(source.canonicalized.asInstanceOf[InMemoryTableScanExec])
}
