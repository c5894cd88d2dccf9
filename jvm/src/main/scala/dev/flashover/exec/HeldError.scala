package dev.flashover.exec

import scala.util.control.NonFatal

/** An error that was met ahead of its turn. */
private[flashover] final class HeldError {
  private var error: Option[Throwable] = None

  /** Gives None if `work` fails, and does no more work after that. */
  def attempt[T](work: => T): Option[T] =
    try if (error.isEmpty) Some(work) else None
    catch {
      // Java's regular expressions overflow the stack on long input.
      case failure @ (NonFatal(_) | _: StackOverflowError) =>
        error = Some(failure)
        None
    }

  def raise(): Unit = error.foreach(failure => throw failure)

  /** Ends where `items` fails. */
  def until[T](items: Iterator[T]): Iterator[T] = new Iterator[T] {
    override def hasNext: Boolean = attempt(items.hasNext).contains(true)
    override def next(): T = items.next()
  }

  def after[T](items: Iterator[T]): Iterator[T] = new Iterator[T] {
    override def hasNext: Boolean = items.hasNext || { raise(); false }
    override def next(): T = items.next()
  }
}
