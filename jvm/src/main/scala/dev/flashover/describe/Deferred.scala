package dev.flashover.describe

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Expression, UnaryExpression}
import org.apache.spark.sql.catalyst.expressions.codegen.{CodegenContext, ExprCode}
import org.apache.spark.sql.types.DataType

/** A function or UDF that does not compile, by the name that users know, and why. */
final case class Uncompiled(name: String, reason: String)

/** To Spark this is just `child`. Compiled code defers the rows that reach it. */
final case class Deferred(child: Expression, causes: Seq[Uncompiled]) extends UnaryExpression {
  override def dataType: DataType = child.dataType
  override def foldable: Boolean = false
  override def eval(input: InternalRow): Any = child.eval(input)

  override protected def doGenCode(context: CodegenContext, result: ExprCode): ExprCode =
    child.genCode(context)

  override protected def withNewChildInternal(newChild: Expression): Expression =
    copy(child = newChild)
}
