package org.apache.spark.sql.flashover

/** What Spark 4.0 moved to its package `classic`. */
private object Classic {
  val Dataset = org.apache.spark.sql.classic.Dataset
}
