package dev.flashover.plan.rules

import org.apache.spark.sql.execution.{ExpandExec, GenerateExec, SparkPlan}

import dev.flashover.exec.{FlashoverExec, FlashoverExpandExec, FlashoverGenerateExec}

/** Nodes that make several rows of each. */
private[plan] object GeneratorRule extends Rule {
  override def replace(above: Observed): PartialFunction[SparkPlan, FlashoverExec] = {
    case expand: ExpandExec =>
      import expand.{child, output, outputPartitioning, projections}
      FlashoverExpandExec(projections, output, anyOrder = !above.order, outputPartitioning, child)
    case GenerateExec(generator, carried, outer, generated, child) =>
      FlashoverGenerateExec(generator, carried, outer, generated, child)
  }

  override def observes(above: Observed): PartialFunction[SparkPlan, Seq[Observed]] = {
    case _: ExpandExec | _: GenerateExec => Seq(above)
  }
}
