package dev.flashover.lift.models

import scala.collection.{
  immutable,
  mutable,
  IterableFactory,
  IterableFactoryDefaults,
  MapFactory,
  MapFactoryDefaults
}

/** Scala 2.13's immutable Map and HashMap. */
final class RankedMap[K, +V] private[models] (private[models] val entries: Ranking)
    extends immutable.AbstractMap[K, V]
    with immutable.StrictOptimizedMapOps[K, V, immutable.Map, immutable.Map[K, V]]
    with MapFactoryDefaults[K, V, immutable.Map, immutable.Iterable] {
  def this() = this(new Ranking(isHashed = true))

  override def mapFactory: MapFactory[immutable.Map] = new RankedMaps(entries.isHashed)
  override def size: Int = entries.size
  override def knownSize: Int = size
  override def isEmpty: Boolean = size == 0
  override protected[this] def className: String = if (entries.isHashed) "HashMap" else "Map"

  override def contains(key: K): Boolean = entries.find(key) >= 0
  override def iterator: Iterator[(K, V)] =
    entries.keysBeforeBranches.map(at => (entries.key[K](at), entries.value[V](at)))
  override def removed(key: K): RankedMap[K, V] = new RankedMap(entries.without(key))
  override def updated[W >: V](key: K, value: W): RankedMap[K, W] = new RankedMap(
    entries.copy.put(key, value))
  override def keySet: immutable.Set[K] =
    new RankedSet(if (isEmpty) new Ranking(false) else entries, isHashSet = false)

  override def get(key: K): Option[V] = {
    val at = entries.find(key)
    if (at < 0) None else Some(entries.value[V](at))
  }

  override def concat[W >: V](more: IterableOnce[(K, W)]): immutable.Map[K, W] = more match {
    case map: immutable.Map[K @unchecked, W @unchecked] if isEmpty && !entries.isHashed => map
    case _ => new RankedMapBuilder[K, W](entries.copy).addAll(more).result()
  }
}

private final class RankedMaps(isHashed: Boolean) extends MapFactory[immutable.Map] {
  override def empty[K, V]: immutable.Map[K, V] = new RankedMap(new Ranking(isHashed))
  override def newBuilder[K, V]: mutable.Builder[(K, V), immutable.Map[K, V]] =
    new RankedMapBuilder(new Ranking(isHashed))

  override def from[K, V](source: IterableOnce[(K, V)]): immutable.Map[K, V] = source match {
    case same: RankedMap[K @unchecked, V @unchecked] =>
      if (isHashed && !same.entries.isHashed) Routines.defer()
      else if (same.isEmpty) empty
      else same
    case _: immutable.SeqMap[_, _] if !isHashed => Routines.defer()
    case _ => newBuilder[K, V].addAll(source).result()
  }
}

/** A HashMap's keys are hashed, but are no HashSet: a `map` of them starts as a small set. */
final class RankedSet[A] private[models] (
    private[models] val entries: Ranking,
    private[models] val isHashSet: Boolean)
    extends immutable.AbstractSet[A]
    with immutable.StrictOptimizedSetOps[A, immutable.Set, immutable.Set[A]]
    with IterableFactoryDefaults[A, immutable.Set] {
  private[models] def this(entries: Ranking) = this(entries, entries.isHashed)
  def this() = this(new Ranking(isHashed = true))

  override def iterableFactory: IterableFactory[immutable.Set] = new RankedSets(isHashSet)
  override def size: Int = entries.size
  override def knownSize: Int = size
  override def isEmpty: Boolean = size == 0
  override protected[this] def className: String = if (isHashSet) "HashSet" else "Set"

  override def contains(item: A): Boolean = entries.find(item) >= 0
  override def iterator: Iterator[A] = entries.keysBeforeBranches.map(entries.key[A])
  override def incl(item: A): RankedSet[A] = changed(entries.copy.put(item, null))
  override def excl(item: A): RankedSet[A] = changed(entries.without(item))
  override def filterNot(test: A => Boolean): RankedSet[A] = filter(!test(_))
  override def filter(test: A => Boolean): RankedSet[A] = changed(
    adding(new Ranking(entries.isHashed), iterator.filter(test)))
  override def diff(others: collection.Set[A]): RankedSet[A] =
    changed(adding(new Ranking(isHashSet), iterator.filterNot(others.contains)), isKeys = false)

  override def concat(more: IterableOnce[A]): RankedSet[A] =
    if (isKeys && size <= 4) Routines.defer()
    else changed(adding(entries.copy, more.iterator), isKeys = false)

  private def isKeys: Boolean = entries.isHashed && !isHashSet
  private def adding(to: Ranking, items: Iterator[A]): Ranking = {
    while (items.hasNext) to.put(items.next(), null)
    to
  }

  private def changed(now: Ranking, isKeys: Boolean = this.isKeys): RankedSet[A] =
    if (isKeys && now.size == 0) Routines.defer() else new RankedSet(now, now.isHashed && !isKeys)
}

private final class RankedSets(isHashed: Boolean) extends IterableFactory[immutable.Set] {
  override def empty[A]: immutable.Set[A] = new RankedSet(new Ranking(isHashed))
  override def newBuilder[A]: mutable.Builder[A, immutable.Set[A]] = new RankedSetBuilder(
    new Ranking(isHashed))

  override def from[A](source: IterableOnce[A]): immutable.Set[A] = source match {
    case same: RankedSet[A @unchecked] =>
      if (isHashed && !same.isHashSet) Routines.defer() else if (same.isEmpty) empty else same
    case _: immutable.ListSet[_] if !isHashed => Routines.defer()
    case _ => newBuilder[A].addAll(source).result()
  }
}

final class RankedMapBuilder[K, V] private[models] (first: Ranking)
    extends RankedBuilder(first)
    with mutable.Builder[(K, V), immutable.Map[K, V]] {
  override def result(): immutable.Map[K, V] = new RankedMap(close())

  override def addOne(entry: (K, V)): this.type = {
    open.put(entry._1, entry._2)
    this
  }
}

final class RankedSetBuilder[A] private[models] (first: Ranking)
    extends RankedBuilder(first)
    with mutable.Builder[A, immutable.Set[A]] {
  override def result(): immutable.Set[A] = new RankedSet(close())

  override def addOne(item: A): this.type = {
    open.put(item, null)
    this
  }
}

/** The companions of the immutable Map, HashMap, Set and HashSet. */
object RankedCompanions {
  def newBuilder(self: Map.type): AnyRef = new RankedMaps(false).newBuilder
  def newBuilder(self: Set.type): AnyRef = new RankedSets(false).newBuilder
  def newBuilder(self: immutable.HashMap.type): AnyRef = new RankedMaps(true).newBuilder
  def newBuilder(self: immutable.HashSet.type): AnyRef = new RankedSets(true).newBuilder
  def from(self: Map.type, source: IterableOnce[(Any, Any)]): AnyRef =
    new RankedMaps(false).from(source)
  def from(self: Set.type, source: IterableOnce[Any]): AnyRef = new RankedSets(false).from(source)
  def from(self: immutable.HashMap.type, source: IterableOnce[(Any, Any)]): AnyRef =
    new RankedMaps(true).from(source)
  def from(self: immutable.HashSet.type, source: IterableOnce[Any]): AnyRef =
    new RankedSets(true).from(source)
}
