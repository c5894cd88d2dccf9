package dev.flashover.lift.models

import scala.collection.{immutable, mutable, AbstractIterator, AbstractSeq, GenTraversableOnce}
import scala.collection.generic.CanBuildFrom

/** The items that an iterator has given so far. */
private[models] final class Drawing(source: Iterator[Any]) extends ItemBuffer {

  /** Methods that DrawnSeq inherits may ask for more than a Stream's, so a failure defers. */
  def has(at: Int): Boolean = {
    try while (count <= at && source.hasNext) add(source.next())
    catch { case _: Throwable => Routines.defer() }
    at < count
  }
}

/** The Stream that an iterator's `toSeq` gives. Each of Scala's own cells has a closure. */
final class DrawnSeq[+A] private[models] (drawing: Drawing, from: Int)
    extends AbstractSeq[A]
    with immutable.Seq[A] {
  drawing.has(from) // A Stream's head is not lazy.

  override def genericBuilder[B]: mutable.Builder[B, immutable.Seq[B]] = new DrawnSeqBuilder
  override protected[this] def newBuilder: mutable.Builder[A, immutable.Seq[A]] = genericBuilder
  override def toString: String = Routines.defer()
  override def isEmpty: Boolean = !drawing.has(from)
  override def iterator: Iterator[A] = new DrawnIterator(drawing, from)

  override def length: Int = {
    drawing.has(Int.MaxValue)
    drawing.size - from
  }

  override def apply(at: Int): A =
    if (at < 0 || !drawing.has(from + at)) Routines.defer() else drawing(from + at).asInstanceOf[A]

  override def tail: DrawnSeq[A] =
    if (isEmpty) Routines.defer() else new DrawnSeq(drawing, from + 1)
  override def take(count: Int): DrawnSeq[A] = of(iterator.take(count))
  override def takeWhile(test: A => Boolean): DrawnSeq[A] = of(iterator.takeWhile(test))
  override def filter(test: A => Boolean): DrawnSeq[A] = of(iterator.filter(test))
  override def filterNot(test: A => Boolean): DrawnSeq[A] = filter(!test(_))
  override def withFilter(test: A => Boolean): DrawnSeq[A] = filter(test)

  override def map[B, To](change: A => B)(implicit as: CanBuildFrom[immutable.Seq[A], B, To]): To =
    built(iterator.map(change))
  override def collect[B, To](change: PartialFunction[A, B])(implicit
      as: CanBuildFrom[immutable.Seq[A], B, To]): To = built(iterator.map(change.lift).flatten)
  override def flatMap[B, To](change: A => GenTraversableOnce[B])(implicit
      as: CanBuildFrom[immutable.Seq[A], B, To]): To = built(iterator.flatMap(change))

  private def of[B](items: Iterator[B]): DrawnSeq[B] = new DrawnSeq(new Drawing(items), 0)

  private def built[B, To](items: Iterator[B])(implicit
      as: CanBuildFrom[immutable.Seq[A], B, To]): To =
    as(this) match {
      case _: DrawnSeqBuilder[_] => of(items).asInstanceOf[To]
      case other => (other ++= items).result()
    }
}

private final class DrawnIterator[A](drawing: Drawing, private var at: Int)
    extends AbstractIterator[A] {
  override def hasNext: Boolean = drawing.has(at)

  override def next(): A = {
    if (at >= drawing.size) Routines.defer() // Drawing here too would double the code at each step.
    at += 1
    drawing(at - 1).asInstanceOf[A]
  }
}

private final class DrawnSeqBuilder[A] extends mutable.Builder[A, immutable.Seq[A]] {
  private val drawing = new Drawing(Iterator.empty)

  override def clear(): Unit = Routines.defer()
  override def result(): immutable.Seq[A] = new DrawnSeq(drawing, 0)

  override def +=(item: A): this.type = {
    drawing.add(item)
    this
  }
}
