package dev.flashover.scan.parquet

import org.apache.spark.broadcast.Broadcast
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils
import org.apache.spark.util.SerializableConfiguration

import dev.flashover.bridge.OperatorContext
import dev.flashover.scan.{FileRequest, NativeFormat}

private[scan] object ParquetFormat extends NativeFormat {
  override def name: String = "parquet"

  override def refusal(request: FileRequest): Option[String] = Option.unless(
    ParquetUtils.isBatchReadSupportedForSchema(
      request.spark.sessionState.conf,
      request.requiredSchema)
  )("Spark's vectorized Parquet reader is off for these types, which changes their rules")

  override def reader(files: FileRequest, context: OperatorContext): NativeFormat.Reader = {
    val spark = files.spark
    val request =
      new ScanRequest(files.requiredSchema, files.filters, files.options, spark.sessionState.conf)
    val readRows = files.sparkReader(request.withRowIndex)
    val conf = sharedConf(files, readRows)
    file => new FileReader(request, file, conf.value.value, () => readRows(file), context)
  }

  /** The configuration by which `sparkReader`, which was made for `files`, matches columns. */
  def sharedConf(files: FileRequest, sparkReader: AnyRef): Broadcast[SerializableConfiguration] =
    broadcastIn(sparkReader).getOrElse(
      files.spark.sparkContext.broadcast(new SerializableConfiguration(files.hadoopConf))
    )

  /** Spark's reader has broadcast the configuration already. */
  private def broadcastIn(reader: AnyRef): Option[Broadcast[SerializableConfiguration]] =
    reader.getClass.getDeclaredFields.filter(_.getType == classOf[Broadcast[_]]) match {
      case Array(field) =>
        field.setAccessible(true)
        Some(field.get(reader).asInstanceOf[Broadcast[SerializableConfiguration]])
      case _ => None
    }
}
