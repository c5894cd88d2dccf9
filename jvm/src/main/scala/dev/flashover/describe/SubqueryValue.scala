package dev.flashover.describe

import org.apache.spark.sql.catalyst.expressions.{Expression, GetStructField}
import org.apache.spark.sql.execution.ScalarSubquery

/** Matches a scalar subquery, or a field of the struct into which Spark has merged several. */
object SubqueryValue {
  def unapply(expression: Expression): Boolean = expression match {
    case _: ScalarSubquery | GetStructField(_: ScalarSubquery, _, _) => true
    case _ => false
  }
}
