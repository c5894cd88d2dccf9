package dev.flashover.plan.rules

import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.datasources.WriteFilesExec

import dev.flashover.exec.FlashoverExec
import dev.flashover.write.FlashoverWriteFilesExec

/** Where rows go. */
private[plan] object WriteRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case write: WriteFilesExec => FlashoverWriteFilesExec.replacing(write)
  }
}
