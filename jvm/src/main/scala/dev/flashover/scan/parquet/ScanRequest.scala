package dev.flashover.scan.parquet

import org.apache.parquet.filter2.predicate.{FilterApi, FilterPredicate}
import org.apache.parquet.hadoop.metadata.FileMetaData
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec
import org.apache.spark.sql.execution.datasources.DataSourceUtils
import org.apache.spark.sql.execution.datasources.parquet.{ParquetFilters, ParquetOptions}
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.types.{DataType, LongType, StructField, StructType}

/**
 * What a scan wants from every file, with the settings that it had on the driver.
 *
 * @param likeSpark false for Iceberg, whose reader knows one calendar and no column by its name
 */
private[scan] final class ScanRequest(
    val dataSchema: StructType,
    val filters: Seq[Filter],
    options: Map[String, String],
    conf: SQLConf,
    val likeSpark: Boolean = true
) extends Serializable {
  @transient private val parquet = new ParquetOptions(options, conf)

  val ignoresCorruptFiles: Boolean = parquet.ignoreCorruptFiles

  private val caseSensitive = conf.caseSensitiveAnalysis
  private val convertsInt96 = conf.isParquetINT96TimestampConversion
  private val datetimeRebaseMode = parquet.datetimeRebaseModeInRead
  private val int96RebaseMode = parquet.int96RebaseModeInRead
  private val pushesFilters = conf.parquetFilterPushDown
  private val pushesDates = conf.parquetFilterPushDownDate
  private val pushesTimestamps = conf.parquetFilterPushDownTimestamp
  private val pushesDecimals = conf.parquetFilterPushDownDecimal
  private val pushesStrings = conf.parquetFilterPushDownStringPredicate
  private val longestPushedIn = conf.parquetFilterPushDownInFilterThreshold

  def types: Seq[DataType] = dataSchema.map(_.dataType)

  /** The columns, followed by the row's index unless that is among them. */
  def withRowIndex: StructType =
    if (dataSchema.fieldNames.contains(ScanRequest.RowIndex.name)) dataSchema
    else dataSchema.add(ScanRequest.RowIndex)

  def datetimeRebase(file: FileMetaData): RebaseSpec =
    DataSourceUtils.datetimeRebaseSpec(properties(file), datetimeRebaseMode)

  def int96Rebase(file: FileMetaData): RebaseSpec =
    DataSourceUtils.int96RebaseSpec(properties(file), int96RebaseMode)

  private def properties(file: FileMetaData)(key: String): String =
    if (likeSpark) file.getKeyValueMetaData.get(key) else null

  /** Whether Spark would move the file's INT96 timestamps to another time zone. */
  def shiftsInt96(file: FileMetaData): Boolean =
    likeSpark && convertsInt96 && !file.getCreatedBy.startsWith("parquet-mr")

  /** What Spark would prune the file's row groups with. */
  def predicate(file: FileMetaData, pushed: Seq[Filter]): Option[FilterPredicate] =
    pushed.headOption.filter(_ => pushesFilters).flatMap { _ =>
      val translator = new ParquetFilters(
        file.getSchema,
        pushesDates,
        pushesTimestamps,
        pushesDecimals,
        pushesStrings,
        longestPushedIn,
        caseSensitive,
        datetimeRebase(file)
      )
      pushed.flatMap(translator.createFilter).reduceOption(FilterApi.and)
    }
}

private[scan] object ScanRequest {

  /** Spark's reader fills a column of this name with each row's index in its file. */
  val RowIndex: StructField = StructField("_tmp_metadata_row_index", LongType)
}
