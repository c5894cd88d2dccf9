package dev.flashover.plan

import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec
import org.apache.spark.sql.execution.exchange.{ENSURE_REQUIREMENTS, ShuffleExchangeExec}
import org.apache.spark.sql.internal.SQLConf

import dev.flashover.exec.{Errors, FlashoverExec}

/**
 * Sorts in one partition what AQE has found to be small. That saves the job that samples the keys,
 * and the shuffle by range.
 */
private object SmallSort {
  private val MaxBytes = 16L << 20

  def apply(plan: SparkPlan): SparkPlan = plan.transformUp {
    case sort @ SortExec(order, true, exchange: ShuffleExchangeExec, _)
        if exchange.shuffleOrigin == ENSURE_REQUIREMENTS &&
          exchange.outputPartitioning.isInstanceOf[RangePartitioning] &&
          plan.conf.coalesceShufflePartitionsEnabled && isSmall(exchange.child) &&
          !order.drop(1).exists(key => Errors.canRaise(key.child)) =>
      sort.withNewChildren(Seq(CoalesceExec(1, exchange.child)))
  }

  /** Whether `plan` gives at most the rows of a small shuffle of ours. */
  private def isSmall(plan: SparkPlan): Boolean = plan match {
    case stage: ShuffleQueryStageExec =>
      val limit = MaxBytes.min(plan.conf.getConf(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES))
      stage.shuffle.isInstanceOf[FlashoverExec] && stage.isMaterialized &&
      stage.getRuntimeStatistics.sizeInBytes <= limit
    case _: BaseAggregateExec | _: FilterExec | _: ProjectExec | _: SortExec =>
      // Work that Spark has to do, such as a UDF's, may be slow enough to need its parallelism.
      isSmall(plan.children.head) && Replacements.refusal(plan).isEmpty
    case _ => false
  }
}
