package dev.flashover.lift

import scala.collection.mutable

/** The shapes of a recursive method's arguments and result, which are kept from walk to walk. */
private[lift] final class Signature(count: Int) {
  val arguments: Seq[Cell] = Seq.fill(count)(new Cell)
  val result = new Cell

  /** The most values that a call has had to save. */
  var saved = 0
}

/**
 * One inlined call of a method that calls itself. An inner call saves the values in use, in a
 * chain of records in scratch memory, and loops to the start. A return resumes the latest of those.
 */
private[lift] final class Recursion(machine: Machine, signature: Signature, first: Seq[Value]) {
  import machine.{code, regOf, shapes}

  private val record = code.compute("move", 'L', regOf(Value.Null))
  private val bottom = code.call("deeper", 'L', record, size)
  private val results = mutable.Map.empty[Char, Int]
  private val resumptions = mutable.Buffer.empty[Int]
  private val start = code.label()

  val arguments: Seq[Value] = signature.arguments.zip(first).map { case (cell, value) =>
    shapes.widen(cell, if (value.sort == 'L') value else Num(value.sort, 0))
    machine.define(shapes.read(cell).get)(code.add("move", _, regOf(value)))
  }

  code.add("move", record, bottom)
  machine.startLoop()
  code.place(start)

  /** `frames` lead from this call's own to the one that calls it again. */
  def callAgain(frames: Seq[Frame], values: Seq[Value]): Value = {
    if (frames.exists(_.handlers.nonEmpty))
      Gap(s"${frames.last.method.get} calls itself within a try")
    machine.heap.finish(machine.unassigned.maybe)
    val live = frames
      .flatMap(frame => frame.locals ++ frame.stack)
      .filter(value => value != null && !value.isCertain)
      .distinctBy(_.reg)
    shapes.learned |= live.size > signature.saved
    signature.saved = signature.saved.max(live.size)
    for ((cell, value) <- signature.arguments.zip(values)) shapes.widen(cell, value)

    def position(value: Value, index: Int) =
      code.int(16 * (Recursion.Header + index) / Image.widthOf(value.sort.toLower))
    resumptions += code.label()
    val (resumed, number) = (resumptions.last, code.int(resumptions.size))
    for ((value, index) <- live.zipWithIndex) {
      code.run(s"store_${value.sort.toLower}", record, position(value, index), value.reg)
    }
    code.run("store_i", record, code.int(Recursion.Resumption), number)
    code.add("call", record, 0, "deeper", record, size)
    machine.assignAll(arguments.zip(values))
    code.add("loop", start)

    code.place(resumed)
    machine.held.resume()
    for ((value, index) <- live.zipWithIndex) {
      code.add("call", value.reg, 0, s"load_${value.sort.toLower}", record, position(value, index))
    }
    shapes.read(signature.result).getOrElse(machine.defer()) match {
      case Recursion.Void => null
      case shape => machine.define(shape)(code.add("move", _, resultIn(shape.sort)))
    }
  }

  /** Follows the method's body, and gives what the outermost call returns. */
  def finish(result: Value): Value = {
    shapes.widen(
      signature.result,
      if (result == null) Recursion.Void
      else if (result.sort == 'L') result
      else Num(result.sort, 0))
    val end = code.label()
    if (result != null) code.add("move", resultIn(result.sort), regOf(result))
    code.add("if", end, code.call("is_same", 'Z', record, bottom))
    code.add("call", record, 0, "load_l", record, code.int(0))
    val number = code.call("load_i", 'I', record, code.int(Recursion.Resumption))
    for ((resumed, index) <- resumptions.zipWithIndex) {
      val other = code.label()
      code.add("unless", other, code.compute("equal", 'Z', number, code.int(index + 1)))
      code.add("loop", resumed)
      code.place(other)
    }
    code.add("defer")
    code.place(end)
    result
  }

  private def size: Int = code.int(16 * (Recursion.Header + signature.saved))
  private def resultIn(sort: Char): Int = results.getOrElseUpdate(sort, code.register(sort))
}

private object Recursion {

  /** A record starts with references to its caller's and its callee's, and then an int. */
  private val Header = 3
  private val Resumption = 8
  private val Void = Known('V', 0)
}
