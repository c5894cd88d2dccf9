package dev.flashover.lift

import scala.collection.mutable

/** What is kept from walk to walk for one inlined call. */
private[lift] final class Scope {
  private val kept = mutable.HashMap.empty[Any, AnyRef]

  /** Once the method has been seen to call itself. */
  var signature: Option[Signature] = None

  def apply[T <: AnyRef](key: Any)(first: => T): T =
    kept.getOrElseUpdate(key, first).asInstanceOf[T]
}

/** The fields of new objects that some paths to here have not assigned, and that none has. */
private[lift] final case class Unassigned(
    maybe: Set[(Origin, Field)],
    surely: Set[(Origin, Field)]) {
  def |(other: Unassigned): Unassigned = Unassigned(maybe | other.maybe, surely & other.surely)
  def ++(fields: Iterable[(Origin, Field)]): Unassigned =
    Unassigned(maybe ++ fields, surely ++ fields)
  def --(fields: Iterable[(Origin, Field)]): Unassigned =
    Unassigned(maybe -- fields, surely -- fields)
}

/** One inlined call. Without a method, it is the code that converts Spark's values. */
private[lift] final class Frame(
    val method: Option[Method],
    val arguments: Seq[Value],
    val scope: Scope,
    val caller: Frame
) {

  /** A variable that will not be read is null. */
  var locals: Array[Value] = Array.empty

  /** An instruction's operands stay here until it is done, so that they count as in use. */
  var stack: List[Value] = Nil
  var block: Block = _
  var at = 0
  var isInLoop = false
  var recursion: Option[Recursion] = None

  /** The label that leads to a handler with this exception, if it is still to be written. */
  var toHandler: (Block, Value) => Option[Int] = _

  val depth: Int = if (caller == null) 0 else caller.depth + 1

  def isUsers: Boolean = method.exists(!_.isLibrary)
  def chain: Iterator[Frame] = Iterator.iterate(this)(_.caller).takeWhile(_ != null)
  def handlers: Seq[(String, Block)] = if (block == null) Nil else block.handlers

  /** Zeroed or made on the first walk, and the same for this instruction ever after. */
  def memo[T <: AnyRef](key: Any)(first: => T): T = scope((at, key))(first)
}
