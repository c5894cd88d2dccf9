package dev.flashover.lift.models

import scala.collection.immutable

/**
 * The entries of an immutable Map or Set, in arrays. Scala has a class for each size up to four,
 * which keeps the order of insertion, and then a trie of hashes. Those are much code, and recurse.
 *
 * Once `isHashed`, the arrays are in order of *rank*; see `src/runtime/jvm/tries.h`.
 */
private[models] final class Ranking(
    private var ranks: Array[Int],
    private var keys: Array[AnyRef],
    private var values: Array[AnyRef],
    var size: Int,
    var isHashed: Boolean
) {
  def this(isHashed: Boolean) =
    this(new Array[Int](8), new Array[AnyRef](8), new Array[AnyRef](8), 0, isHashed)

  def key[K](at: Int): K = keys(at).asInstanceOf[K]
  def value[V](at: Int): V = values(at).asInstanceOf[V]

  /** The key's position, or -1. */
  def find(key: Any): Int = find(key, if (isHashed) Routines.rankOf(key.##) else 0)

  def copy: Ranking = new Ranking(ranks.clone(), keys.clone(), values.clone(), size, isHashed)

  def put(key: Any, value: Any): Ranking = {
    val rank = Routines.rankOf(key.##)
    val found = find(key, rank)
    if (found >= 0) values(found) = value.asInstanceOf[AnyRef]
    else {
      if (size == ranks.length) {
        ranks = java.util.Arrays.copyOf(ranks, 2 * size + 1)
        keys = grown(keys)
        values = grown(values)
      }
      ranks(size) = rank
      keys(size) = key.asInstanceOf[AnyRef]
      values(size) = value.asInstanceOf[AnyRef]
      size += 1
      isHashed |= size > 4
      if (isHashed) Routines.sortByRank(ranks, keys, values, size)
    }
    this
  }

  def withValues(change: AnyRef => AnyRef): Ranking = {
    val changed = new Array[AnyRef](values.length)
    for (at <- 0 until size) changed(at) = change(values(at))
    new Ranking(ranks, keys, changed, size, isHashed)
  }

  def without(key: Any): Ranking = {
    val at = find(key)
    if (at < 0) this else copy.remove(at)
  }

  /** The positions in the order of Scala 2.13's tries. */
  def keysBeforeBranches: Iterator[Int] = {
    val order = Routines.trieOrder(ranks, size, isHashed)
    Iterator.tabulate(size)(order(_).toInt & 0xfffffff)
  }

  /** A position in the order of Scala 2.12's. Only their history orders keys with one hash. */
  def inOrder(at: Int): Int =
    if (isHashed && at + 1 < size && ranks(at) == ranks(at + 1)) Routines.defer() else at

  private def find(key: Any, rank: Int): Int = {
    var at = if (isHashed) Routines.firstOfRank(ranks, size, rank) else 0
    def isCandidate = at < size && (!isHashed || ranks(at) == rank)
    while (isCandidate && key != keys(at)) at += 1
    if (isCandidate) at else -1
  }

  private def grown(items: Array[AnyRef]): Array[AnyRef] = {
    val more = new Array[AnyRef](2 * size + 1)
    System.arraycopy(items, 0, more, 0, size)
    more
  }

  private def remove(at: Int): Ranking = {
    size -= 1
    System.arraycopy(ranks, at + 1, ranks, at, size - at)
    System.arraycopy(keys, at + 1, keys, at, size - at)
    System.arraycopy(values, at + 1, values, at, size - at)
    this
  }
}

/** Copies constants. This runs in the JVM. */
private[lift] object Ranking {
  private val Small = """scala\.collection\.immutable\.(Map|Set)\$(\1\d|Empty\1\$)""".r

  def standsInFor(collection: AnyRef): Boolean =
    isHashed(collection) || Small.pattern.matcher(collection.getClass.getName).matches

  def copyOf(map: immutable.Map[_, _]): AnyRef = new RankedMap(of(map.toList, isHashed(map)))
  def copyOf(set: immutable.Set[_]): AnyRef =
    new RankedSet(of(set.toList.map((_, null)), isHashed(set)))

  private def isHashed(collection: AnyRef): Boolean =
    collection.isInstanceOf[immutable.HashMap[_, _]] || collection
      .isInstanceOf[immutable.HashSet[_]]

  private def of(entries: Seq[(Any, Any)], isHashed: Boolean): Ranking = {
    val ranked = entries.map { case (key, value) =>
      (rankOf(key), key.asInstanceOf[AnyRef], value.asInstanceOf[AnyRef])
    }
    val (ranks, keys, values) = (if (isHashed) ranked.sortBy(_._1) else ranked).unzip3
    new Ranking(ranks.toArray, keys.toArray, values.toArray, ranks.size, isHashed)
  }

  private def rankOf(key: Any): Int = {
    var hash = key.## + ~(key.## << 9)
    hash ^= hash >>> 14
    hash += hash << 4
    hash ^= hash >>> 10
    val digits = (0 until 30 by 5).foldLeft(0)((rank, shift) => rank << 5 | hash >>> shift & 31)
    (digits << 2 | hash >>> 30) ^ Int.MinValue
  }
}

/** Using a builder after its result defers, so that the result need not be a copy. */
abstract class RankedBuilder(private var entries: Ranking) {
  protected final def open: Ranking = if (entries eq null) Routines.defer() else entries

  protected final def close(): Ranking = {
    val all = open
    entries = null
    all
  }

  final def clear(): Unit = Routines.defer()
}
