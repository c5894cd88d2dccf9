package dev.flashover.write

import org.apache.hadoop.conf.Configuration
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.catalog.BucketSpec
import org.apache.spark.sql.catalyst.catalog.CatalogTypes.TablePartitionSpec
import org.apache.spark.sql.catalyst.expressions.{Attribute, AttributeSeq, AttributeSet}
import org.apache.spark.sql.connector.write.WriterCommitMessage
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.datasources._
import org.apache.spark.sql.execution.datasources.parquet.{
  ParquetFileFormat,
  SparkToParquetSchemaConverter
}
import org.apache.spark.sql.flashover.{Shim, WriteShim}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.describe.Describe.list
import dev.flashover.exec.{FlashoverColumnarToRowExec, FlashoverExec, Pipeline, Segment}

/**
 * Writes Parquet files. Its child's rows are sorted by folder and bucket, as for Spark's node.
 *
 * It extends that node, since Spark 3 lets no other class write. Spark copies a node by reflection,
 * so the constructors must match.
 */
final class FlashoverWriteFilesExec(
    input: SparkPlan,
    format: FileFormat,
    partitions: Seq[Attribute],
    buckets: Option[BucketSpec],
    settings: Map[String, String],
    static: TablePartitionSpec
) extends WriteFilesExec(input, format, partitions, buckets, settings, static)
    with FlashoverExec {

  private def dataColumns = child.output.filterNot(AttributeSet(partitionColumns).contains)

  @transient private lazy val (pipeline, keyPositions) = {
    val bucket = V1WritesUtils.getWriterBucketSpec(bucketSpec, dataColumns, options)
    val keys = partitionColumns ++ bucket.map(_.bucketIdExpression)
    Pipeline.of(child).withKeys(Segment.bind(keys, child.output))
  }

  /** `columns` are the child's, as the files are to declare them. */
  private def description(
      columns: Seq[Attribute],
      data: Seq[Attribute],
      fileRows: Long,
      converter: SparkToParquetSchemaConverter,
      hadoop: Configuration
  ) = list(
    "write-parquet",
    Describe.types(pipeline.types),
    list("data", data.map(column => columns.indexWhere(_.exprId == column.exprId))),
    list("keys", keyPositions),
    Option.when(fileRows > 0)(list("file-rows", fileRows)),
    new WriteLayout(data.toStructType, converter, options, conf, hadoop).description
  )

  @transient private lazy val hadoopConf = session.sessionState.newHadoopConfWithOptions(options)

  override def descriptions: Seq[String] = pipeline.descriptions :+
    description(child.output, dataColumns, 0, new SparkToParquetSchemaConverter(conf), hadoopConf)

  override protected def doExecuteWrite(spec: WriteFilesSpec): RDD[WriterCommitMessage] =
    descriptionOf(spec.description).map(write(spec, _)).getOrElse {
      copy(child = FlashoverColumnarToRowExec(child)).executeWrite(spec)
    }

  /** The job has the last word on the layout: from Spark 4.2 on, its options beat the session's. */
  private def descriptionOf(job: WriteJobDescription): Option[String] =
    try {
      val hadoop = job.serializableHadoopConf.value
      val converter = new SparkToParquetSchemaConverter(hadoop)
      Option.when(WriteTask.suits(job))(
        description(job.allColumns, job.dataColumns, job.maxRecordsPerFile, converter, hadoop))
    } catch { case _: Unsupported => None }

  private def write(spec: WriteFilesSpec, described: String): RDD[WriterCommitMessage] = {
    val (job, committer, context) = (spec.description, spec.committer, operatorContext)
    val (columns, jobId) = (pipeline.types.size, WriteShim.newJobId())
    val batches = pipeline.run(this)
    // Even a result without partitions has a file, which holds its schema.
    val tasks =
      if (batches.partitions.nonEmpty) batches
      else sparkContext.parallelize(Seq.empty[ColumnarBatch], 1)
    Shim.mapPartitions[ColumnarBatch, WriterCommitMessage](tasks) { own =>
      val task = new WriteTask(job, context.open(described), columns, own)
      Iterator.single(WriteShim.runTask(task.description, jobId, committer, task.firstRows))
    }
  }

  override def canEqual(other: Any): Boolean = other.isInstanceOf[FlashoverWriteFilesExec]
  override def equals(other: Any): Boolean = canEqual(other) && super.equals(other)

  override protected def stringArgs: Iterator[Any] = Iterator.empty

  override protected def withNewChildInternal(newChild: SparkPlan): WriteFilesExec =
    FlashoverWriteFilesExec.like(copy(child = newChild))
}

object FlashoverWriteFilesExec {

  /** Whether its command asks `plan` to write, and takes no rows from it. */
  def isWrite(plan: SparkPlan): Boolean = plan.isInstanceOf[WriteFilesExec]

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
    like(write)
  }

  private def like(write: WriteFilesExec): FlashoverWriteFilesExec = {
    import write._
    new FlashoverWriteFilesExec(
      child,
      fileFormat,
      partitionColumns,
      bucketSpec,
      options,
      staticPartitions)
  }
}
