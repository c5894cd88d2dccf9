package dev.flashover.lift

import scala.collection.mutable

/** Writes the blocks of one inlined call in order, and the jumps between them. */
private[lift] final class Flow(val machine: Machine, val frame: Frame) {
  import machine.{code, heap, shapes}

  val method: Method = frame.method.get
  val body: Body = method.body

  private val entries = Array.fill(body.blocks.size)(new machine.Join)
  private val loops = mutable.Map.empty[Block, Flow.Loop]
  private val exit = new machine.Join

  /** Gives the result, which is null if there is none. */
  def write(): Value = {
    val instructions = new Instructions(this)
    frame.recursion = frame.scope.signature.map(new Recursion(machine, _, frame.arguments))
    val slots = frame.recursion
      .fold(frame.arguments)(_.arguments)
      .flatMap(value => if ("JD".contains(value.sort)) Seq(value, null) else Seq(value))
    frame.locals = slots.padTo(body.localCount, null).toArray
    frame.toHandler = (handler, exception) =>
      Option.when(handler.rank > frame.block.rank)(
        entries(handler.rank).from(state(handler, List(exception))))
    entries(0).jump(state(body.blocks(0), Nil))
    val caller = machine.frame
    machine.frame = frame
    for (block <- body.blocks if entries(block.rank).isReached) machine.path {
      enter(block)
      if (!block.mayReturn) cutShort(block)
      for (at <- block.start until block.end) {
        frame.at = at
        if (frame.isUsers) asUsers(instructions.write(at)) else instructions.write(at)
      }
      jump(body.after(block))
    }
    machine.frame = caller
    val returned = exit.place().head
    val result = frame.recursion.fold(returned)(_.finish(returned))
    if (caller.isUsers || frame.isUsers) code.mark(machine.where)
    result
  }

  def give(result: Value): Nothing = {
    // Nothing will read the Writable of a Hive function that gives null.
    val endsRow = result == Value.Null && frame.caller.chain.forall(_.method.isEmpty)
    if (endsRow && method.name == "evaluate")
      machine.unassigned --= machine.unassigned.maybe.filter(_._1.carriesOver)
    exit.jump(Seq(result))
    throw PathEnded
  }

  def jump(to: Block): Nothing = {
    if (to.rank > frame.block.rank) entries(to.rank).jump(state(to, frame.stack)) else turn(to)
    throw PathEnded
  }

  /** `learn` is told which way a path went, and may narrow the variables for it. */
  def jumpIf(condition: Condition, to: Block)(learn: Boolean => Unit): Unit = condition match {
    case Condition.Certain(truth) => if (truth) jump(to)
    case Condition.Tested(reg, holds) =>
      val (locals, stack) = (frame.locals.clone(), frame.stack)
      learn(true)
      if (to.rank > frame.block.rank) {
        code.add(if (holds) "if" else "unless", entries(to.rank).from(state(to, frame.stack)), reg)
      } else {
        val onward = code.label()
        code.add(if (holds) "unless" else "if", onward, reg)
        machine.path(turn(to))
        code.place(onward)
      }
      frame.locals = locals
      frame.stack = stack
      learn(false)
  }

  /** Puts what has been learned of a value in all the variables that hold it. */
  def replace(value: Value, narrower: Value): Unit = if (value != narrower) {
    frame.locals = frame.locals.map(held => if (held == value) narrower else held)
    frame.stack = frame.stack.map(held => if (held == value) narrower else held)
  }

  private def asUsers(write: => Unit): Unit = {
    val at = frame.at
    if (at == frame.block.start || body.lines(at) != body.lines(at - 1)) code.mark(machine.where)
    machine.insisting(write)
  }

  private def state(at: Block, stack: List[Value]): Seq[Value] =
    Vector.tabulate(body.localCount)(slot =>
      if (at.live(slot)) frame.locals(slot) else null) ++ stack

  private def enter(block: Block): Unit = {
    val (locals, stack) = entries(block.rank).place().splitAt(body.localCount)
    frame.block = block
    frame.at = block.start
    frame.isInLoop = block.isInLoop
    frame.locals = locals.toArray
    frame.stack = stack.toList
    for (carried <- block.carried) {
      val cells = (carried & block.live).toList.map { slot =>
        val (first, cell) = (frame.locals(slot), frame.memo(slot)(new Cell))
        shapes.widen(cell, if (first.sort == 'L') first else Num(first.sort, 0))
        frame.locals(slot) =
          machine.define(shapes.read(cell).get)(code.add("move", _, machine.regOf(first)))
        slot -> cell
      }
      machine.startLoop()
      loops(block) = Flow.Loop(code.label(), frame.locals.toVector, cells, machine.unassigned)
      code.place(loops(block).label)
    }
  }

  private def turn(head: Block): Unit = {
    if (!head.isOnlyEntry) Gap("it has a loop with two ways in")
    val (loop, now) = (loops(head), frame.locals)
    heap.finish(machine.unassigned.maybe -- loop.unassigned.maybe)
    for ((slot, cell) <- loop.cells) shapes.widen(cell, now(slot))
    machine.assignAll(loop.cells.map { case (slot, _) => (loop.state(slot), now(slot)) })
    code.add("loop", loop.label)
  }

  /** Skips the building of an exception's message, where nothing can read it. */
  private def cutShort(block: Block): Unit = {
    if (!frame.caller.chain.exists(_.handlers.nonEmpty)) machine.defer()
    for (name <- body.onlyThrown(block) if method.isLibrary) {
      if (name.startsWith("java/") || name == "scala/MatchError") machine.raise(method.load(name))
    }
  }
}

private object Flow {

  /** `cells` has the shapes of the variables that change from turn to turn. */
  final case class Loop(
      label: Int,
      state: Seq[Value],
      cells: List[(Int, Cell)],
      unassigned: Unassigned)
}
