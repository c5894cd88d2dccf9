package dev.flashover.lift.models

import scala.collection.{immutable, mutable, GenSet, GenTraversableOnce}
import scala.collection.generic.{CanBuildFrom, GenericCompanion}

/** Scala 2.12's immutable Map and HashMap. */
final class RankedMap[K, +V] private[models] (entries: Ranking)
    extends immutable.AbstractMap[K, V] {
  def this() = this(new Ranking(isHashed = true))

  override def empty: RankedMap[K, V] = new RankedMap(new Ranking(entries.isHashed))
  override protected[this] def newBuilder: RankedMapBuilder[K, V] =
    new RankedMapBuilder(new Ranking(entries.isHashed))

  override def size: Int = entries.size
  override def contains(key: K): Boolean = entries.find(key) >= 0
  override def iterator: Iterator[(K, V)] = Iterator.tabulate(size)(entry)
  override def tail: RankedMap[K, V] = if (isEmpty) Routines.defer() else this - head._1
  override def filterNot(test: ((K, V)) => Boolean): Map[K, V] = filter(!test(_))
  override def -(key: K): RankedMap[K, V] = new RankedMap(entries.without(key))
  override def +[W >: V](pair: (K, W)): RankedMap[K, W] =
    new RankedMap(entries.copy.put(pair._1, pair._2))

  override def get(key: K): Option[V] = {
    val at = entries.find(key)
    if (at < 0) None else Some(entries.value[V](at))
  }

  override def ++[W >: V](more: GenTraversableOnce[(K, W)]): Map[K, W] =
    (new RankedMapBuilder[K, W](entries.copy) ++= more.seq).result()

  override def ++[B >: (K, V), To](more: GenTraversableOnce[B])(implicit
      from: CanBuildFrom[Map[K, V], B, To]): To = super.++(more)(keepingKind(from))
  override def ++:[B >: (K, V), To](more: TraversableOnce[B])(implicit
      from: CanBuildFrom[Map[K, V], B, To]): To = super.++:(more)(keepingKind(from))
  override def ++:[B >: (K, V), To](more: Traversable[B])(implicit
      from: CanBuildFrom[Map[K, V], B, To]): To = super.++:(more)(keepingKind(from))
  override def transform[W, To](change: (K, V) => W)(implicit
      from: CanBuildFrom[Map[K, V], (K, W), To]): To = super.transform(change)(keepingKind(from))

  private def entry(at: Int): (K, V) = (entries.key[K](entries.inOrder(at)), entries.value[V](at))

  /** In those methods a HashMap stays one however small it is, which a builder would not know. */
  private def keepingKind[T](from: T): T =
    if (entries.isHashed && size <= 4) Routines.defer() else from
}

/** Scala 2.12's immutable Set and HashSet. */
final class RankedSet[A] private[models] (entries: Ranking)
    extends scala.collection.AbstractSet[A]
    with immutable.Set[A] {
  def this() = this(new Ranking(isHashed = true))

  override def companion: GenericCompanion[Set] = if (entries.isHashed) immutable.HashSet else Set
  override def empty: RankedSet[A] = new RankedSet(new Ranking(entries.isHashed))
  override protected[this] def newBuilder: RankedSetBuilder[A] = genericBuilder
  override def genericBuilder[B]: RankedSetBuilder[B] =
    new RankedSetBuilder(new Ranking(entries.isHashed))

  override def size: Int = entries.size
  override def contains(item: A): Boolean = entries.find(item) >= 0
  override def iterator: Iterator[A] =
    Iterator.tabulate(size)(at => entries.key[A](entries.inOrder(at)))
  override def toSet[B >: A]: Set[B] = asInstanceOf[Set[B]]
  override def tail: RankedSet[A] = if (isEmpty) Routines.defer() else this - head
  override def diff(others: GenSet[A]): Set[A] = filterNot(others.contains)
  override def -(item: A): RankedSet[A] = new RankedSet(entries.without(item))
  override def +(item: A): RankedSet[A] = new RankedSet(entries.copy.put(item, null))
  override def ++(more: GenTraversableOnce[A]): Set[A] =
    (new RankedSetBuilder[A](entries.copy) ++= more.seq).result()
}

final class RankedMapBuilder[K, V] private[models] (first: Ranking)
    extends RankedBuilder(first)
    with mutable.Builder[(K, V), Map[K, V]] {
  override def result(): Map[K, V] = new RankedMap(close())

  override def +=(entry: (K, V)): this.type = {
    open.put(entry._1, entry._2)
    this
  }
}

final class RankedSetBuilder[A] private[models] (first: Ranking)
    extends RankedBuilder(first)
    with mutable.Builder[A, Set[A]] {
  override def result(): Set[A] = new RankedSet(close())

  override def +=(item: A): this.type = {
    open.put(item, null)
    this
  }
}

/** The companions of the immutable Map, HashMap, Set and HashSet. */
object RankedCompanions {
  def newBuilder(self: Map.type): AnyRef = new RankedMapBuilder(new Ranking(false))
  def newBuilder(self: Set.type): AnyRef = new RankedSetBuilder(new Ranking(false))
  def newBuilder(self: immutable.HashMap.type): AnyRef = new RankedMapBuilder(new Ranking(true))
  def newBuilder(self: immutable.HashSet.type): AnyRef = new RankedSetBuilder(new Ranking(true))
}
