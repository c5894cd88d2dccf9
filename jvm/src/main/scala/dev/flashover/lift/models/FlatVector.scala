package dev.flashover.lift.models

import scala.collection.{immutable, mutable, IterableFactoryDefaults, SeqFactory}

/** An immutable Vector in one array. Scala's own is a tree, with code for each of six depths. */
final class FlatVector[+A](items: Array[Any])
    extends immutable.AbstractSeq[A]
    with immutable.IndexedSeq[A]
    with immutable.StrictOptimizedSeqOps[A, immutable.IndexedSeq, immutable.IndexedSeq[A]]
    with IterableFactoryDefaults[A, immutable.IndexedSeq] {
  override def iterableFactory: SeqFactory[immutable.IndexedSeq] = Vector
  override protected[this] def className: String = "Vector"
  override def length: Int = items.length
  override def iterator: Iterator[A] = Iterator.tabulate(length)(apply)

  override def apply(at: Int): A =
    if (at < 0 || at >= length) throw new IndexOutOfBoundsException else items(at).asInstanceOf[A]

  override def appended[B >: A](item: B): immutable.IndexedSeq[B] = new FlatVector(items :+ item)
}

final class FlatVectorBuilder[A] extends mutable.ReusableBuilder[A, immutable.IndexedSeq[A]] {
  private var items = new Array[AnyRef](8)
  private var count = 0

  override def knownSize: Int = count
  override def clear(): Unit = count = 0

  override def result(): immutable.IndexedSeq[A] =
    new FlatVector(java.util.Arrays.copyOf(items, count).asInstanceOf[Array[Any]])

  override def addOne(item: A): this.type = {
    if (count == items.length) items = java.util.Arrays.copyOf(items, 2 * count)
    items(count) = item.asInstanceOf[AnyRef]
    count += 1
    this
  }
}

/** Vector's companion. */
object Vectors {
  def from(self: Vector.type, items: IterableOnce[Any]): AnyRef = items match {
    case same: FlatVector[_] => same
    case _ => new FlatVectorBuilder[Any].addAll(items).result()
  }
}
