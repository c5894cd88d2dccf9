package dev.flashover.scan

import org.apache.spark.sql.catalyst.expressions.Literal
import org.apache.spark.sql.execution.datasources.{FileFormat, PartitionedFile}

private object MetadataColumns {

  /** What gives a file's value of this field of `_metadata`. */
  def valueOf(format: FileFormat, name: String): PartitionedFile => Any =
    format.fileConstantMetadataExtractors
      .getOrElse(name, (_: PartitionedFile).otherConstantMetadataColumnValues.getOrElse(name, null))
      .andThen(Literal(_).value)
}
