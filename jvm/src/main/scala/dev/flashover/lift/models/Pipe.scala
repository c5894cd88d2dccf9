package dev.flashover.lift.models

/**
 * Items that are pushed to a sink until it gives false, as in java.util.stream. With iterators,
 * each step would be inlined several times into the next.
 */
final class Pipe[+T](val run: (T => Boolean) => Unit) {
  def map[U](change: T => U): Pipe[U] = new Pipe(sink => run(item => sink(change(item))))
  def filter(test: T => Boolean): Pipe[T] = new Pipe(sink => run(item => !test(item) || sink(item)))
  def takeWhile(test: T => Boolean): Pipe[T] = new Pipe(sink =>
    run(item => test(item) && sink(item)))

  def dropWhile(test: T => Boolean): Pipe[T] = {
    var drops = true
    filter { item =>
      drops &&= test(item)
      !drops
    }
  }

  def take(count: Long): Pipe[T] = new Pipe({ sink =>
    var left = count
    if (left > 0) run { item =>
      left -= 1
      sink(item) && left > 0
    }
  })

  def flatMap[U](change: T => Pipe[U]): Pipe[U] = new Pipe(sink => run(change(_).forall(sink)))

  def ++[U >: T](more: Pipe[U]): Pipe[U] = new Pipe(sink => if (forall(sink)) more.run(sink))

  def forall(test: T => Boolean): Boolean = {
    var holds = true
    run { item =>
      holds = test(item)
      holds
    }
    holds
  }

  def exists(test: T => Boolean): Boolean = !forall(!test(_))

  def foreach(action: T => Unit): Unit = run { item =>
    action(item)
    true
  }

  def foldLeft[U](start: U)(operator: (U, T) => U): U = {
    var result = start
    foreach(item => result = operator(result, item))
    result
  }
}

object Pipe {
  def iterate[T](first: T)(next: T => T): Pipe[T] = new Pipe({ sink =>
    var item = first
    while (sink(item)) item = next(item)
  })
}
