package dev.flashover.plan

import org.apache.spark.SparkEnv
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec
import org.apache.spark.sql.execution.exchange.Exchange

import dev.flashover.{Log, Settings}
import dev.flashover.bridge.{Devices, Library}
import dev.flashover.exec.FlashoverExec

/** Plans one query, or one stage of it, under the session's settings as they are now. */
private[flashover] final class Planner(plan: SparkPlan) {
  private val settings = Settings(plan.conf)
  private val isLocal = plan.session.sparkContext.isLocal

  /** Commands are left alone, so that SET can mend a bad setting. */
  private val isActive = plan.exists(!Placement.doesNoWork(_)) && settings.enabled

  /** In local mode the driver's devices are the executor's. */
  private lazy val localDevice = if (isLocal) Devices.usable(settings.device) else None

  private lazy val placed: Placed =
    if (isActive) {
      val decided = decide()
      decided.nodes.foreach(node => node.plan.setTagValue(Place.Tag, node.place))
      if (settings.requireNative) requireNative()
      // The stages that have already run still give batches, which must be converted.
      if (settings.explainOnly) Placement.allOnSpark(plan, "explainOnly is set") else decided
    } else Placement.allOnSpark(plan, "spark.flashover.enabled is false")

  /** For a whole query, once: logs what `explain` asks for, and starts to compile every stage. */
  def announce(): Unit = if (isActive) {
    settings.warnOfIgnored()
    settings.warnOfLate(SparkEnv.get.conf)
    prepare()
    val (heading, lines) = settings.explain match {
      case Settings.ExplainAll => ("Flashover's plan", Explanation.all(plan, false))
      case Settings.ExplainFallback => ("Flashover leaves to Spark", Explanation.fallbacks(plan))
      case _ => ("", "")
    }
    val caveat = if (settings.explainOnly) " (explainOnly: Spark runs everything)" else ""
    if (lines.nonEmpty) Log.warn(s"$heading$caveat:\n$lines")
  }

  /** The converted plan, which gives rows. */
  lazy val query: SparkPlan = onChosenDevice(Conversion.ofQuery(placed))

  def stage: SparkPlan =
    if (plan.isInstanceOf[Exchange]) onChosenDevice(Conversion.ofStage(placed)) else query

  private def taken: Seq[(SparkPlan, Choice.Taken)] =
    placed.nodes.filter(_.givesBatches).flatMap { node =>
      Choice.of(node.plan).collect { case choice: Choice.Taken => node.plan -> choice }
    }

  private lazy val chosenDevice: Option[String] =
    taken.flatMap(_._2.device).headOption.filter(_ => settings.device == Devices.Auto)

  private def onChosenDevice(converted: SparkPlan): SparkPlan = {
    for (device <- chosenDevice) converted.foreach {
      case ours: FlashoverExec => ours.setTagValue(FlashoverExec.DeviceTag, device)
      case _ =>
    }
    converted
  }

  private def prepare(): Unit = if (placed.nodes.exists(_.place == Place.Ours)) {
    for (device <- chosenDevice.orElse(localDevice);
      description <- Explanation.descriptions(query)) {
      Library.prepare(device, description)
    }
    for ((node, choice) <- taken; subquery <- node.subqueries) subquery.foreach {
      case adaptive: AdaptiveSparkPlanExec if Pricing.adopt(adaptive.executedPlan, choice) =>
        new Planner(adaptive.executedPlan).prepare()
      case _ =>
    }
  }

  private def decide(): Placed = {
    settings.validate()
    val needsDevice = !settings.explainOnly && isLocal
    if (needsDevice && settings.device == Devices.Gpu) localDevice // fails if there is none
    def devices = if (needsDevice) Devices.candidates(settings.device) else Nil
    val priced = new Pricing(settings.minInputBytes, devices).apply(Placement.place(plan))
    if (needsDevice && priced.nodes.exists(_.place == Place.Ours) && localDevice.isEmpty) {
      Placement.allOnSpark(plan, "there is no GPU and no C compiler; see `flashover doctor`")
    } else priced
  }

  private def requireNative(): Unit = {
    val fallbacks = Explanation.fallbacks(plan, settings.allowFallback)
    if (fallbacks.nonEmpty) {
      throw new UnsupportedOperationException(
        s"spark.flashover.requireNative is set, but Spark would run:\n$fallbacks"
      )
    }
  }
}
