package org.apache.spark.sql.flashover

private object Classic {
  val Dataset = org.apache.spark.sql.Dataset
}
