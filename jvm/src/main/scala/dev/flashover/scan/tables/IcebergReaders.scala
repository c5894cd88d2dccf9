package dev.flashover.scan.tables

import java.io.{Closeable, InputStream}
import java.util.{Collection, Collections}

import scala.jdk.CollectionConverters._
import scala.util.control.NonFatal

import org.apache.hadoop.fs.Path
import org.apache.parquet.hadoop.metadata.FileMetaData
import org.apache.parquet.io.{DelegatingSeekableInputStream, InputFile, SeekableInputStream}
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.paths.SparkPath
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.connector.read.{InputPartition, PartitionReader, PartitionReaderFactory}
import org.apache.spark.sql.execution.datasources.PartitionedFile
import org.apache.spark.sql.flashover.ScanShim
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.vectorized.ColumnarBatch
import org.apache.spark.util.SerializableConfiguration

import dev.flashover.Log
import dev.flashover.bridge.{OperatorContext, OperatorMetrics}
import dev.flashover.describe.Unsupported
import dev.flashover.exec.{Rows, Vectors}
import dev.flashover.scan.{BatchReader, NativeFormat}
import dev.flashover.scan.parquet.{NativeFileReader, ScanRequest}

/** Reads an Iceberg scan's splits: each in C if it is plain Parquet, and otherwise with `own`. */
private final class IcebergReaders(
    request: ScanRequest,
    conf: Broadcast[SerializableConfiguration],
    own: PartitionReaderFactory,
    context: OperatorContext
) extends PartitionReaderFactory {
  private type Batches = Iterator[ColumnarBatch] with Closeable

  override def supportColumnarReads(partition: InputPartition): Boolean = true

  override def createReader(partition: InputPartition): PartitionReader[InternalRow] =
    throw new IllegalStateException("Flashover's scan gives batches, not rows")

  override def createColumnarReader(work: InputPartition): PartitionReader[ColumnarBatch] =
    new BatchReader(new Iterator[ColumnarBatch] with Closeable {
      private val splits = new Foreign(work)("taskGroup")("tasks").items.iterator
      private var current: Option[Batches] = None

      override def hasNext: Boolean = {
        while (!current.exists(_.hasNext) && splits.hasNext) {
          close()
          current = Some(read(work, splits.next()))
        }
        current.exists(_.hasNext)
      }

      override def next(): ColumnarBatch = current.get.next()

      override def close(): Unit = {
        current.foreach(_.close())
        current = None
      }
    })

  /** Iceberg's reader cannot start within a split, so C must have decoded a batch by then. */
  private def read(partition: InputPartition, split: Foreign): Batches = {
    var native: Option[NativeFileReader] = None
    try {
      native = Some(open(new Foreign(partition), split))
      native.foreach(_.hasNext)
      native.get
    } catch {
      case NonFatal(cause) if NativeFormat.isAboutFile(cause) =>
        Log.info(s"Flashover leaves a file to Iceberg's reader: ${cause.getMessage}")
        native.foreach(_.close())
        withIceberg(IcebergReaders.narrowed(partition, split))
    }
  }

  private def open(partition: Foreign, split: Foreign): NativeFileReader = {
    def refuse(why: String) = throw new Unsupported(why)
    if (!split("isFileScanTask").as[Boolean] || split("isDataTask").as[Boolean])
      refuse("it is not a data file")
    if (split("deletes").items.nonEmpty) refuse("some of its rows may be deleted")
    val data = split("file")
    if (data("format").toString != "PARQUET" || data("keyMetadata").value != null)
      refuse("it is not plain Parquet")

    val location = data("location|path").toString
    val (path, hadoop) = (new Path(location), conf.value.value)
    val file = PartitionedFile(
      InternalRow.empty,
      SparkPath.fromPath(path),
      split("start").as[Long],
      split("length").as[Long])
    val storage = if (partition.has("io")) partition("io") else partition("table")("io")
    val input = new IcebergFile(storage("newInputFile", location, data("fileSizeInBytes").value))
    val local =
      if (Option(path.toUri.getScheme).forall(_ == "file")) NativeFormat.localPaths(file, hadoop)
      else Nil
    ScanShim.startsReading(location, file.start, file.length)
    NativeFileReader.open(request, file, input, local, hadoop, context)(filters(split, _))
  }

  /**
   * The files of a table that was Hive's lack its partition columns, which are not null for that.
   */
  private def filters(split: Foreign, footer: FileMetaData): Seq[Filter] = {
    val stored = footer.getSchema.getColumns.asScala
      .flatMap(leaf => Option(leaf.getPrimitiveType.getId))
      .map(_.intValue)
    if (!split("spec")("identitySourceIds").items.map(_.as[Int]).forall(stored.contains)) {
      throw new Unsupported("it lacks a partition column")
    }
    new IcebergFilters(request.dataSchema, footer.getSchema).apply(split("residual"))
  }

  private def withIceberg(partition: InputPartition): Batches = {
    def all[T](reader: PartitionReader[T]) =
      Iterator.continually(reader).takeWhile(_.next()).map(_.get)
    val (reader, batches): (Closeable, Iterator[ColumnarBatch]) =
      if (own.supportColumnarReads(partition)) {
        val vectors = own.createColumnarReader(partition)
        vectors -> Vectors.toBatches(context, request.types, all(vectors))
      } else {
        val rows = own.createReader(partition)
        rows -> Rows.toBatches(context, request.types, all(rows))
      }
    new Iterator[ColumnarBatch] with Closeable {
      override def hasNext: Boolean = batches.hasNext
      override def close(): Unit = reader.close()

      override def next(): ColumnarBatch = {
        val batch = batches.next()
        context.metrics.add(OperatorMetrics.ReplayedRows, batch.numRows)
        batch
      }
    }
  }
}

private object IcebergReaders {

  /** Makes the task's own copy of `partition` hold only this split, whichever version made it. */
  private def narrowed(partition: InputPartition, split: Foreign): InputPartition = {
    val group = partition.getClass.getClassLoader
      .loadClass("org.apache.iceberg.BaseScanTaskGroup")
      .getConstructor(classOf[Collection[_]])
      .newInstance(Collections.singletonList(split.value))
    val field = partition.getClass.getDeclaredField("taskGroup")
    field.setAccessible(true)
    field.set(partition, group)
    partition
  }
}

/** A file as parquet-mr reads it, through the table's own storage client and credentials. */
private final class IcebergFile(file: Foreign) extends InputFile {
  override def getLength: Long = file("getLength").as[Long]
  override def toString: String = file("location").toString

  override def newStream(): SeekableInputStream = {
    val stream = file("newStream")
    new DelegatingSeekableInputStream(stream.as[InputStream]) {
      override def getPos: Long = stream("getPos").as[Long]
      override def seek(position: Long): Unit = stream("seek", position)
    }
  }
}
