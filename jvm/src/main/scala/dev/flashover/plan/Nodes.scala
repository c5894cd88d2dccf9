package dev.flashover.plan

import org.apache.spark.sql.execution.{LocalTableScanExec, RDDScanExec, SparkPlan}
import org.apache.spark.sql.execution.adaptive.QueryStageExec

import dev.flashover.describe.SparkClass

/** Tells kinds of node that some lines of Spark lack. */
private object Nodes {

  /** Matches the stage in which AQE fills a cache, with the scan of that cache. */
  object CacheStage {
    def unapply(stage: QueryStageExec): Option[SparkPlan] =
      Option.when(stage.productPrefix == "TableCacheQueryStageExec")(stage.plan)
  }

  /** Whether AQE put this node in the place of a plan that turned out to have no rows. */
  def isEmptiedByAqe(plan: SparkPlan): Boolean = plan.productPrefix == "EmptyRelationExec"

  /** Whether this node only hands over rows that the program already has. */
  def suppliesRows(plan: SparkPlan): Boolean = plan match {
    case _: LocalTableScanExec | _: RDDScanExec | SparkClass("OneRowRelationExec", _) => true
    case _ => false
  }
}
