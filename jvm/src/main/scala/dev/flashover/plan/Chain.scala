package dev.flashover.plan

import java.util.Locale

import org.apache.spark.sql.execution.SparkPlan

import dev.flashover.bridge.{Devices, Library}
import dev.flashover.exec.Segment

/** Seconds for a chain: on Spark, and on each device that could run it. */
private final case class Estimate(spark: Double, devices: Map[String, Double]) {
  def best: (String, Double) = devices.minBy(_._2)

  override def toString: String =
    (devices.toSeq.map { case (device, time) =>
      device.toUpperCase(Locale.ROOT) -> time
    } :+
      ("Spark" -> spark))
      .map { case (side, time) => "%s %.2g s".formatLocal(Locale.ROOT, side, time) }
      .mkString(", ")
}

/**
 * The nodes from `top` down that would trade batches, through shuffles and broadcasts. They are ours
 * or Spark's together, since a conversion between any two would cost more than either saves.
 */
private final class Chain(val top: Placed, volumes: Volumes) {
  val members: Seq[Placed] = {
    def from(node: Placed): Seq[Placed] = node +: node.children.filter(_.givesBatches).flatMap(from)
    from(top)
  }

  /** The nodes that feed it rows. */
  val inputs: Seq[Placed] = members.flatMap(_.children).filterNot(_.givesBatches)

  val work: Seq[SparkPlan] = members.filter(_.place == Place.Ours).map(_.plan)

  /** Stages of ours that AQE has already started. */
  def started: Seq[SparkPlan] =
    members.filter(node => node.place != Place.Ours && node.children.isEmpty).map(_.plan)

  /** Of the work and the conversions at both ends. */
  lazy val cost: Cost = {
    val entering = inputs.map(input => Costs.fromRows(input.plan) * volumes.rows(input.plan))
    val done = work.map(plan => Costs.of(plan) * volumes.handled(plan))
    (entering ++ done).foldLeft(Costs.toRows(top.plan) * volumes.rows(top.plan))(_ + _)
  }

  private lazy val segments =
    Explanation.descriptions(Conversion.ofQuery(top)).filter(Segment.isDescribedBy)

  /**
   * @param devices      those that this process has, or none if executors choose their own
   * @param compileShare how much of the time for compiling to count
   */
  def estimate(devices: Seq[String], compileShare: Double): Estimate = {
    val cores = top.plan.session.sparkContext.defaultParallelism
    def compiling(kernels: Seq[Double]) =
      compileShare * (kernels.sum / cores +: kernels).max
    val missing =
      if (devices.isEmpty) Map(Devices.Cpu -> segments.map(_ => 0))
      else devices.map(on => on -> segments.map(Library.uncompiledSize(on, _)).filter(_ > 0)).toMap
    val neverRun = missing.values.map(_.size).min
    Estimate(
      cost.spark / cores / 1e9 + compiling(Seq.fill(neverRun)(Costs.SparkCompileSeconds)),
      missing.map { case (device, sizes) =>
        val running =
          if (device == Devices.Gpu) cost.host / cores + cost.onCard(Devices.cardSpeeds)
          else cost.cpu / cores
        device -> (running / 1e9 + compiling(sizes.map(Costs.compileSeconds(device, _))))
      }
    )
  }
}
