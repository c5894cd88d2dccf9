package dev.flashover.scan.parquet

import java.io.Closeable

import scala.util.control.NonFatal

import org.apache.hadoop.conf.Configuration
import org.apache.parquet.hadoop.util.HadoopInputFile
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.datasources.PartitionedFile
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.Log
import dev.flashover.bridge.OperatorContext
import dev.flashover.scan.NativeFormat

/**
 * The batches of one split. C reads them until it meets anything that it is not sure of, and then
 * Spark's reader goes on from the same row. So whatever is wrong with a file, Spark says so.
 */
private final class FileReader(
    request: ScanRequest,
    file: PartitionedFile,
    conf: Configuration,
    sparkRows: () => Iterator[InternalRow],
    context: OperatorContext
) extends Iterator[ColumnarBatch]
    with Closeable {
  private var native: Option[NativeFileReader] = None
  private var spark: Option[SparkFileReader] = None

  override def hasNext: Boolean = spark.fold(nativeHasNext())(_.hasNext)

  override def next(): ColumnarBatch = spark.orElse(native).get.next()

  override def close(): Unit = spark.orElse(native).foreach(_.close())

  private def nativeHasNext(): Boolean =
    try {
      if (native.isEmpty) native = Some(open())
      native.exists(_.hasNext)
    } catch {
      case damage: ShortPageException => throw damage
      case NonFatal(cause) if NativeFormat.isAboutFile(cause) =>
        Log.info(s"Flashover leaves ${file.urlEncodedPath} to Spark's reader: ${cause.getMessage}")
        close()
        val firstRow = native.fold(0L)(_.nextRowIndex)
        spark = Some(new SparkFileReader(request, sparkRows, firstRow, context))
        hasNext
      case NonFatal(cause) => throw NativeFormat.notAboutFile(cause)
    }

  private def open(): NativeFileReader = {
    val input = HadoopInputFile.fromPath(file.toPath, conf)
    val local = NativeFormat.localPaths(file, conf)
    NativeFileReader.open(request, file, input, local, conf, context)(_ => request.filters)
  }
}
