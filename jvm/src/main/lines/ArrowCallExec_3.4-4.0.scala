package dev.flashover.python

import org.apache.spark.sql.execution.SparkPlan

/** Here Spark writes Python's batches itself, from our rows. */
object ArrowCallExec {
  def replacing(node: SparkPlan): Option[SparkPlan] = None
}
