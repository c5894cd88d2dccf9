package dev.flashover.python

import org.apache.spark.sql.catalyst.expressions.{Expression, Unevaluable}
import org.apache.spark.sql.flashover.{PickledChain, PythonShim}
import org.apache.spark.sql.types.DataType

import dev.flashover.describe.Describe.{list, quote}
import dev.flashover.describe.SelfDescribing
import dev.flashover.rewrite.Applied

/**
 * One of the calls that a node makes for each row.
 *
 * @param python    makes all of the node's calls
 * @param chain     UDFs, each of which takes the Python object that the one before gives
 * @param arguments for each, its position among the node's distinct arguments, and any keyword
 * @param shared    which of them are an object that Spark also passes elsewhere
 * @param lifted    the code of the chain, or of its `rewrite` if that is in Python
 */
private[flashover] final class UdfCall(
    val python: PythonShim,
    kind: UdfKind,
    chain: PickledChain,
    val resultType: DataType,
    val arguments: Seq[(Int, Option[String])],
    shared: Seq[Int],
    val lifted: Lifted,
    val rewrite: Option[Applied]
) extends Serializable {
  @transient lazy val options: String = list(
    "with",
    list("sql", quote(chain.name)),
    list("kind", if (kind.isArrow) "arrow" else "pickle"),
    list("java", Lifter.javaFact._2),
    list("keywords", if (kind.usesPandas) Nil else arguments.flatMap(_._2).map(quote)),
    list("shared", shared),
    lifted.unit
  )

  def needsWholeBatches: Boolean = lifted.watched.nonEmpty

  /** The node's arguments for which the compiled code is also told whether the batch has a null. */
  def watched: Seq[Int] = lifted.watched.toSeq.flatten.map(arguments(_)._1)

  def holdsHere: Boolean = Lifter.holdsHere(chain, lifted)
}

/**
 * A call as a step of a segment. Its children are already values, and it shares its `Let` with just
 * the other calls of its node.
 */
private[flashover] final case class CompiledUdf(call: UdfCall, children: Seq[Expression])
    extends Expression
    with Unevaluable
    with SelfDescribing {
  override def dataType: DataType = call.resultType
  override def nullable: Boolean = true
  override def describedName: String = "PythonUDF"
  override def describedOptions: String = call.options

  override protected def withNewChildrenInternal(newChildren: IndexedSeq[Expression]): Expression =
    copy(children = newChildren)
}
