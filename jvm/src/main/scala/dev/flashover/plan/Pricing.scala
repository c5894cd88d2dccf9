package dev.flashover.plan

import org.apache.spark.sql.catalyst.trees.TreeNodeTag
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.adaptive.QueryStageExec
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec
import org.apache.spark.sql.execution.python.EvalPythonExec

import dev.flashover.Settings
import dev.flashover.bridge.Devices

/** What [[Pricing]] decided for a chain. */
private sealed trait Choice
private object Choice {

  /** Without a `device`, the setting decides. */
  final case class Taken(device: Option[String], estimate: Option[Estimate]) extends Choice

  /** `isSmall` if the chain would pay on more rows. */
  final case class Declined(reason: String, isSmall: Boolean) extends Choice

  /** On each node of a chain. AQE converts a stage at a time, by what was decided for the whole. */
  val Tag: TreeNodeTag[Choice] = TreeNodeTag("flashover.choice")

  def of(plan: SparkPlan): Option[Choice] = plan
    .getTagValue(Tag)
    .orElse(plan match {
      case stage: QueryStageExec => of(stage.plan)
      case reused: ReusedExchangeExec => of(reused.child)
      case _ => None
    })
}

/**
 * Chooses the GPU, the CPU or Spark for each [[Chain]].
 *
 * @param devices those that this process may use, or none if executors choose their own
 */
private final class Pricing(minInputBytes: Long, devices: => Seq[String]) {
  import Choice.{Declined, Taken}
  import Pricing._

  private val volumes = new Volumes

  def apply(plan: Placed): Placed = if (minInputBytes == 0) plan
  else {
    val choices = chains(plan).map(chain => chain -> choose(chain))
    // A task has one device, and may run several chains.
    val needsGpu = choices.map(_._2).exists {
      case taken: Taken => taken.device.contains(Devices.Gpu)
      case _ => false
    }
    for ((chain, choice) <- choices; node <- chain.work) {
      node.setTagValue(
        Choice.Tag,
        choice match {
          case taken: Taken if needsGpu => taken.copy(device = Some(Devices.Gpu))
          case _ => choice
        }
      )
    }
    obey(plan)
  }

  private def chains(node: Placed): Seq[Chain] =
    if (node.givesBatches) {
      val chain = new Chain(node, volumes)
      chain +: chain.inputs.flatMap(chains)
    } else node.children.flatMap(chains)

  private def obey(node: Placed): Placed = node.place match {
    case Place.Spark(_) => node.copy(children = node.children.map(obey))
    case _ =>
      Placement.settle(node.plan, node.children.map(obey)) {
        node.plan.getTagValue(Choice.Tag).collect { case Declined(reason, _) => reason }
      }
  }

  private def choose(chain: Chain): Choice = {
    val earlier = (chain.started ++ chain.work).flatMap(Choice.of)
    val broadcasts = chain.inputs.filter(_.isBroadcast).flatMap(input => Choice.of(input.plan))
    (earlier ++ broadcasts)
      .find(_.isInstanceOf[Taken])
      .orElse(chain.started.headOption.map(_ => Taken(None, None)))
      .orElse(earlier.headOption)
      .getOrElse(price(chain))
  }

  private def price(chain: Chain): Choice = {
    val sizes = Volumes.inputBytes(chain.top.plan)
    val bytes = sizes.flatten.sum
    // See objectionToUdfs. A rewrite was measured before it was accepted.
    val hasSlowUdfs = chain.work.exists(node =>
      node.isInstanceOf[EvalPythonExec] || Decisions.rewrites(node).nonEmpty)
    if (bytes < minInputBytes && !hasSlowUdfs) {
      val input = if (sizes.contains(None)) "known input" else "input"
      Declined(
        s"its $input of $bytes bytes is under spark.flashover.minInputBytes ($minInputBytes)",
        isSmall = true
      )
    } else {
      val eagerness = (minInputBytes.toDouble / Settings.DefaultMinInputBytes).min(1)
      val usable = devices
      val estimate = chain.estimate(usable, eagerness / RunsPerCompile)
      val (device, seconds) = estimate.best
      if (hasSlowUdfs || seconds * Margin <= estimate.spark) {
        Taken(Some(device).filter(_ => usable.size > 1), Some(estimate))
      } else {
        val isSmall = chain.cost.cpu * Margin <= chain.cost.spark
        val what = if (isSmall) "compiling" else "converting rows"
        Declined(
          s"$what would cost more than it saves here (estimates: $estimate); " +
            "spark.flashover.minInputBytes=0 takes it anyway",
          isSmall
        )
      }
    }
  }
}

private object Pricing {

  /** The estimates are rough, so Spark keeps a chain unless it seems this many times slower. */
  private val Margin = 1.25

  /** Kernels are kept on disk, and most queries are run again. */
  private val RunsPerCompile = 4

  /** Compiling a UDF pays on an input this many times smaller than other work does. */
  private val UdfAdvantage = 32

  /** Asked before the UDFs are lifted, since that has a cost too. */
  def objectionToUdfs(node: SparkPlan): Option[String] = {
    val least = Settings(node.conf).minInputBytes
    lazy val bytes = Volumes.inputBytes(node).map(_.getOrElse(BigInt(least))).sum
    Option.when(least > 0 && bytes < least / UdfAdvantage)(
      s"its input of $bytes bytes is under 1/$UdfAdvantage of spark.flashover.minInputBytes ($least)"
    )
  }

  /**
   * Lets the small chains of a subquery follow the chain that uses it, as they may share its
   * broadcasts. True if there are any.
   */
  def adopt(subquery: SparkPlan, taken: Choice.Taken): Boolean = {
    val small = subquery.collect {
      case node if node.getTagValue(Choice.Tag).exists {
            case declined: Choice.Declined => declined.isSmall
            case _ => false
          } =>
        node
    }
    small.foreach(_.setTagValue(Choice.Tag, taken))
    small.nonEmpty
  }
}
