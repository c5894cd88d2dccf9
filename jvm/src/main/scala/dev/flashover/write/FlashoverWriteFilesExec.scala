package dev.flashover.write

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.catalog.BucketSpec
import org.apache.spark.sql.catalyst.expressions.{Attribute, AttributeSet}
import org.apache.spark.sql.catalyst.types.DataTypeUtils
import org.apache.spark.sql.connector.write.WriterCommitMessage
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.datasources._
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat
import org.apache.spark.sql.flashover.{Shim, WriteShim}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.describe.Describe.list
import dev.flashover.exec.{FlashoverColumnarToRowExec, FlashoverExec, Pipeline, Segment}

/** Writes Parquet files. Its child's rows are sorted by folder and bucket, as for Spark's node. */
final case class FlashoverWriteFilesExec(
    partitionColumns: Seq[Attribute],
    bucketSpec: Option[BucketSpec],
    options: Map[String, String],
    child: SparkPlan
) extends WriteFilesExecBase
    with FlashoverExec {

  private def dataColumns = child.output.filterNot(AttributeSet(partitionColumns).contains)

  @transient private lazy val (pipeline, keyPositions) = {
    val bucket = V1WritesUtils.getWriterBucketSpec(bucketSpec, dataColumns, options)
    val keys = partitionColumns ++ bucket.map(_.bucketIdExpression)
    Pipeline.of(child).withKeys(Segment.bind(keys, child.output))
  }

  /** `columns` are the child's, as the files are to declare them. */
  private def description(columns: Seq[Attribute], data: Seq[Attribute], fileRows: Long) = list(
    "write-parquet",
    Describe.types(pipeline.types),
    list("data", data.map(column => columns.indexWhere(_.exprId == column.exprId))),
    list("keys", keyPositions),
    Option.when(fileRows > 0)(list("file-rows", fileRows)),
    new WriteLayout(DataTypeUtils.fromAttributes(data), options, conf, hadoopConf).description
  )

  @transient private lazy val hadoopConf = session.sessionState.newHadoopConfWithOptions(options)

  override def descriptions: Seq[String] =
    pipeline.descriptions :+ description(child.output, dataColumns, fileRows = 0)

  override protected def doExecuteWrite(spec: WriteFilesSpec): RDD[WriterCommitMessage] =
    if (WriteTask.suits(spec.description)) write(spec)
    else {
      val rows = FlashoverColumnarToRowExec(child)
      WriteFilesExec(rows, new ParquetFileFormat, partitionColumns, bucketSpec, options, Map.empty)
        .executeWrite(spec)
    }

  private def write(spec: WriteFilesSpec): RDD[WriterCommitMessage] = {
    val (job, committer, context) = (spec.description, spec.committer, operatorContext)
    val described = description(job.allColumns, job.dataColumns, job.maxRecordsPerFile)
    val (columns, jobId) = (pipeline.types.size, WriteShim.newJobId())
    val batches = pipeline.run(this)
    // Even a result without partitions has a file, which holds its schema.
    val input =
      if (batches.partitions.nonEmpty) batches
      else sparkContext.parallelize(Seq.empty[ColumnarBatch], 1)
    Shim.mapPartitions[ColumnarBatch, WriterCommitMessage](input) { own =>
      val task = new WriteTask(job, context.open(described), columns, own)
      Iterator.single(WriteShim.runTask(task.description, jobId, committer, task.firstRows))
    }
  }

  override protected def doExecute(): RDD[InternalRow] = super[WriteFilesExecBase].doExecute()

  override protected def stringArgs: Iterator[Any] = Iterator.empty

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

object FlashoverWriteFilesExec {

  /** Throws [[Unsupported]]. */
  def replacing(write: WriteFilesExec): FlashoverWriteFilesExec = {
    import write._
    if (fileFormat.getClass != classOf[ParquetFileFormat]) {
      throw new Unsupported(
        s"Flashover writes only Parquet, and this is ${fileFormat.getClass.getSimpleName}")
    }
    val hasKeys = partitionColumns.nonEmpty || bucketSpec.nonEmpty
    if (hasKeys && conf.maxConcurrentOutputFileWriters > 0) {
      throw new Unsupported("spark.sql.maxConcurrentOutputFileWriters leaves the rows unsorted")
    }
    FlashoverWriteFilesExec(partitionColumns, bucketSpec, options, child)
  }
}
