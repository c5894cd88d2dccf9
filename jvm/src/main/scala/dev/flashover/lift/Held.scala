package dev.flashover.lift

import scala.collection.mutable

/**
 * What every path to here has put in fields that are registers. That says more than their cells do:
 * a builder that has only been given constants still has a constant.
 */
private[lift] final class Held {
  var now: Map[Cell, Value] = Map.empty

  /** A count of the changes, and its value at the last one of each kind. */
  private var clock, lastLoop, lastResumption = 0
  private val lastStores = mutable.Map.empty[Cell, Int].withDefaultValue(0)

  def put(cell: Cell, value: Value): Unit = {
    lastStores(cell) = tick()
    now += cell -> value
  }

  def forget(cell: Cell): Unit = {
    lastStores(cell) = tick()
    now -= cell
  }

  /** Code that is still to be written may come back here, after it has put anything anywhere. */
  def startLoop(): Unit = {
    lastLoop = tick()
    now = Map.empty
  }

  /** A recursive call has returned, and has left other values in the registers. */
  def resume(): Unit = {
    startLoop()
    lastResumption = clock
  }

  def join(paths: Seq[Map[Cell, Value]]): Unit = now = paths.reduce { (a, b) =>
    if (a eq b) a else a.filter { case (cell, value) => b.get(cell).contains(value) }
  }

  /** Once a call has been written whole, it is known which fields its loops left alone. */
  def across[T](call: => T): T = {
    val (before, start) = (now, clock)
    val result = call
    if (lastLoop > start && lastResumption <= start)
      now ++= before.filter { case (cell, _) => lastStores(cell) <= start }
    result
  }

  private def tick(): Int = {
    clock += 1
    clock
  }
}
