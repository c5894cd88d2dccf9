package dev.flashover.exec

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Expression, JsonTuple}
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback
import org.apache.spark.sql.catalyst.util.GenericArrayData
import org.apache.spark.sql.types.{ArrayType, DataType}

import dev.flashover.describe.{Describe, SelfDescribing}

/** The one row of `json_tuple`, in an array. C gives null in place of a row of nulls. */
private[exec] final case class JsonTupleRows(children: Seq[Expression])
    extends Expression
    with CodegenFallback
    with SelfDescribing {
  @transient private lazy val generator = JsonTuple(children)

  override def dataType: DataType = ArrayType(generator.elementSchema)
  override def nullable: Boolean = true
  override def prettyName: String = "json_tuple"
  override def describedName: String = "JsonTuple"
  override def describedOptions: String = Describe.list("with", Describe.list("sql", prettyName))

  override def eval(input: InternalRow): Any =
    new GenericArrayData((Iterator.empty ++ generator.eval(input)).toArray[Any])

  override protected def withNewChildrenInternal(newChildren: IndexedSeq[Expression]): Expression =
    copy(children = newChildren)
}
