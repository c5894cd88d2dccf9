package dev.flashover.audit

import java.nio.file.{Files, Paths}

import scala.util.{Properties, Try}
import scala.util.control.NonFatal

import org.apache.commons.codec.digest.DigestUtils.sha256Hex
import org.apache.spark.{SparkContext, SPARK_VERSION}
import org.apache.spark.scheduler.{SparkListener, SparkListenerApplicationStart, SparkListenerEvent}
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression
import org.apache.spark.sql.execution.{ReusedSubqueryExec, SparkPlan}
import org.apache.spark.sql.execution.adaptive.{AdaptiveSparkPlanExec, QueryStageExec}
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd
import org.apache.spark.sql.flashover.{EventLogShim, Shim}

import dev.flashover.{Fit, Log}
import dev.flashover.bridge.{Devices, Library}
import dev.flashover.exec.{FlashoverExec, Segment}
import dev.flashover.plan.{Decisions, Explanation}
import dev.flashover.rewrite.Rewrite
import dev.flashover.scan.FlashoverCachedScanExec

/** Writes the audit records, where the event log is on. */
private final class Auditor(spark: SparkContext) extends SparkListener {
  import Auditor._

  override def onApplicationStart(start: SparkListenerApplicationStart): Unit = record {
    val jar = Try(Paths.get(getClass.getProtectionDomain.getCodeSource.getLocation.toURI))
    ApplicationRecord(
      Format,
      Map(
        "flashover" -> Version,
        "jar_sha256" -> jar.map(path => sha256Hex(Files.readAllBytes(path))).getOrElse(""),
        "spark" -> SPARK_VERSION,
        "scala" -> Properties.versionNumberString,
        "java" -> Properties.javaVersion
      )
    )
  }

  override def onOtherEvent(event: SparkListenerEvent): Unit = event match {
    case end: SparkListenerSQLExecutionEnd =>
      // A query that was never planned would be planned again by asking for its plan.
      for (query <- EventLogShim.query(end) if query.tracker.phases.contains("planning")) record {
        Shim.withActive(query.sparkSession)(ofQuery(end.executionId, query.executedPlan))
      }
    case _ =>
  }

  private def record(make: => SparkListenerEvent): Unit =
    try EventLogShim.write(spark, make)
    catch { case NonFatal(why) => Log.info(s"Flashover left a record out of the event log: $why") }

  private def ofQuery(id: Long, plan: SparkPlan): QueryRecord = {
    val all = descendants(plan)
    val kernels = for {
      node <- all
      description <- Explanation.openedBy(node) if Segment.isDescribedBy(description)
      source <- Library.show(description).split("\nC:\n", 2).drop(1)
    } yield sha256Hex(source) -> node.nodeName
    val gpuBatches = all.flatMap(_.metrics.get("gpuBatches")).map(_.value)
    val device = if (gpuBatches.exists(_ > 0)) Devices.Gpu else Devices.Cpu
    QueryRecord(
      Format,
      id,
      if (gpuBatches.isEmpty) "" else describe(device),
      kernels.toMap,
      ofNode(plan))
  }

  /** Only in local mode are the driver's device and compiler the executor's. */
  private def describe(device: String): String =
    if (spark.isLocal) Library.probe(device).merge.linesIterator.mkString(" ") else device
}

private[flashover] object Auditor {
  private val Format = 1
  private val Version = Fit.built.getProperty("flashover")

  def listen(spark: SparkContext): Unit = EventLogShim.listen(spark, new Auditor(spark))

  private def ofNode(node: SparkPlan): NodeRecord = {
    val replays = node match {
      case ours: FlashoverExec => ours.replayReasons.value
      case _ => Map.empty[String, Long]
    }
    NodeRecord(
      node.nodeName,
      node.simpleString(node.conf.maxToStringFields),
      node.metrics.toSeq.map { case (key, metric) =>
        MetricRecord(metric.name.getOrElse(key), metric.id)
      },
      Decisions.reason(node).getOrElse(""),
      Decisions.asked(node).map(cause => cause.name -> cause.reason).toMap,
      replays.map { case (why, rows) => why -> rows.toString },
      signatures(node),
      if (node.isInstanceOf[FlashoverExec]) Decisions.rewrites(node) else Map.empty,
      below(node).map(ofNode)
    )
  }

  private def signatures(node: SparkPlan): Map[String, String] = node.expressions
    .flatMap(_.collect { case udf: UserDefinedExpression =>
      udf.name -> Rewrite.signature(udf.children.map(_.dataType), udf.dataType)
    })
    .toMap

  private def descendants(node: SparkPlan): Seq[SparkPlan] =
    node +: below(node).flatMap(descendants)

  private def below(node: SparkPlan): Seq[SparkPlan] = node match {
    case reused: ReusedExchangeExec => Seq(reused.child)
    case reused: ReusedSubqueryExec => Seq(reused.child)
    case adaptive: AdaptiveSparkPlanExec => Seq(adaptive.executedPlan)
    case stage: QueryStageExec => Seq(stage.plan)
    case cached: InMemoryTableScanExec => Seq(cached.relation.cachedPlan)
    case cached: FlashoverCachedScanExec => below(cached.source)
    case _ => node.children ++ node.subqueries
  }
}
