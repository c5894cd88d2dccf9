package dev.flashover.scan.parquet

import scala.collection.mutable

import org.apache.hadoop.conf.Configuration
import org.apache.parquet.hadoop.metadata.FileMetaData
import org.apache.parquet.schema.{GroupType, Type}
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns
import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn
import org.apache.spark.sql.flashover.ScanShim
import org.apache.spark.sql.types._

import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.describe.Describe.list
import dev.flashover.scan.Constants

/**
 * Describes the columns that a scan wants from one file, once Spark's code has found them in it.
 * Throws where Spark would fail, or do something that C does not.
 */
private final class Columns(request: ScanRequest, file: FileMetaData, conf: Configuration) {
  private val conversions = new Conversions(request, file)
  private val found = mutable.ListBuffer.empty[ParquetColumn]
  private lazy val defaults = ResolveDefaultColumns.getExistenceDefaultValues(request.dataSchema)

  val descriptions: Seq[String] = {
    val root = ScanShim.findColumns(file.getSchema, request.dataSchema, conf, request.likeSpark)
    request.dataSchema.zip(root.children).zipWithIndex.map {
      case ((field, column), _) if field.name == ScanRequest.RowIndex.name =>
        if (isInFile(column) || field.dataType != LongType) refuse(column, "has a reserved name")
        list("row-index")
      case ((field, column), index) if hasDefault(field) && !isInFile(column) =>
        if (column.required || !column.isPrimitive) refuse(column, "needs its default value")
        Constants.column(field.dataType, defaults(index))
      case ((field, column), _) => describe(column, field.dataType, level = 0, depth = 0)
    }
  }

  /** The stored columns, in the order of their descriptions. */
  def leaves: Seq[ParquetColumn] = found.toList

  /** `level` and `depth` are the definition and repetition levels of the column's place. */
  private def describe(column: ParquetColumn, wanted: DataType, level: Int, depth: Int): String = {
    def optional = (column.definitionLevel - level, column.repetitionLevel) match {
      case (0, `depth`) => None
      case (1, `depth`) => Some("optional")
      case _ => refuse(column, "is repeated in an unknown way")
    }
    (wanted, column.sparkType, column.descriptor.map(_.getPrimitiveType)) match {
      case _ if isNull(column) => Constants.absent(wanted)
      case (defined: UserDefinedType[_], _, _) => describe(column, defined.sqlType, level, depth)
      case (_, seen, Some(stored)) if seen == wanted || !request.likeSpark =>
        found += column
        list("stored", Describe.dataType(wanted), conversions.describe(stored, wanted), optional)
      case (struct: StructType, _: StructType, None) if !column.children.forall(isNull) =>
        // Where the file has none of the fields, Spark adds one that tells which structs are null.
        val witness = column.children.drop(struct.size).take(1).map(_.sparkType)
        val fields = children(column, struct.map(_.dataType) ++ witness, repeats = 0)
        list("struct", fields, optional, witness.map(_ => "witness"))
      case (array: ArrayType, _: ArrayType, None) if !column.children.exists(isNull) =>
        list("array", children(column, Seq(array.elementType), repeats = 1), optional)
      case (map: MapType, _: MapType, None) if !column.children.exists(isNull) =>
        list("map", children(column, Seq(map.keyType, map.valueType), repeats = 1), optional)
      case _ => refuse(column, s"lacks the parts of a ${wanted.catalogString}")
    }
  }

  private def children(parent: ParquetColumn, types: Seq[DataType], repeats: Int): String = {
    if (parent.children.size != types.size) refuse(parent, "has other parts than are wanted")
    val described = parent.children.zip(types).map { case (child, wanted) =>
      describe(child, wanted, parent.definitionLevel + repeats, parent.repetitionLevel + repeats)
    }
    list("columns", described)
  }

  private def isNull(column: ParquetColumn): Boolean = isMissing(column) || {
    // By name, since only a recent parquet-mr has this annotation.
    val annotation = column.descriptor.map(_.getPrimitiveType.getLogicalTypeAnnotation)
    column.sparkType == NullType && annotation.exists(String.valueOf(_) == "UNKNOWN")
  }

  /** To Spark, so is a column all of whose parts are. From 4.1 on it adds a witness by default. */
  private def isMissing(column: ParquetColumn): Boolean =
    if (isInFile(column))
      request.likeSpark && !column.isPrimitive && column.children.forall(isMissing)
    else !column.required || refuse(column, "is missing")

  private def isInFile(column: ParquetColumn): Boolean =
    column.path
      .foldLeft(Option[Type](file.getSchema)) {
        case (Some(group: GroupType), name) if group.containsField(name) =>
          Some(group.getType(name))
        case _ => None
      }
      .isDefined

  private def hasDefault(field: StructField): Boolean =
    field.metadata.contains(ResolveDefaultColumns.EXISTS_DEFAULT_COLUMN_METADATA_KEY)

  private def refuse(column: ParquetColumn, why: String): Nothing =
    throw new Unsupported(s"the column ${column.path.mkString(".")} $why")
}
