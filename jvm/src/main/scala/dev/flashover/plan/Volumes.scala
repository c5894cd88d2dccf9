package dev.flashover.plan

import java.util.IdentityHashMap

import org.apache.spark.sql.catalyst.expressions.{IsNotNull, PredicateHelper}
import org.apache.spark.sql.catalyst.plans.logical.Statistics
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.adaptive.QueryStageExec
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec
import org.apache.spark.sql.execution.joins.BaseJoinExec

import dev.flashover.scan.ScanPlanner

/** Guesses how many rows each node gives, from the sizes of the leaves. */
private final class Volumes extends PredicateHelper {
  import Volumes._

  private val known = new IdentityHashMap[SparkPlan, Double]

  def rows(plan: SparkPlan): Double = {
    if (!known.containsKey(plan)) known.put(plan, guess(plan))
    known.get(plan)
  }

  /** The rows that `plan` works on: those that it reads, or makes if that is more. */
  def handled(plan: SparkPlan): Double = plan.children.map(rows).sum.max(rows(plan))

  private def guess(plan: SparkPlan): Double = {
    def input = plan.children.map(rows).sum
    plan match {
      case ScanOfLines(_, lineBytes) => inputBytes(plan).flatten.sum.toDouble / lineBytes
      case scan: FileSourceScanExec =>
        ScanPlanner.estimatedBytes(scan) / (scan.relation.dataSchema.defaultSize.max(1) * InFiles)
      case _ if plan.children.isEmpty =>
        statistics(plan).fold(0.0) { size =>
          size.rowCount.fold(size.sizeInBytes.toDouble / width(plan).max(1))(_.toDouble)
        }
      case FilterExec(condition, _) =>
        if (splitConjunctivePredicates(condition).forall(_.isInstanceOf[IsNotNull])) input
        else input * KeptByFilter
      case aggregate: BaseAggregateExec if aggregate.groupingExpressions.isEmpty => 1
      case aggregate: BaseAggregateExec if aggregate.requiredChildDistributionExpressions.isEmpty =>
        input * KeptByGrouping
      case _: BaseJoinExec => plan.children.map(rows).max
      case expand: ExpandExec => input * expand.projections.size
      case sample: SampleExec => input * (sample.upperBound - sample.lowerBound)
      case limit: LimitExec if limit.limit >= 0 => input.min(limit.limit)
      case top: TakeOrderedAndProjectExec => input.min(top.limit)
      case _ => input
    }
  }
}

private object Volumes {

  /** A row in a file takes about this share of its size in memory. */
  private val InFiles = 0.25
  private val KeptByFilter = 0.25
  private val KeptByGrouping = 0.1

  /** The bytes of one row. */
  def width(plan: SparkPlan): Int = plan.output.map(_.dataType.defaultSize).sum

  /** The size of each source of `plan`, where Spark knows it. */
  def inputBytes(plan: SparkPlan): Seq[Option[BigInt]] = plan.collectLeaves().map {
    case scan: FileSourceScanExec => Some(BigInt(ScanPlanner.estimatedBytes(scan)))
    case leaf => statistics(leaf).map(_.sizeInBytes)
  }

  private def statistics(leaf: SparkPlan): Option[Statistics] = {
    val claimed = leaf match {
      case Nodes.CacheStage(scan) => statistics(scan)
      case stage: QueryStageExec => Option.when(stage.isMaterialized)(stage.getRuntimeStatistics)
      case cached: InMemoryTableScanExec => Some(cached.relation.computeStats())
      case range: RangeExec => Some(range.range.stats)
      case _ => leaf.logicalLink.map(_.stats)
    }
    claimed.filter(_.sizeInBytes < leaf.conf.defaultSizeInBytes)
  }
}
