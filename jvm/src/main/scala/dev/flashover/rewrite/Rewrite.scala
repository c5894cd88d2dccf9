package dev.flashover.rewrite

import scala.jdk.CollectionConverters._

import com.fasterxml.jackson.databind.JsonNode
import org.apache.spark.sql.types.{DataType, StructType}

/**
 * A replacement for one UDF, as docs/rewrites.md describes its folder.
 *
 * @param knownAs   how the original is recognised once its fingerprints no longer match
 * @param keepsNull whether a null argument gives null, where the rewrite sees no nulls
 * @param where     a condition in SQL, outside which the original answers
 * @param note      for `explain` and the audit record
 */
private[flashover] final case class Rewrite(
    name: String,
    kind: String,
    isOfPython: Boolean,
    knownAs: String,
    fingerprints: Set[String],
    arguments: StructType,
    result: DataType,
    keepsNull: Boolean,
    where: Option[String],
    devices: Seq[String],
    source: String,
    note: String
) {
  override def toString: String = name
}

private[flashover] object Rewrite {
  final val Format = 1

  /** The file that holds each kind. */
  val Files: Map[String, String] = Map(
    "sql" -> "rewrite.sql",
    "python" -> "rewrite.py",
    "columns" -> "rewrite.py",
    "java" -> "Rewrite.java",
    "c" -> "rewrite.c",
    "cuda" -> "rewrite.cu"
  )

  /** Throws an IllegalArgumentException, or Spark's ParseException. */
  def apply(name: String, fields: JsonNode, source: String, note: String): Rewrite = {
    def texts(node: JsonNode) = node.elements.asScala.map(_.asText).toVector
    val original = fields.path("original")
    Rewrite(
      name,
      text(fields, "kind"),
      text(original, "language") == "python",
      text(original, "known_as"),
      texts(original.path("fingerprints")).toSet,
      StructType.fromDDL(text(fields, "arguments")),
      DataType.fromDDL(text(fields, "returns")),
      fields.path("nulls").asText == "null",
      Option(fields.path("where").textValue),
      texts(fields.path("devices")),
      source,
      note
    )
  }

  def text(fields: JsonNode, key: String): String = Option(fields.path(key).textValue)
    .getOrElse(throw new IllegalArgumentException(s"it has no text for $key"))

  /** Such as `(string, int) -> double`. */
  def signature(arguments: Seq[DataType], result: DataType): String =
    arguments.map(_.catalogString).mkString("(", ", ", s") -> ${result.catalogString}")
}
