package dev.flashover.lift.models

import scala.collection.{immutable, mutable, IterableFactory, IterableFactoryDefaults, MapFactory, MapFactoryDefaults}

/**
 * The entries of an immutable HashMap or HashSet, in arrays. Scala's own are tries, which recurse.
 *
 * A trie branches on five bits of a hash at a time, from the low end. A key's *rank* has those
 * digits from the high end, and the arrays are in its order, so neighbours share the longest path.
 */
private[models] final class Ranking(
    private var ranks: Array[Int],
    private var keys: Array[AnyRef],
    private var values: Array[AnyRef],
    var size: Int
) {
  def this() = this(new Array[Int](8), new Array[AnyRef](8), new Array[AnyRef](8), 0)

  def key[K](at: Int): K = keys(at).asInstanceOf[K]
  def value[V](at: Int): V = values(at).asInstanceOf[V]

  /** The key's position, or the complement of where it would go. */
  def find(key: Any): Int = {
    val rank = rankOf(key)
    var low = 0
    var high = size
    while (low < high) {
      val middle = (low + high) >>> 1
      if (ranks(middle) < rank) low = middle + 1 else high = middle
    }
    while (low < size && ranks(low) == rank && key != keys(low)) low += 1
    if (low < size && ranks(low) == rank) low else ~low
  }

  def copy(room: Int): Ranking = {
    import java.util.Arrays.copyOf
    new Ranking(copyOf(ranks, size + room), copyOf(keys, size + room), copyOf(values, size + room), size)
  }

  def put(key: Any, value: Any): Ranking = {
    val found = find(key)
    val at = if (found < 0) ~found else found
    if (found < 0) {
      if (size == ranks.length) {
        val larger = copy(size + 1)
        ranks = larger.ranks
        keys = larger.keys
        values = larger.values
      }
      shift(at, at + 1)
      ranks(at) = rankOf(key)
      keys(at) = key.asInstanceOf[AnyRef]
    }
    values(at) = value.asInstanceOf[AnyRef]
    this
  }

  def without(key: Any): Ranking = {
    val at = find(key)
    if (at < 0) this else copy(0).shift(at + 1, at)
  }

  /**
   * Positions in the trie's order: a node gives the keys that are alone in their branches, and then
   * its other branches. Keys with one hash are in an order that only their history tells.
   */
  def positions: Iterator[Int] = {
    def sharedDigits(at: Int): Int =
      if (at < 1 || at >= size) 0
      else if (ranks(at) == ranks(at - 1)) Routines.defer()
      else Integer.numberOfLeadingZeros(ranks(at) ^ ranks(at - 1)) / 5
    val order = new Array[Long](size)
    var at = 0
    while (at < size) {
      val depth = Math.max(sharedDigits(at), sharedDigits(at + 1))
      val path = (ranks(at).toLong - Int.MinValue) >>> 32 - 5 * depth << 32 - 5 * depth
      order(at) = path << 31 | depth.toLong << 28 | at
      at += 1
    }
    java.util.Arrays.sort(order)
    Iterator.tabulate(size)(order(_).toInt & 0xfffffff)
  }

  private def shift(from: Int, to: Int): Ranking = {
    System.arraycopy(ranks, from, ranks, to, size - from)
    System.arraycopy(keys, from, keys, to, size - from)
    System.arraycopy(values, from, values, to, size - from)
    size += to - from
    this
  }

  /** With its top bit flipped, so that it compares as a signed number. */
  private def rankOf(key: Any): Int = {
    var hash = key.##
    hash += ~(hash << 9)
    hash ^= hash >>> 14
    hash += hash << 4
    hash ^= hash >>> 10
    var rank = 0
    var shift = 0
    while (shift < 30) {
      rank = rank << 5 | hash >>> shift & 31
      shift += 5
    }
    (rank << 2 | hash >>> 30) ^ Int.MinValue
  }
}

private object Ranking {

  /** For a constant, which may be too large to build by insertion. */
  def of(entries: Iterable[(Any, Any)]): Ranking = {
    val empty = new Ranking
    val sorted = entries.toArray.map { case (key, value) => (empty.rankOf(key), key, value) }.sortBy(_._1)
    new Ranking(sorted.map(_._1), sorted.map(_._2.asInstanceOf[AnyRef]), sorted.map(_._3.asInstanceOf[AnyRef]), sorted.length)
  }
}

final class RankedMap[K, +V] private[models] (private val entries: Ranking)
    extends immutable.AbstractMap[K, V]
    with immutable.StrictOptimizedMapOps[K, V, immutable.Map, immutable.Map[K, V]]
    with MapFactoryDefaults[K, V, immutable.Map, immutable.Iterable] {
  def this() = this(new Ranking)

  override def mapFactory: MapFactory[immutable.Map] = immutable.HashMap
  override def size: Int = entries.size
  override def knownSize: Int = size
  override def isEmpty: Boolean = size == 0
  override protected[this] def className: String = "HashMap"

  override def contains(key: K): Boolean = entries.find(key) >= 0
  override def get(key: K): Option[V] = Some(entries.find(key)).filter(_ >= 0).map(entries.value[V])
  override def iterator: Iterator[(K, V)] = entries.positions.map(at => (entries.key[K](at), entries.value[V](at)))
  override def removed(key: K): RankedMap[K, V] = new RankedMap(entries.without(key))
  override def updated[W >: V](key: K, value: W): RankedMap[K, W] = new RankedMap(entries.copy(1).put(key, value))

  override def concat[W >: V](more: IterableOnce[(K, W)]): immutable.Map[K, W] = {
    val all = entries.copy(1)
    more.iterator.foreach(entry => all.put(entry._1, entry._2))
    new RankedMap(all)
  }

  override def keySet: immutable.Set[K] = if (isEmpty) immutable.Set.empty else new RankedKeys(entries)

  /** Other collections call this, with the key's own hash code. */
  def foreachWithHash(action: (K, V, Int) => Unit): Unit = foreach(entry => action(entry._1, entry._2, entry._1.##))
}

private[lift] object RankedMap {
  def copyOf(map: immutable.HashMap[_, _]): AnyRef = new RankedMap(Ranking.of(map.toSeq))
}

/** A HashMap's keys. It is a plain Set, but what is left of it is a HashSet. */
private final class RankedKeys[K](entries: Ranking) extends immutable.AbstractSet[K] {
  override def size: Int = entries.size
  override def knownSize: Int = size
  override def isEmpty: Boolean = size == 0
  override def contains(key: K): Boolean = entries.find(key) >= 0
  override def iterator: Iterator[K] = entries.positions.map(entries.key[K])
  override def incl(key: K): immutable.Set[K] = if (contains(key)) this else new RankedKeys(entries.copy(1).put(key, null))
  override def excl(key: K): immutable.Set[K] = changed(entries.without(key))
  override def filter(test: K => Boolean): immutable.Set[K] = changed(iterator.filter(test).foldLeft(new Ranking)(_.put(_, null)))
  override def filterNot(test: K => Boolean): immutable.Set[K] = filter(!test(_))

  private def changed(rest: Ranking): immutable.Set[K] = if (rest.size == 0) immutable.Set.empty else new RankedKeys(rest)
}

final class RankedSet[A] private[models] (entries: Ranking)
    extends immutable.AbstractSet[A]
    with immutable.StrictOptimizedSetOps[A, immutable.Set, immutable.Set[A]]
    with IterableFactoryDefaults[A, immutable.Set] {
  def this() = this(new Ranking)

  override def iterableFactory: IterableFactory[immutable.Set] = immutable.HashSet
  override def size: Int = entries.size
  override def knownSize: Int = size
  override def isEmpty: Boolean = size == 0
  override protected[this] def className: String = "HashSet"

  override def contains(item: A): Boolean = entries.find(item) >= 0
  override def iterator: Iterator[A] = entries.positions.map(entries.key[A])
  override def incl(item: A): RankedSet[A] = new RankedSet(entries.copy(1).put(item, null))
  override def excl(item: A): RankedSet[A] = new RankedSet(entries.without(item))
  override def diff(others: collection.Set[A]): immutable.Set[A] = filterNot(others.contains)

  override def concat(more: IterableOnce[A]): immutable.Set[A] =
    new RankedSet(more.iterator.foldLeft(entries.copy(1))(_.put(_, null)))

  def foreachWithHash(action: (A, Int) => Unit): Unit = foreach(item => action(item, item.##))
}

private[lift] object RankedSet {
  def copyOf(set: immutable.HashSet[_]): AnyRef = new RankedSet(Ranking.of(set.toSeq.map((_, null))))
}

/** Gives out a copy, as it may go on being used. */
final class RankedMapBuilder[K, V] extends mutable.ReusableBuilder[(K, V), immutable.Map[K, V]] {
  private var entries = new Ranking

  override def knownSize: Int = entries.size
  override def clear(): Unit = entries = new Ranking
  override def result(): immutable.Map[K, V] = new RankedMap(entries.copy(0))
  override def addOne(entry: (K, V)): this.type = addOne(entry._1, entry._2)

  def addOne(key: K, value: V): this.type = {
    entries.put(key, value)
    this
  }

  def getOrElse(key: K, otherwise: V): V = Some(entries.find(key)).filter(_ >= 0).fold(otherwise)(entries.value[V])
}

final class RankedSetBuilder[A] extends mutable.ReusableBuilder[A, immutable.Set[A]] {
  private var entries = new Ranking

  override def knownSize: Int = entries.size
  override def clear(): Unit = entries = new Ranking
  override def result(): immutable.Set[A] = new RankedSet(entries.copy(0))

  override def addOne(item: A): this.type = {
    entries.put(item, null)
    this
  }
}
