package dev.flashover.plan.rules

import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec

import dev.flashover.exec.FlashoverExec
import dev.flashover.plan.Nodes
import dev.flashover.scan.{FlashoverCachedScanExec, FlashoverRangeExec, ScanPlanner}

/** Where rows come from. */
private[plan] object SourceRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case scan: FileSourceScanExec =>
      ScanPlanner.plan(scan, mergeSplits = !above.partitions).fold(refuse, identity)
    case scan: BatchScanExec =>
      ScanPlanner.plan(scan, mergeSplits = !above.partitions).fold(refuse, identity)
    case range: RangeExec => FlashoverRangeExec(range)
    case cached: InMemoryTableScanExec => FlashoverCachedScanExec(cached)
    case Nodes.CacheStage(cached: InMemoryTableScanExec) => FlashoverCachedScanExec(cached)
    case _: LeafExecNode => refuse("Flashover has no reader for this source")
  }
}
