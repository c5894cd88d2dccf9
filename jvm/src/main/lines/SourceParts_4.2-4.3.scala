package dev.flashover.scan

import org.apache.spark.sql.connector.read.InputPartition
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDDPartition

private object SourceParts {
  def of(partition: DataSourceRDDPartition): Option[InputPartition] = partition.inputPartition
}
