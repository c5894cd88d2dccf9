package dev.flashover.scan

import org.apache.hadoop.conf.Configuration
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.datasources.{FileFormat, PartitionedFile}
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.types.StructType
import org.apache.spark.util.SerializableConfiguration

import dev.flashover.bridge.OperatorContext

/** Parquet, read as `NativeBatch`es. Spark's interface calls them rows, as it does its own. */
private final class NativeParquetFormat(@transient private val context: () => OperatorContext)
    extends ParquetFileFormat {

  override def buildReaderWithPartitionValues(
      spark: SparkSession,
      dataSchema: StructType,
      partitionSchema: StructType,
      requiredSchema: StructType,
      filters: Seq[Filter],
      options: Map[String, String],
      hadoopConf: Configuration
  ): PartitionedFile => Iterator[InternalRow] = {
    val readRows = new ParquetFileFormat().buildReaderWithPartitionValues(
      spark,
      dataSchema,
      partitionSchema,
      requiredSchema.add(SparkFileReader.RowIndex),
      filters,
      options + (FileFormat.OPTION_RETURNING_BATCH -> "false"),
      hadoopConf
    )
    val request =
      new ScanRequest(requiredSchema, partitionSchema, filters, options, spark.sessionState.conf)
    val shared = broadcastIn(readRows).getOrElse(
      spark.sparkContext.broadcast(new SerializableConfiguration(hadoopConf))
    )
    new FileReaders(request, shared, readRows, context())
  }

  /** Spark's reader has just broadcast the configuration, which takes tens of milliseconds. */
  private def broadcastIn(reader: AnyRef): Option[Broadcast[SerializableConfiguration]] =
    reader.getClass.getDeclaredFields.filter(_.getType == classOf[Broadcast[_]]) match {
      case Array(field) =>
        field.setAccessible(true)
        Some(field.get(reader).asInstanceOf[Broadcast[SerializableConfiguration]])
      case _ => None
    }
}

private final class FileReaders(
    request: ScanRequest,
    hadoopConf: Broadcast[SerializableConfiguration],
    readRows: PartitionedFile => Iterator[InternalRow],
    context: OperatorContext
) extends (PartitionedFile => Iterator[InternalRow])
    with Serializable {

  override def apply(file: PartitionedFile): Iterator[InternalRow] =
    new FileReader(request, file, hadoopConf.value.value, () => readRows(file), context)
      .asInstanceOf[Iterator[InternalRow]]
}
