package dev.flashover.lift.models

/** An array that grows, in much less code than the libraries' own. */
class ItemBuffer {
  private var stored = new Array[AnyRef](8)
  protected var count = 0

  final def size: Int = count
  final def apply(at: Int): AnyRef = stored(at)
  final def clear(): Unit = count = 0
  final def items: Array[AnyRef] = java.util.Arrays.copyOf(stored, count)

  final def add(item: Any): this.type = {
    if (count == stored.length) stored = java.util.Arrays.copyOf(stored, 2 * count)
    stored(count) = item.asInstanceOf[AnyRef]
    count += 1
    this
  }
}
