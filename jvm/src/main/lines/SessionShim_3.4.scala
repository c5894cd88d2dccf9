package org.apache.spark.sql.flashover

import org.apache.arrow.vector.types.pojo.Schema

import org.apache.spark.sql.types.StructType
import org.apache.spark.sql.util.ArrowUtils

private object SessionShim {
  def ownFolder: Option[String] = None
  def toArrow(schema: StructType, zone: String): Schema = ArrowUtils.toArrowSchema(schema, zone)
}
