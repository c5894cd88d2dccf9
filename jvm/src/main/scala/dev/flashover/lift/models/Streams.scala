package dev.flashover.lift.models

import java.util.{ArrayList, Collections, Comparator, HashSet}
import java.util.{DoubleSummaryStatistics, IntSummaryStatistics, LongSummaryStatistics}
import java.util.{Optional, OptionalDouble, OptionalInt, OptionalLong}
import java.util.function._
import java.util.stream.{Collector, IntStream, Stream}

/** Where java.util.stream's streams start. */
object Streams {
  def ints(items: Pipe[Int]): IntStream = (new IntFlow(items): AnyRef).asInstanceOf[IntStream]

  def indexes(from: Int, until: Int): Pipe[Int] = new Pipe({ sink =>
    var at = from
    while (at < until && sink(at)) at += 1
  })

  object OfCollection {
    def stream(self: java.util.Collection[AnyRef]): ObjectFlow = new ObjectFlow(lazily(self))
  }

  object OfArrays {
    def stream(items: Array[AnyRef]): ObjectFlow = new ObjectFlow(
      indexes(0, items.length).map(items(_)))
    def stream(items: Array[AnyRef], from: Int, until: Int): ObjectFlow =
      new ObjectFlow(within(items.length, from, until).map(items(_)))
    def stream(items: Array[Int], from: Int, until: Int): IntFlow =
      new IntFlow(within(items.length, from, until).map(items(_)))
    def stream(items: Array[Int]): IntFlow = new IntFlow(indexes(0, items.length).map(items(_)))
    def stream(items: Array[Long]): LongFlow = new LongFlow(indexes(0, items.length).map(items(_)))
    def stream(items: Array[Double]): DoubleFlow = new DoubleFlow(
      indexes(0, items.length).map(items(_)))
  }

  object OfObjects {
    def empty(): ObjectFlow = new ObjectFlow(new Pipe(_ => ()))
    def of(item: AnyRef): ObjectFlow = new ObjectFlow(new Pipe(sink => sink(item)))
    def ofNullable(item: AnyRef): ObjectFlow = if (item eq null) empty() else of(item)

    def iterate(first: AnyRef, next: UnaryOperator[AnyRef]): ObjectFlow =
      new ObjectFlow(Pipe.iterate(first)(next.apply))
    def iterate(first: AnyRef, goesOn: Predicate[AnyRef], next: UnaryOperator[AnyRef]): ObjectFlow =
      iterate(first, next).takeWhile(goesOn)

    def concat(first: Stream[AnyRef], second: Stream[AnyRef]): ObjectFlow =
      new ObjectFlow(itemsOf[AnyRef](first) ++ itemsOf[AnyRef](second))
  }

  object OfInts {
    def range(from: Int, until: Int): IntFlow = new IntFlow(indexes(from, until))
    def rangeClosed(from: Int, to: Int): IntFlow =
      if (to == Int.MaxValue) Routines.defer() else range(from, to + 1)

    def iterate(first: Int, next: IntUnaryOperator): IntFlow =
      new IntFlow(Pipe.iterate(first)(next.applyAsInt))
    def iterate(first: Int, goesOn: IntPredicate, next: IntUnaryOperator): IntFlow =
      iterate(first, next).takeWhile(goesOn)
  }

  object OfLongs {
    def range(from: Long, until: Long): LongFlow =
      new LongFlow(Pipe.iterate(from)(_ + 1).takeWhile(_ < until))
    def rangeClosed(from: Long, to: Long): LongFlow =
      if (to == Long.MaxValue) Routines.defer() else range(from, to + 1)
  }

  private def within(length: Int, from: Int, until: Int): Pipe[Int] =
    if (from < 0 || from > until || until > length) Routines.defer() else indexes(from, until)

  private[models] def itemsOf[T](stream: AnyRef): Pipe[T] = stream match {
    case flow: Flow[T @unchecked] => flow.items
    case _ => Routines.defer()
  }

  /** Looks at the collection only when its items are wanted. */
  private[models] def lazily[T](collection: => java.lang.Iterable[T]): Pipe[T] = new Pipe({ sink =>
    val items = collection.iterator()
    while (items.hasNext && sink(items.next())) ()
  })
}

/** What streams of every type share. Using one twice defers. */
abstract class Flow[T](source: Pipe[T]) {
  private var isUsed = false

  private[models] final def items: Pipe[T] = {
    if (isUsed) Routines.defer()
    isUsed = true
    source
  }

  /** The JDK may count without running the steps. */
  def count(): Long =
    try items.foldLeft(0L)((count, _) => count + 1)
    catch { case _: Throwable => Routines.defer() }

  protected final def list: ArrayList[T] = into(new ArrayList[T])(_.add(_))

  protected final def into[R](result: R)(add: (R, T) => Unit): R = {
    items.foreach(add(result, _))
    result
  }

  protected final def inOrder(order: Comparator[_ >: T]): Pipe[T] = Streams.lazily {
    val all = list
    all.sort(order)
    all
  }

  protected final def unique: Pipe[T] = items.filter(new HashSet[T]().add)
  protected final def first(count: Long): Pipe[T] = items.take(amount(count))

  protected final def after(count: Long): Pipe[T] = {
    var left = amount(count)
    items.dropWhile { _ =>
      left -= 1
      left >= 0
    }
  }

  protected final def head: Option[T] =
    items.take(1).foldLeft(Option.empty[T])((_, item) => Some(item))

  protected final def reduced(operator: (T, T) => T): Option[T] =
    items.foldLeft(Option.empty[T])((earlier, item) => Some(earlier.fold(item)(operator(_, item))))

  private def amount(count: Long): Long =
    if (count < 0) throw new IllegalArgumentException else count
}

final class ObjectFlow(source: Pipe[AnyRef]) extends Flow(source) {
  def filter(test: Predicate[AnyRef]): ObjectFlow = new ObjectFlow(items.filter(test.test))
  def takeWhile(test: Predicate[AnyRef]): ObjectFlow = new ObjectFlow(items.takeWhile(test.test))
  def dropWhile(test: Predicate[AnyRef]): ObjectFlow = new ObjectFlow(items.dropWhile(test.test))
  def map(change: Function[AnyRef, AnyRef]): ObjectFlow = new ObjectFlow(items.map(change.apply))
  def mapToInt(change: ToIntFunction[AnyRef]): IntFlow = new IntFlow(items.map(change.applyAsInt))
  def mapToLong(change: ToLongFunction[AnyRef]): LongFlow = new LongFlow(
    items.map(change.applyAsLong))
  def mapToDouble(change: ToDoubleFunction[AnyRef]): DoubleFlow = new DoubleFlow(
    items.map(change.applyAsDouble))
  def distinct(): ObjectFlow = new ObjectFlow(unique)
  def sorted(): ObjectFlow = new ObjectFlow(inOrder(null))
  def sorted(order: Comparator[AnyRef]): ObjectFlow = new ObjectFlow(
    inOrder(java.util.Objects.requireNonNull(order)))
  def limit(count: Long): ObjectFlow = new ObjectFlow(first(count))
  def skip(count: Long): ObjectFlow = new ObjectFlow(after(count))

  def flatMap(change: Function[AnyRef, AnyRef]): ObjectFlow =
    new ObjectFlow(items.flatMap(item => Streams.itemsOf[AnyRef](change(item))))
  def flatMapToInt(change: Function[AnyRef, AnyRef]): IntFlow =
    new IntFlow(items.flatMap(item => Streams.itemsOf[Int](change(item))))

  def forEach(action: Consumer[AnyRef]): Unit = items.foreach(action.accept)
  def forEachOrdered(action: Consumer[AnyRef]): Unit = forEach(action)
  def anyMatch(test: Predicate[AnyRef]): Boolean = items.exists(test.test)
  def allMatch(test: Predicate[AnyRef]): Boolean = items.forall(test.test)
  def noneMatch(test: Predicate[AnyRef]): Boolean = !anyMatch(test)
  def findFirst(): Optional[AnyRef] = optional(head)
  def findAny(): Optional[AnyRef] = findFirst()
  def reduce(start: AnyRef, operator: BinaryOperator[AnyRef]): AnyRef =
    items.foldLeft(start)(operator.apply)
  def reduce(
      start: AnyRef,
      add: BiFunction[AnyRef, AnyRef, AnyRef],
      merge: BinaryOperator[AnyRef]): AnyRef =
    items.foldLeft(start)(add.apply)
  def collect(
      start: Supplier[AnyRef],
      add: BiConsumer[AnyRef, AnyRef],
      merge: BiConsumer[AnyRef, AnyRef]): AnyRef =
    into(start.get)(add.accept)
  def reduce(operator: BinaryOperator[AnyRef]): Optional[AnyRef] = optional(reduced(operator.apply))
  def min(order: Comparator[AnyRef]): Optional[AnyRef] = reduce(BinaryOperator.minBy(order))
  def max(order: Comparator[AnyRef]): Optional[AnyRef] = reduce(BinaryOperator.maxBy(order))
  def toList(): java.util.List[AnyRef] = Collections.unmodifiableList(list)
  def toArray(): Array[AnyRef] = list.toArray

  def toArray(make: IntFunction[Array[AnyRef]]): Array[AnyRef] = {
    val all = list
    val array = make(all.size)
    if (array.length == all.size) all.toArray[AnyRef](array) else Routines.defer()
  }

  def collect(collector: Collector[AnyRef, AnyRef, AnyRef]): AnyRef =
    collector.finisher.apply(into(collector.supplier.get)(collector.accumulator.accept))

  private def optional(found: Option[AnyRef]): Optional[AnyRef] =
    found.fold(Optional.empty[AnyRef])(Optional.of(_))
}

final class IntFlow(source: Pipe[Int]) extends Flow(source) {
  def filter(test: IntPredicate): IntFlow = new IntFlow(items.filter(test.test))
  def takeWhile(test: IntPredicate): IntFlow = new IntFlow(items.takeWhile(test.test))
  def dropWhile(test: IntPredicate): IntFlow = new IntFlow(items.dropWhile(test.test))
  def asLongStream(): LongFlow = new LongFlow(items.map(_.toLong))
  def asDoubleStream(): DoubleFlow = new DoubleFlow(items.map(_.toDouble))
  def map(change: IntUnaryOperator): IntFlow = new IntFlow(items.map(change.applyAsInt))
  def mapToObj(change: IntFunction[AnyRef]): ObjectFlow = new ObjectFlow(items.map(change.apply))
  def mapToLong(change: IntToLongFunction): LongFlow = new LongFlow(items.map(change.applyAsLong))
  def mapToDouble(change: IntToDoubleFunction): DoubleFlow = new DoubleFlow(
    items.map(change.applyAsDouble))
  def boxed(): ObjectFlow = new ObjectFlow(items.map(Int.box))
  def distinct(): IntFlow = new IntFlow(unique)
  def sorted(): IntFlow = new IntFlow(inOrder(null))
  def limit(count: Long): IntFlow = new IntFlow(first(count))
  def skip(count: Long): IntFlow = new IntFlow(after(count))

  def forEach(action: IntConsumer): Unit = items.foreach(action.accept)
  def anyMatch(test: IntPredicate): Boolean = items.exists(test.test)
  def allMatch(test: IntPredicate): Boolean = items.forall(test.test)
  def noneMatch(test: IntPredicate): Boolean = !anyMatch(test)
  def findFirst(): OptionalInt = optional(head)
  def reduce(start: Int, operator: IntBinaryOperator): Int =
    items.foldLeft(start)(operator.applyAsInt)
  def reduce(operator: IntBinaryOperator): OptionalInt = optional(reduced(operator.applyAsInt))
  def sum(): Int = items.foldLeft(0)(_ + _)
  def min(): OptionalInt = reduce(Math.min(_, _))
  def max(): OptionalInt = reduce(Math.max(_, _))
  def average(): OptionalDouble = asLongStream().average()
  def summaryStatistics(): IntSummaryStatistics = into(new IntSummaryStatistics)(_.accept(_))
  def collect(
      start: Supplier[AnyRef],
      add: ObjIntConsumer[AnyRef],
      merge: BiConsumer[AnyRef, AnyRef]): AnyRef =
    into(start.get)(add.accept)

  def toArray(): Array[Int] = {
    val all = list
    Array.tabulate(all.size)(all.get)
  }

  private def optional(found: Option[Int]): OptionalInt =
    found.fold(OptionalInt.empty)(OptionalInt.of)
}

final class LongFlow(source: Pipe[Long]) extends Flow(source) {
  def filter(test: LongPredicate): LongFlow = new LongFlow(items.filter(test.test))
  def map(change: LongUnaryOperator): LongFlow = new LongFlow(items.map(change.applyAsLong))
  def boxed(): ObjectFlow = new ObjectFlow(items.map(Long.box))
  def sorted(): LongFlow = new LongFlow(inOrder(null))
  def mapToDouble(change: LongToDoubleFunction): DoubleFlow =
    new DoubleFlow(items.map(change.applyAsDouble))
  def mapToObj(change: LongFunction[AnyRef]): ObjectFlow = new ObjectFlow(items.map(change.apply))
  def mapToInt(change: LongToIntFunction): IntFlow = new IntFlow(items.map(change.applyAsInt))
  def distinct(): LongFlow = new LongFlow(unique)
  def limit(count: Long): LongFlow = new LongFlow(first(count))
  def skip(count: Long): LongFlow = new LongFlow(after(count))
  def forEach(action: LongConsumer): Unit = items.foreach(action.accept)
  def anyMatch(test: LongPredicate): Boolean = items.exists(test.test)
  def allMatch(test: LongPredicate): Boolean = items.forall(test.test)
  def noneMatch(test: LongPredicate): Boolean = !anyMatch(test)
  def findFirst(): OptionalLong = head.fold(OptionalLong.empty)(OptionalLong.of)
  def summaryStatistics(): LongSummaryStatistics = into(new LongSummaryStatistics)(_.accept(_))
  def reduce(start: Long, operator: LongBinaryOperator): Long =
    items.foldLeft(start)(operator.applyAsLong)
  def sum(): Long = items.foldLeft(0L)(_ + _)
  def min(): OptionalLong = reduced(Math.min(_, _)).fold(OptionalLong.empty)(OptionalLong.of)
  def max(): OptionalLong = reduced(Math.max(_, _)).fold(OptionalLong.empty)(OptionalLong.of)
  def toArray(): Array[Long] = {
    val all = list
    Array.tabulate(all.size)(all.get)
  }

  def average(): OptionalDouble = {
    val statistics = summaryStatistics()
    if (statistics.getCount == 0) OptionalDouble.empty else OptionalDouble.of(statistics.getAverage)
  }
}

final class DoubleFlow(source: Pipe[Double]) extends Flow(source) {
  def filter(test: DoublePredicate): DoubleFlow = new DoubleFlow(items.filter(test.test))
  def map(change: DoubleUnaryOperator): DoubleFlow = new DoubleFlow(items.map(change.applyAsDouble))
  def boxed(): ObjectFlow = new ObjectFlow(items.map(Double.box))
  def sorted(): DoubleFlow = new DoubleFlow(inOrder(null))
  def mapToObj(change: DoubleFunction[AnyRef]): ObjectFlow = new ObjectFlow(items.map(change.apply))
  def mapToInt(change: DoubleToIntFunction): IntFlow = new IntFlow(items.map(change.applyAsInt))
  def distinct(): DoubleFlow = new DoubleFlow(unique)
  def limit(count: Long): DoubleFlow = new DoubleFlow(first(count))
  def skip(count: Long): DoubleFlow = new DoubleFlow(after(count))
  def forEach(action: DoubleConsumer): Unit = items.foreach(action.accept)
  def anyMatch(test: DoublePredicate): Boolean = items.exists(test.test)
  def allMatch(test: DoublePredicate): Boolean = items.forall(test.test)
  def noneMatch(test: DoublePredicate): Boolean = !anyMatch(test)
  def findFirst(): OptionalDouble = head.fold(OptionalDouble.empty)(OptionalDouble.of)
  def reduce(start: Double, operator: DoubleBinaryOperator): Double =
    items.foldLeft(start)(operator.applyAsDouble)
  def min(): OptionalDouble = reduced(Math.min(_, _)).fold(OptionalDouble.empty)(OptionalDouble.of)
  def max(): OptionalDouble = reduced(Math.max(_, _)).fold(OptionalDouble.empty)(OptionalDouble.of)
  def toArray(): Array[Double] = {
    val all = list
    Array.tabulate(all.size)(all.get)
  }

  /** The JDK's own class, for the very same compensated sum. */
  def summaryStatistics(): DoubleSummaryStatistics = into(new DoubleSummaryStatistics)(_.accept(_))
  def sum(): Double = summaryStatistics().getSum

  def average(): OptionalDouble = {
    val statistics = summaryStatistics()
    if (statistics.getCount == 0) OptionalDouble.empty else OptionalDouble.of(statistics.getAverage)
  }
}
