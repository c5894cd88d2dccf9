package dev.flashover.plan

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.trees.TreeNodeTag
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.adaptive._
import org.apache.spark.sql.execution.command.{DataWritingCommandExec, ExecutedCommandExec}
import org.apache.spark.sql.execution.datasources.v2.{BatchScanExec, LeafV2CommandExec}
import org.apache.spark.sql.execution.exchange.{BroadcastExchangeLike, Exchange, ReusedExchangeExec}

import dev.flashover.describe.Uncompiled
import dev.flashover.exec.FlashoverExec
import dev.flashover.python.ScannedBatches
import dev.flashover.scan.FlashoverFileNameExec
import dev.flashover.write.FlashoverWriteFilesExec

/** Where one node of Spark's plan runs. */
private sealed trait Place
private object Place {
  case object Ours extends Place
  final case class Spark(reason: String) extends Place

  /** The node does none of the query's work, and hands on our batches or Spark's rows. */
  final case class Passes(batches: Boolean) extends Place

  /**
   * Kept on the plan for explanations only. AQE shares nodes between the plans that it adopts and
   * those that it drops, so each stage is placed afresh before it is converted.
   */
  val Tag: TreeNodeTag[Place] = TreeNodeTag("flashover.place")

  /** What Spark answers inside our node, if this node becomes ours. */
  val AskedTag: TreeNodeTag[Seq[Uncompiled]] = TreeNodeTag("flashover.asked")

  /** The rewrites that it then uses: a note on each, by its name. */
  val RewritesTag: TreeNodeTag[Map[String, String]] = TreeNodeTag("flashover.rewrites")
}

/** A plan, with the place of each node. */
private final case class Placed(plan: SparkPlan, place: Place, children: Seq[Placed]) {
  def givesBatches: Boolean = place == Place.Ours || place == Place.Passes(batches = true)

  /** A broadcast of either side serves a join of either side, with no transition between. */
  def isBroadcast: Boolean = plan match {
    case reused: ReusedExchangeExec => reused.child.isInstanceOf[BroadcastExchangeLike]
    case _ => plan.isInstanceOf[BroadcastExchangeLike] || plan.isInstanceOf[BroadcastQueryStageExec]
  }

  /** Its command asks it to write, and takes neither rows nor batches. */
  def isWrite: Boolean = FlashoverWriteFilesExec.isWrite(plan)

  def nodes: Seq[Placed] = {
    val all = Vector.newBuilder[Placed]
    def visit(node: Placed): Unit = {
      all += node
      node.children.foreach(visit)
    }
    visit(this)
    all.result()
  }

  /** For each child, the columns that can fail and that Spark may never compute. */
  private lazy val skipped = children.map(child => Laziness.skippable(plan, child.pending))

  private lazy val pending: AttributeSet =
    Laziness.pending(plan, skipped.foldLeft(AttributeSet.empty)(_ ++ _))

  /** The children that must run on the same side as this node. */
  def tiedChildren: Seq[Placed] = children.zip(skipped).filter(_._2.nonEmpty).map(_._1)
}

/** Finds what Flashover can run exactly. [[Pricing]] then drops what is not worth it. */
private object Placement {
  private val Tied = "Spark computes a column that can fail only for the rows that a " +
    "neighbouring operator keeps, and that one runs on Spark"
  private val FileName = "input_file_name() and its like need Spark's own reader, unless only " +
    "filters and projections of Flashover's lie between them and the scan"
  private val RowsIn = "its input is rows from Spark"

  def place(plan: SparkPlan): Placed = untie(fromLeaves(plan, readsFileName = false))

  /** Leaves to Spark all that has not been converted yet. */
  def allOnSpark(plan: SparkPlan, reason: String): Placed =
    settle(plan, unconverted(plan).map(allOnSpark(_, reason)))(Some(reason))

  /** Places `plan`, given its children's places and, if it does work, any reason to refuse it. */
  def settle(plan: SparkPlan, children: Seq[Placed])(refusal: => Option[String]): Placed = {
    def fed = children.forall(_.givesBatches)
    val place = plan match {
      case _: FlashoverExec => Place.Passes(plan.supportsColumnar)
      case stage: ShuffleQueryStageExec => Place.Passes(stage.shuffle.isInstanceOf[FlashoverExec])
      case reused: ReusedExchangeExec => Place.Passes(reused.child.isInstanceOf[FlashoverExec])
      case _: AQEShuffleReadExec | _: CoalesceExec | _: UnionExec => Place.Passes(fed)
      case _ if doesNoWork(plan) => Place.Passes(batches = false)
      case _ =>
        val followsSpark = children.exists(_.place.isInstanceOf[Place.Spark])
        val fromRows = Option.when(plan.isInstanceOf[BroadcastExchangeLike] && followsSpark)(RowsIn)
        refusal.orElse(fromRows).fold[Place](Place.Ours)(Place.Spark)
    }
    Placed(plan, place, children)
  }

  def doesNoWork(plan: SparkPlan): Boolean = plan match {
    case Nodes.CacheStage(_) => false
    case _: AdaptiveSparkPlanExec | _: QueryStageExec => true
    case _: CollectLimitExec | _: CollectTailExec => true
    case _: ExecutedCommandExec | _: LeafV2CommandExec | _: CommandResultExec => true
    case command: DataWritingCommandExec => FlashoverWriteFilesExec.isWrite(command.child)
    case _ => Nodes.isEmptiedByAqe(plan) || Nodes.suppliesRows(plan)
  }

  private def unconverted(plan: SparkPlan): Seq[SparkPlan] =
    if (plan.isInstanceOf[FlashoverExec]) Nil else plan.children

  private def fromLeaves(plan: SparkPlan, readsFileName: Boolean): Placed = {
    val names = FlashoverFileNameExec.callsIn(plan).nonEmpty
    val inherited = readsFileName && !plan.isInstanceOf[Exchange]
    Option
      .when(names && !inherited && followsScan(plan))(fromChildren(plan, reads = false))
      .filter(_.nodes.forall(_.place == Place.Ours))
      .getOrElse(fromChildren(plan, names || inherited))
  }

  private def fromChildren(plan: SparkPlan, reads: Boolean): Placed = {
    val children = unconverted(plan).map(fromLeaves(_, reads))
    val placed = settle(plan, children)(if (reads) Some(FileName) else Replacements.refusal(plan))
    val torn = placed.place == Place.Ours && placed.tiedChildren.exists(_.place != Place.Ours)
    keepScannedBatches(if (torn) placed.copy(place = Place.Spark(Tied)) else placed)
  }

  private def keepScannedBatches(node: Placed): Placed =
    if (ScannedBatches.failAt(node.plan)) allOnSpark(node.plan, ScannedBatches.Failure)
    else if (!ScannedBatches.matterTo(node.plan, isCompiled = node.place == Place.Ours)) node
    else node.copy(children = node.plan.children.map(allOnSpark(_, ScannedBatches.Reason)))

  /** Takes down to Spark the nodes that are tied to one of Spark's. A union only passes a tie on. */
  private def untie(node: Placed, isTied: Boolean = false): Placed = {
    val isUnion = node.plan.isInstanceOf[UnionExec]
    val tied = if (if (isUnion) isTied else node.place != Place.Ours) node.tiedChildren else Nil
    val children = node.children.map { child =>
      val isHeld = tied.exists(_ eq child)
      val torn = isHeld && child.place == Place.Ours
      untie(if (torn) child.copy(place = Place.Spark(Tied)) else child, isHeld)
    }
    if (node.place.isInstanceOf[Place.Passes]) settle(node.plan, children)(None)
    else node.copy(children = children)
  }

  /** Whether each batch would reach `plan` while its file is still the one that is being read. */
  private def followsScan(plan: SparkPlan): Boolean = plan match {
    case _: FilterExec | _: ProjectExec =>
      plan.children.forall(child => followsScan(child) && !hasLazyError(child))
    case _ => plan.isInstanceOf[FileSourceScanExec] || plan.isInstanceOf[BatchScanExec]
  }

  private def hasLazyError(plan: SparkPlan): Boolean =
    Laziness.pending(plan, AttributeSet.empty).nonEmpty
}
