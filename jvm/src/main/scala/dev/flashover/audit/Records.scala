package dev.flashover.audit

import org.apache.spark.scheduler.SparkListenerEvent

// What the plugin adds to the event log. Users keep their logs, so these classes' names and fields
// are a format: docs/profile.md describes it, and src/insight/events.c reads it.

final case class ApplicationRecord(format: Int, versions: Map[String, String])
    extends SparkListenerEvent

/** `kernels` has the SHA-256 of each kernel's C source, and the operator that runs it. */
final case class QueryRecord(
    format: Int,
    executionId: Long,
    device: String,
    kernels: Map[String, String],
    plan: NodeRecord
) extends SparkListenerEvent

/** Spark's own SparkPlanInfo, with our decisions. Counts of rows are text, as Spark's metrics are. */
final case class NodeRecord(
    nodeName: String,
    simpleString: String,
    metrics: Seq[MetricRecord],
    reason: String,
    answered: Map[String, String],
    replays: Map[String, String],
    signatures: Map[String, String],
    rewrites: Map[String, String],
    children: Seq[NodeRecord]
)

final case class MetricRecord(name: String, accumulatorId: Long)
