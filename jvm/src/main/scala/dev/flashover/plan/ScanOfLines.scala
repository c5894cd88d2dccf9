package dev.flashover.plan

import org.apache.spark.sql.execution.{FileSourceScanExec, SparkPlan}
import org.apache.spark.sql.execution.datasources.HadoopFsRelation
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat
import org.apache.spark.sql.execution.datasources.text.TextFileFormat
import org.apache.spark.sql.execution.datasources.v2.{BatchScanExec, TextBasedFileScan}
import org.apache.spark.sql.execution.datasources.v2.csv.CSVScan
import org.apache.spark.sql.execution.datasources.v2.json.JsonScan
import org.apache.spark.sql.execution.datasources.v2.text.TextScan
import org.apache.spark.sql.types.StructType

import dev.flashover.scan.text.{CsvFormat, JsonFormat, LineFormat, TextFormat}

/** Matches a scan of lines, with its format and a guess at the bytes of a line. */
private object ScanOfLines {
  private val LogLine = 150

  def unapply(plan: SparkPlan): Option[(LineFormat, Int)] = Some(plan)
    .collect[Any] {
      case scan: FileSourceScanExec => scan.relation
      case batch: BatchScanExec => batch.scan
    }
    .collect[(Any, StructType)] {
      case files: HadoopFsRelation => (files.fileFormat, files.dataSchema)
      case files: TextBasedFileScan => (files, files.dataSchema)
    }
    .collect {
      case (_: TextFileFormat | _: TextScan, _) => (TextFormat, LogLine)
      case (_: CSVFileFormat | _: CSVScan, stored) => (CsvFormat, stored.defaultSize + 1)
      case (_: JsonFileFormat | _: JsonScan, stored) => (JsonFormat, 2 * stored.defaultSize + 1)
    }
}
