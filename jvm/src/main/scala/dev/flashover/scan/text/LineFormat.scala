package dev.flashover.scan.text

import org.apache.hadoop.conf.Configuration
import org.apache.spark.sql.catalyst.FileSourceOptions
import org.apache.spark.sql.execution.datasources.PartitionedFile
import org.apache.spark.sql.types.{LongType, StringType, StructType}
import org.apache.spark.util.SerializableConfiguration

import dev.flashover.bridge.OperatorContext
import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.describe.Describe.{list, quote}
import dev.flashover.describe.Unsupported.{requireSupported, requireThat}
import dev.flashover.scan.{FileRequest, NativeFormat}

/** A format whose files C cuts into lines. */
abstract class LineFormat private[text] (val name: String) extends NativeFormat {

  /** May throw `Unsupported`. */
  private[text] def reading(request: FileRequest): Reading

  final override def refusal(request: FileRequest): Option[String] =
    try {
      val wanted = reading(request)
      (list("lines", wanted.lineRule) +: wanted.segment.toSeq).foreach(requireSupported)
      None
    } catch { case refused: Unsupported => Some(refused.reason) }

  final override def descriptions(request: FileRequest): Seq[String] =
    reading(request).segment.toSeq

  final override def reader(request: FileRequest, context: OperatorContext): NativeFormat.Reader = {
    val wanted = reading(request)
    val conf =
      request.spark.sparkContext.broadcast(new SerializableConfiguration(request.hadoopConf))
    val ignoresDamage = new FileSourceOptions(request.options).ignoreCorruptFiles
    file => new SplitReader(wanted, Split(file, conf.value.value, ignoresDamage), context)
  }
}

private final case class Split(file: PartitionedFile, conf: Configuration, ignoresDamage: Boolean)

/**
 * What a scan makes of the lines of each split. A line's *place* is the number of lines before it in
 * its split, or its offset in the file if line ends can be quoted.
 */
private trait Reading extends Serializable {
  def schema: StructType
  def lineEnd: Option[Array[Byte]]

  /** The items that tell the `lines` operator where a line ends. */
  def lineRule: Seq[String] = lineEnd.map(end => list("end", quote(end))).toSeq

  /** From lines and their places to the schema's columns. None if the lines are the rows. */
  def segment: Option[String]

  /** What reads a file that starts as `source` does. Throws `Unsupported` if only Spark can. */
  def fitted(source: LineSource): Reading = this

  def sparkParser(split: Split): SparkParser
}

private object Reading {
  def segment(format: String, schema: StructType, options: Seq[String]): String = {
    val read = list("read", format, Describe.dataType(schema), list("column", 0), options)
    list("segment", Describe.types(Seq(StringType, LongType)), read)
  }

  /** Spark fails on the driver for a query of this column alone, or if it is no string. */
  def checkCorruptColumn(request: FileRequest, name: String): Unit = requireThat(
    !request.requiredSchema.fieldNames.sameElements(Seq(name)) &&
      request.dataSchema.forall(field => field.name != name || field.dataType == StringType),
    s"Spark rejects this use of the column $name"
  )

  def without(name: String, schema: StructType): StructType =
    StructType(schema.filterNot(_.name == name))
}
