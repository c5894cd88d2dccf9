package dev.flashover.scan

import org.apache.spark.sql.catalyst.expressions.GenericInternalRow
import org.apache.spark.sql.execution.datasources.{FileFormat, PartitionedFile}

private object MetadataColumns {

  /** What gives a file's value of this field of `_metadata`. */
  def valueOf(format: FileFormat, name: String): PartitionedFile => Any = { file =>
    import file._
    val row = new GenericInternalRow(1)
    FileFormat
      .updateMetadataInternalRow(row, Seq(name), toPath, fileSize, start, length, modificationTime)
    row.values(0)
  }
}
