package org.apache.spark.sql.flashover

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.execution.CollectMetricsExec
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanHelper
import org.apache.spark.sql.execution.columnar._

/** What is private to Spark's cache of DataFrames. */
object CacheShim extends AdaptiveSparkPlanHelper {
  def hasSparksFormat(scan: InMemoryTableScanExec): Boolean =
    scan.relation.cacheBuilder.serializer.getClass == classOf[DefaultCachedBatchSerializer]

  /** Whether the cached plan has an `observe`, whose metrics Spark finds only by way of its own scan. */
  def isObserved(scan: InMemoryTableScanExec): Boolean =
    collectWithSubqueries(scan.relation.cachedPlan) {
      case _: CollectMetricsExec => true
      case inner: InMemoryTableScanExec => isObserved(inner)
    }.contains(true)

  /** For each batch that the scan's predicates do not rule out, its rows and the scan's columns. */
  def batches(scan: InMemoryTableScanExec): RDD[(Int, Array[Array[Byte]])] = {
    val (builder, cached) = (scan.relation.cacheBuilder, scan.relation.output)
    val positions = scan.output.map(column => cached.indexWhere(_.exprId == column.exprId)).toArray
    val predicates = if (scan.conf.inMemoryPartitionPruning) scan.predicates else Nil
    val prune = builder.serializer.buildFilter(predicates, cached)
    builder.cachedColumnBuffers.mapPartitionsWithIndexInternal { (partition, batches) =>
      prune(partition, batches).map { batch =>
        (batch.numRows, positions.map(batch.asInstanceOf[DefaultCachedBatch].buffers))
      }
    }
  }
}
