package dev.flashover.lift

import scala.collection.mutable

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback
import org.apache.spark.sql.catalyst.expressions.objects.LambdaVariable
import org.apache.spark.sql.types.{DataType, ObjectType}

import dev.flashover.describe.Describe

/**
 * A Dataset's way from columns to an object, through its functions, and back to a struct. That is
 * null if a filter drops the object.
 *
 * @param steps      the first is bound to the children, and the others to the object so far
 * @param serializer bound to the last object
 */
final case class TypedCall(
    children: Seq[Expression],
    steps: Seq[TypedCall.Step],
    serializer: CreateNamedStruct)
    extends Expression
    with CodegenFallback {
  @transient private lazy val projections =
    steps.map(step => SafeProjection.create(Seq(step.value)))
  @transient private lazy val serialized = UnsafeProjection.create(serializer.valExprs)

  override def dataType: DataType = serializer.dataType
  override def nullable: Boolean = true
  override def stateful: Boolean = true
  override def prettyName: String = "map"
  override protected def flatArguments: Iterator[Any] = children.iterator

  override def eval(input: InternalRow): Any = {
    val start = Option(InternalRow.fromSeq(children.map(_.eval(input))))
    val last = steps.zip(projections).foldLeft(start) { case (row, (step, projection)) =>
      if (step.isFilter) row.filter(projection(_).get(0, step.value.dataType) == true)
      else row.map(projection)
    }
    last.map(serialized(_).copy()).orNull
  }

  override protected def withNewChildrenInternal(newChildren: IndexedSeq[Expression]): Expression =
    copy(children = newChildren)
}

object TypedCall {
  final case class Step(value: Expression, isFilter: Boolean)

  /** The largest parts that are plain SQL, and the expression bound to those instead. */
  def separate(expression: Expression): (Seq[Expression], Expression) = {
    val inputs = mutable.Buffer.empty[Expression]
    def isSql(part: Expression) = !part.exists {
      case _: LambdaVariable => true
      case inner => Describe.holds(inner.dataType)(_.isInstanceOf[ObjectType])
    }
    def bound(part: Expression): Expression =
      if (part.foldable || !isSql(part) || part.isInstanceOf[objects.AssertNotNull])
        part.mapChildren(bound)
      else {
        if (!inputs.contains(part)) inputs += part
        BoundReference(inputs.indexOf(part), part.dataType, part.nullable)
      }
    val rest = bound(expression)
    (inputs.toVector, rest)
  }
}
