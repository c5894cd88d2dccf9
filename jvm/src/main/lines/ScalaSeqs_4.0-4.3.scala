package dev.flashover.lift.models

import scala.collection.{immutable, mutable, IterableFactoryDefaults, SeqFactory, StringOps}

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

final class FlatVectorBuilder[A]
    extends ItemBuffer
    with mutable.ReusableBuilder[A, immutable.IndexedSeq[A]] {
  override def knownSize: Int = count
  override def result(): immutable.IndexedSeq[A] = new FlatVector(items.asInstanceOf[Array[Any]])
  override def addOne(item: A): this.type = add(item)
}

/** What else differs with Scala's version. */
object ScalaLibrary {
  private[lift] val Models: Seq[(String, AnyRef)] =
    Seq("scala.collection.immutable.Vector$" -> this, "scala.collection.StringOps$" -> this)

  private[lift] val StandIns: Seq[(String, Class[_])] = Nil

  def wrapped(items: Array[AnyRef]): AnyRef = new immutable.ArraySeq.ofRef(items)

  def from(self: Vector.type, items: IterableOnce[Any]): AnyRef = items match {
    case same: FlatVector[_] => same
    case _ => new FlatVectorBuilder[Any].addAll(items).result()
  }

  def split$extension(self: StringOps.type, text: String, unit: Char): Array[String] =
    Patterns.splitAt(text, unit)
  def split$extension(self: StringOps.type, text: String, units: Array[Char]): Array[String] =
    Patterns.splitAt(text, units)
}
