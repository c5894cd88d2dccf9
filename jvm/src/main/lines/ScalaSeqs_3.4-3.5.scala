package dev.flashover.lift.models

import scala.collection.{immutable, mutable, AbstractSeq, IndexedSeqOptimized, TraversableLike}
import scala.collection.generic.GenericCompanion

/** An immutable Vector in one array. Scala's own is a tree, with code for each of six depths. */
final class FlatVector[+A](items: Array[Any])
    extends AbstractSeq[A]
    with immutable.IndexedSeq[A]
    with IndexedSeqOptimized[A, immutable.IndexedSeq[A]] {
  override def companion: GenericCompanion[immutable.IndexedSeq] = Vector
  override def stringPrefix: String = "Vector"
  override def length: Int = items.length
  override def iterator: Iterator[A] = Iterator.tabulate(length)(apply)
  override def head: A = if (isEmpty) throw new UnsupportedOperationException else apply(0)
  override def last: A = if (isEmpty) throw new UnsupportedOperationException else apply(length - 1)

  override def apply(at: Int): A =
    if (at < 0 || at >= length) throw new IndexOutOfBoundsException else items(at).asInstanceOf[A]
}

final class FlatVectorBuilder[A]
    extends ItemBuffer
    with mutable.ReusableBuilder[A, immutable.IndexedSeq[A]] {
  override def result(): immutable.IndexedSeq[A] = new FlatVector(items.asInstanceOf[Array[Any]])
  override def +=(item: A): this.type = add(item)
}

/** What else differs with Scala's version. */
object ScalaLibrary {
  private[lift] val Models: Seq[(String, AnyRef)] =
    Seq("immutable.StringLike", "TraversableLike", "Iterator").map(
      "scala.collection." + _ -> this) :+
      "scala.math.BigInt$" -> this

  private[lift] val StandIns: Seq[(String, Class[_])] =
    Seq("scala.collection.immutable.Stream" -> classOf[DrawnSeq[_]])

  def wrapped(items: Array[AnyRef]): AnyRef = new mutable.WrappedArray.ofRef(items)

  def apply(self: BigInt.type, value: Int): BigInt =
    new BigInt(java.math.BigInteger.valueOf(value.toLong))

  def split(self: immutable.StringLike[_], unit: Char): Array[String] =
    Patterns.splitAt(self.toString, unit)
  def split(self: immutable.StringLike[_], units: Array[Char]): Array[String] =
    Patterns.splitAt(self.toString, units)

  def toStream(self: Iterator[Any]): AnyRef = new DrawnSeq(new Drawing(self), 0)

  /** Scala's has code for each of the first four keys. */
  def groupBy(self: TraversableLike[Any, Any], keyOf: Any => Any): AnyRef = {
    val groups = new Ranking(isHashed = false)
    self.foreach { item =>
      val key = keyOf(item)
      val at = groups.find(key)
      val group = if (at < 0) builderOf(self) else groups.value[mutable.Builder[Any, Any]](at)
      if (at < 0) groups.put(key, group)
      group += item
    }
    new RankedMap(groups.withValues(_.asInstanceOf[mutable.Builder[Any, AnyRef]].result()))
  }

  private def builderOf(self: Any): mutable.Builder[Any, Any] =
    Routines.callProtected(self, "newBuilder").asInstanceOf[mutable.Builder[Any, Any]]
}
