package dev.flashover.lift.models

import java.util.Comparator

/** The methods of java.util.Arrays that recurse or use the JVM's own loops. */
object Sorting {
  def sort(items: Array[AnyRef]): Unit = sort(items, null)
  def sort(items: Array[AnyRef], from: Int, to: Int): Unit = sort(items, from, to, null)
  def sort(items: Array[AnyRef], order: Comparator[AnyRef]): Unit =
    sort(items, 0, items.length, order)
  def sort(items: Array[Byte]): Unit = sort(items, 0, items.length)
  def sort(items: Array[Char]): Unit = sort(items, 0, items.length)
  def sort(items: Array[Short]): Unit = sort(items, 0, items.length)
  def sort(items: Array[Int]): Unit = sort(items, 0, items.length)
  def sort(items: Array[Long]): Unit = sort(items, 0, items.length)
  def sort(items: Array[Float]): Unit = sort(items, 0, items.length)
  def sort(items: Array[Double]): Unit = sort(items, 0, items.length)
  def sort(items: Array[Byte], from: Int, to: Int): Unit = mergeSort(items, from, to)(_ > _)
  def sort(items: Array[Char], from: Int, to: Int): Unit = mergeSort(items, from, to)(_ > _)
  def sort(items: Array[Short], from: Int, to: Int): Unit = mergeSort(items, from, to)(_ > _)
  def sort(items: Array[Int], from: Int, to: Int): Unit = mergeSort(items, from, to)(_ > _)
  def sort(items: Array[Long], from: Int, to: Int): Unit = mergeSort(items, from, to)(_ > _)
  def sort(items: Array[Float], from: Int, to: Int): Unit =
    mergeSort(items, from, to)(java.lang.Float.compare(_, _) > 0)
  def sort(items: Array[Double], from: Int, to: Int): Unit =
    mergeSort(items, from, to)(java.lang.Double.compare(_, _) > 0)

  /** The JDK compares other pairs, so a row defers if the order throws. */
  def sort(items: Array[AnyRef], from: Int, to: Int, order: Comparator[AnyRef]): Unit =
    try
      mergeSort(items, from, to) { (earlier, later) =>
        val sign =
          if (order eq null) later.asInstanceOf[Comparable[AnyRef]].compareTo(earlier)
          else order.compare(later, earlier)
        sign < 0
      }
    catch { case _: Throwable => Routines.defer() }

  def equals(a: Array[Byte], b: Array[Byte]): Boolean = same(a, b)
  def equals(a: Array[Char], b: Array[Char]): Boolean = same(a, b)
  def equals(a: Array[Int], b: Array[Int]): Boolean = same(a, b)
  def equals(a: Array[Long], b: Array[Long]): Boolean = same(a, b)
  def equals(a: Array[Boolean], b: Array[Boolean]): Boolean = same(a, b)
  def equals(a: Array[Float], b: Array[Float]): Boolean = same(a, b)
  def equals(a: Array[Double], b: Array[Double]): Boolean = same(a, b)

  private def same[T](a: Array[T], b: Array[T]): Boolean =
    if ((a eq null) || (b eq null)) a eq b
    else a.length == b.length && a.indices.forall(at => java.util.Objects.equals(a(at), b(at)))

  /** Stable, from the bottom up. */
  private def mergeSort[T](items: Array[T], from: Int, to: Int)(
      isAfter: (T, T) => Boolean): Unit = {
    if (from < 0 || from > to || to > items.length) Routines.defer()
    val spare = items.clone()
    var width = 1
    while (width < to - from) {
      var at = from
      var left, middle, right, end = from
      while (at < to) {
        if (at == end) {
          left = at
          middle = Math.min(at + width, to)
          right = middle
          end = Math.min(middle + width, to)
        }
        val takesRight = left == middle || right < end && isAfter(items(left), items(right))
        spare(at) = items(if (takesRight) right else left)
        if (takesRight) right += 1 else left += 1
        at += 1
      }
      System.arraycopy(spare, from, items, from, to - from)
      width *= 2
    }
  }
}
