package org.apache.spark.sql.flashover

import org.apache.arrow.vector.types.pojo.Schema

import org.apache.spark.JobArtifactSet
import org.apache.spark.sql.types.StructType
import org.apache.spark.sql.util.ArrowUtils

private object SessionShim {

  /** Among the application's files, if this thread's session keeps its own apart. */
  def ownFolder: Option[String] = JobArtifactSet.getCurrentJobArtifactState.map(_.uuid)

  def toArrow(schema: StructType, zone: String): Schema =
    ArrowUtils.toArrowSchema(
      schema,
      zone,
      errorOnDuplicatedFieldNames = true,
      largeVarTypes = false)
}
