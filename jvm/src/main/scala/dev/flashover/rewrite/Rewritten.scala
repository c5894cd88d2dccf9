package dev.flashover.rewrite

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.codegen.{CodegenContext, ExprCode}
import org.apache.spark.sql.types.DataType

import dev.flashover.describe.{Deferred, Describe}
import dev.flashover.describe.Describe.{list, quote}

/** How a rewrite computes. */
private[flashover] sealed trait Body extends Serializable

/** As part of a segment. Its bound references are the UDF's arguments. */
private[flashover] final case class Formula(value: Expression) extends Body

/** These two have an operator of their own, ahead of the segment. */
private[flashover] case object Kernel extends Body
private[flashover] final case class Columnar(function: ColumnarHost) extends Body

/** Runs a columnar function in a task. */
private[flashover] trait ColumnarHost extends Serializable {

  /** From the ticket of the arguments to those of the answer; see src/share/answer.h. */
  def answer(ticket: Array[Byte], rows: Long, isOnCard: Boolean): Array[Byte]
}

/** A rewrite that is ready for one session. */
private[flashover] final case class Applied(rewrite: Rewrite, where: Option[Expression], body: Body)

/**
 * A call of a UDF that has a rewrite. Compiled code computes the rewrite, and to Spark this is the
 * original, which so answers every row that is deferred.
 *
 * @param answer for a rewrite with its own operator, the two columns that this has added
 */
private[flashover] final case class Rewritten(
    arguments: Seq[Expression],
    answer: Seq[Expression],
    call: Rewritten.Call,
    applied: Applied
) extends Expression {
  @transient lazy val original: Expression =
    if (call.like.children.isEmpty) call.like else call.like.withNewChildren(arguments)

  override def children: Seq[Expression] = arguments ++ answer
  override def dataType: DataType = call.like.dataType
  override def nullable: Boolean = true
  override def eval(input: InternalRow): Any = original.eval(input)

  override protected def doGenCode(context: CodegenContext, result: ExprCode): ExprCode =
    original.genCode(context)

  def awaitsAnswer: Boolean = answer.isEmpty && !applied.body.isInstanceOf[Formula]

  def options: String =
    list("with", list("rewrite", quote(applied.rewrite.name), quote(applied.rewrite.note)))

  def compiled: Expression = {
    val (none, deferred) = (Literal(null, dataType), Deferred(Literal(null, dataType), Nil))
    val value = applied.body match {
      case Formula(formula) => bound(formula)
      case _ =>
        val hasNull = arguments.map(IsNull(_): Expression).reduce(Or)
        val answered = If(EqualTo(answer(1), Literal(0.toByte)), answer.head, deferred)
        If(hasNull, if (applied.rewrite.keepsNull) none else deferred, answered)
    }
    applied.where.fold(value)(condition => If(bound(condition), value, deferred))
  }

  private def bound(formula: Expression): Expression = formula.transformUp {
    case reference: BoundReference => arguments(reference.ordinal)
  }

  override protected def withNewChildrenInternal(newChildren: IndexedSeq[Expression]): Expression =
    copy(arguments = newChildren.take(arguments.size), answer = newChildren.drop(arguments.size))
}

private[flashover] object Rewritten {
  private val Mention = """\(rewrite "([^"]*)" "([^"]*)"\)""".r

  /** Keeps the original out of the tree, whose rules would find that it does not compile. */
  final case class Call(like: Expression)

  def asOriginal(value: Expression): Expression = value match {
    case rewritten: Rewritten => rewritten.original
    case _ => value
  }

  /** The name and note of each rewrite among these operators. */
  def among(descriptions: Seq[String]): Map[String, String] = descriptions
    .filter(_.contains("(call Rewritten "))
    .flatMap(Mention.findAllMatchIn)
    .map(found => Describe.unquote(found.group(1)) -> Describe.unquote(found.group(2)))
    .toMap
}
