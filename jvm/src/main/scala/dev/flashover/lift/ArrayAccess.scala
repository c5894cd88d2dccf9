package dev.flashover.lift

import org.apache.xbean.asm9.Type

/** Arrays. They all live in memory, and those of one item type have one layout. */
private[lift] final class ArrayAccess(machine: Machine) {
  import machine.{code, heap, regOf, shapes}

  def make(item: Class[_], count: Value): Value = {
    val cls = Classes.arrayOf(item)
    val origin =
      if (item.isPrimitive) shapes.plain(cls)
      else machine.frame.memo(cls)(shapes.newOrigin(cls, Origin.Made))
    if (!item.isPrimitive) shapes.widen(origin.cell(Origin.Items), Value.Null)
    val made = code.register('L')
    val width = code.int(Image.widthOf(item))
    machine.callOrThrow(classOf[NegativeArraySizeException], made, "new", regOf(count), width)
    heap.tagged(origin, made)
  }

  /** `new int[a][b]`. */
  def makeNested(cls: Class[_], counts: List[Value]): Value = {
    for (count <- counts.tail) {
      val isNegative = code.compute("less", 'Z', regOf(count), code.int(0))
      code.run("require", code.compute("not", 'Z', isNegative))
    }
    val outer = make(cls.getComponentType, counts.head)
    if (counts.tail.nonEmpty) machine.repeat(counts.head) { index =>
      store(outer, index, makeNested(cls.getComponentType, counts.tail))
    }
    outer
  }

  def length(array: Value): Value = heap.notNull(array) match {
    case Const(known: Array[_]) => Value.int(known.length)
    case other => machine.call("length", 'I', other)
  }

  def load(subject: Value, index: Value): Value = (heap.notNull(subject), index) match {
    case (Const(known: Array[_]), Known(_, at)) if known.indices.contains(at.toInt) =>
      machine.snapshot.item(known, at.toInt)
    case (array, _) =>
      checkIndex(array, index)
      loadWithin(array, index)
  }

  def store(subject: Value, index: Value, value: Value): Unit = {
    val array = heap.notNull(subject)
    checkIndex(array, index)
    val own = heap.writable(array, "a constant array")
    val item = if (value.sort == 'L') admit(own, value) else value
    code.run(s"store_${letterOf(own)}", regOf(own), regOf(index), regOf(item))
  }

  /** System.arraycopy. */
  def copy(source: Value, start: Value, target: Value, at: Value, count: Value): Unit = {
    val (from, to) = (heap.notNull(source), heap.notNull(target))
    def layout(origin: Origin) =
      Option(origin.cls.getComponentType).map(Image.letterOf).map { letter =>
        (letter, origin.cls == classOf[Array[Boolean]])
      }
    heap.split(to)(layout) { (array, wanted) =>
      val alike =
        shapes.asRef(from).origins.filter(origin => wanted.nonEmpty && layout(origin) == wanted)
      if (alike.isEmpty) machine.defer()
      if (alike != shapes.asRef(from).origins)
        code.run("require", heap.test(from, alike))
      val (read, own) = (heap.narrow(from, alike), heap.writable(array, "a constant array"))
      val operands =
        Seq(read, start, own, at, count).map(regOf) :+ code.int(Image.widthOf(wanted.get._1))
      machine.callOrThrow(
        classOf[ArrayIndexOutOfBoundsException],
        code.ignored,
        "copy",
        operands: _*)
      for (items <- itemsOf(read) if items.sort == 'L') {
        if (fitting(own, items) == shapes.asRef(items).origins) admit(own, items)
        else
          machine.repeat(count) { index =>
            val copied = machine.call("load_l", 'L', own, machine.call("iadd", 'I', at, index))
            admit(own, items.in(copied.reg))
          }
      }
      null
    }
  }

  def duplicate(array: Value): Value = heap.split(array)(_.cls) { (one, cls) =>
    val copied = make(cls.getComponentType, length(one))
    copy(one, Value.int(0), copied, Value.int(0), length(one))
    copied
  }

  private def loadWithin(array: Value, index: Value): Value =
    machine.define(itemsOf(array).getOrElse(machine.defer())) { reg =>
      code.add("call", reg, 0, s"load_${letterOf(array)}", regOf(array), regOf(index))
    }

  private def itemClass(array: Value): Class[_] =
    shapes.asRef(array).origins.head.cls.getComponentType
  private def letterOf(array: Value): Char = Image.letterOf(itemClass(array))

  private def itemsOf(array: Value): Option[Value] = array match {
    case _ if itemClass(array).isPrimitive =>
      Some(Num(Value.sortOf(Type.getType(itemClass(array))), 0))
    case Const(known: Array[AnyRef]) => shapes.itemsOf(known)
    case _ =>
      shapes
        .asRef(array)
        .origins
        .toList
        .sortBy(_.tag)
        .flatMap(shapes.content(_, Origin.Items))
        .reduceOption(shapes.join)
  }

  private def checkIndex(array: Value, index: Value): Unit = machine.callOrThrow(
    classOf[ArrayIndexOutOfBoundsException],
    code.ignored,
    "require_index",
    regOf(array),
    regOf(index)
  )

  private def made(array: Value): Set[Origin] = shapes.asRef(array).origins.filterNot(_.isShared)

  /** The origins of a value that any of these arrays may hold. */
  private def fitting(array: Value, value: Value): Set[Origin] =
    shapes
      .asRef(value)
      .origins
      .filter(item => made(array).forall(to => item.isA(to.cls.getComponentType)))

  /** Notes that the array holds the value. A row that might throw ArrayStoreException defers. */
  private def admit(array: Value, value: Value): Value = {
    val all = shapes.asRef(value)
    heap.split(array)(origin =>
      all.origins.filter(item => origin.isShared || item.isA(origin.cls.getComponentType))) {
      (part, allowed) =>
        if (allowed.isEmpty && !all.nullable) machine.defer()
        if (allowed != all.origins)
          code.run("require", heap.test(value, allowed, orNull = true))
        for (origin <- made(part))
          shapes.widen(origin.cell(Origin.Items), heap.narrow(value, allowed, all.nullable))
        null
    }
    value
  }
}
