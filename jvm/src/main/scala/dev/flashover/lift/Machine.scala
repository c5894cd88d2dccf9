package dev.flashover.lift

import scala.collection.mutable
import scala.util.control.ControlThrowable

import dev.flashover.describe.Unsupported

/** Ends a path, once the jump that leaves it has been written. */
private[lift] object PathEnded extends ControlThrowable

/**
 * One walk over a function, which both learns the shapes of its values and writes its code. Every
 * call is inlined, so each place is compiled for just the classes that reach it. The walk is
 * repeated until it learns nothing, and the last one's code is kept.
 *
 * This is the part that follows paths: where they part, join, throw and end.
 */
private[lift] final class Machine(val shapes: Shapes, root: Scope) {
  val code = new Code
  val held = new Held
  val heap = new Heap(this)
  val calls = new Calls(this)
  var frame = new Frame(None, Nil, root, null)

  var unassigned: Unassigned = Unassigned(Set.empty, Set.empty)

  /** Why the function cannot be compiled, if this walk is the last. */
  var refusal: Option[String] = None

  /** Why a path within the current instruction was left to Spark. */
  var gap: Option[String] = None

  def snapshot: Snapshot = shapes.snapshot

  def step(): Unit = {
    shapes.steps += 1
    if (shapes.steps > Machine.MostSteps || code.size > Machine.MostInstructions) {
      throw new Unsupported("it is too large to compile")
    }
  }

  def startLoop(): Unit = {
    unassigned = unassigned.copy(surely = Set.empty)
    held.startLoop()
  }

  def regOf(value: Value): Int = value match {
    case known: Known => code.number(known)
    case Const(null) => code.number(Known('L', 0))
    case constant: Const =>
      shapes.originOf(constant.target)
      code.constant(constant)
    case ref: Ref if ref.isCertain => code.number(Known('L', ref.origins.head.tag.toLong))
    case _ => value.reg
  }

  /** A new value of this shape. `write` is given its register, if it needs one. */
  def define(shape: Value)(write: Int => Unit): Value =
    if (shape.isCertain) shape.in(0)
    else {
      val reg = code.register(shape.sort)
      write(reg)
      shape.in(reg)
    }

  def call(routine: String, sort: Char, operands: Value*): Value =
    Num(sort, code.call(routine, sort, operands.map(regOf): _*))

  /** Sets the register of each first value to the second, all at once. */
  def assignAll(pairs: Seq[(Value, Value)]): Unit = {
    val moves = pairs.collect {
      case (to, from) if !to.isCertain && to.reg != from.reg => (to, regOf(from))
    }
    val safe = moves.map { case (to, from) =>
      to.reg -> (if (moves.exists(_._1.reg == from)) code.compute("move", to.sort, from) else from)
    }
    for ((to, from) <- safe) code.add("move", to, from)
  }

  /** Paths that go on at one place, each with its own values for the same variables. */
  final class Join {
    private val edges = mutable.ArrayBuffer.empty[Machine.Edge]

    /** The label for this path to jump to. */
    def from(values: Seq[Value]): Int = {
      edges += Machine.Edge(code.label(), values, unassigned, held.now)
      edges.last.label
    }

    def jump(values: Seq[Value]): Unit = code.add("jump", from(values))
    def isReached: Boolean = edges.nonEmpty

    /** Goes on from here. */
    def place(): Seq[Value] = edges.toList match {
      case Nil => throw PathEnded
      case List(only) =>
        code.resume(only.label)
        unassigned = only.unassigned
        held.now = only.held
        only.values
      case all =>
        val joined = all.map(_.values).transpose.map(merge)
        val end = code.label()
        for (edge <- all.reverse) {
          code.resume(edge.label)
          for ((to, from) <- joined.zip(edge.values)
            if to != null && !to.isCertain && to.reg != from.reg) {
            code.add("move", to.reg, regOf(from))
          }
          if (edge ne all.head) code.add("jump", end)
        }
        code.place(end)
        unassigned = all.map(_.unassigned).reduce(_ | _)
        held.join(all.map(_.held))
        joined
    }

    private def merge(values: Seq[Value]): Value =
      if (values.contains(null)) null
      else if (values.forall(_ == values.head)) values.head
      else {
        val shape = values.reduce(shapes.join)
        val shared = values.head.reg
        if (shared != 0 && values.forall(_.reg == shared)) shape.in(shared)
        else define(shape)(_ => ())
      }
  }

  /** Counts a value as in use meanwhile. */
  def holding[T](value: Value)(write: => T): T = {
    val holder = frame
    holder.stack ::= value
    try write
    finally holder.stack = holder.stack.tail
  }

  /** Writes calls that share nothing with the instruction's others of the same methods. */
  def apart[T](key: Any)(write: => T): T = {
    val outer = frame
    frame = new Frame(None, Nil, outer.memo(key)(new Scope), outer)
    try write
    finally frame = outer
  }

  /** Writes a path to its end, which it must reach by a jump. A [[Gap]] ends it by deferring. */
  def path(write: => Unit): Unit = {
    val (current, open, known) = (frame, unassigned, held.now)
    try write
    catch {
      case PathEnded =>
      case found: Gap => leave(found.reason)
    }
    frame = current
    unassigned = open
    held.now = known
  }

  /** A library may leave some of its paths to Spark, but a step of the user's needs a way on. */
  def insisting[T](step: => T): T = {
    val (outer, current) = (gap, frame)
    def refuseHere(reason: String): Unit = {
      frame = current
      refuse(reason)
    }
    gap = None
    try step
    catch {
      case PathEnded =>
        gap.foreach(refuseHere)
        throw PathEnded
      case found: Gap =>
        refuseHere(found.reason)
        throw found
    } finally gap = outer
  }

  private def leave(reason: String): Unit = {
    if (frame.chain.forall(_.method.isEmpty)) refuse(reason)
    gap = gap.orElse(Some(reason))
    code.mark(s"$where, where $reason")
    code.add("defer")
  }

  /** Takes the first case whose test holds, or else the last. A void result is null. */
  def choose[T](cases: Seq[T])(test: T => Int)(write: T => Value): Value =
    if (cases.size == 1) write(cases.head)
    else {
      val end = new Join
      for ((one, index) <- cases.zipWithIndex) {
        val next = Option.when(index < cases.size - 1)(code.label())
        next.foreach(code.add("unless", _, test(one)))
        path(end.jump(Seq(write(one))))
        next.foreach(code.place)
      }
      end.place().head
    }

  def branch(condition: Value)(yes: => Value)(no: => Value): Value = condition match {
    case Known(_, bits) => if (bits != 0) yes else no
    case _ =>
      choose(Seq(false, true))(_ => code.compute("equal", 'Z', condition.reg, code.int(0))) {
        holds =>
          if (holds) yes else no
      }
  }

  /** Writes a loop that carries nothing but its index from turn to turn. */
  def repeat(count: Value)(turn: Value => Unit): Unit = {
    val (head, end, outer) = (code.label(), code.label(), (frame.isInLoop, frame.stack))
    val index = Num('I', code.compute("move", 'I', code.int(0)))
    code.place(head)
    code.add("unless", end, code.compute("less", 'Z', index.reg, regOf(count)))
    frame.isInLoop = true
    startLoop()
    path {
      turn(index)
      code.add("call", index.reg, 0, "iadd", index.reg, code.int(1))
      code.add("loop", head)
    }
    frame.isInLoop = outer._1
    frame.stack = outer._2
    code.place(end)
  }

  /** Leaves the row to Spark, for a reason that is expected to be rare. */
  def defer(): Nothing = {
    code.add("defer")
    throw PathEnded
  }

  def refuse(reason: String): Unit = if (refusal.isEmpty) {
    refusal = Some(if (frame.chain.exists(_.isUsers)) s"in $where: $reason" else reason)
  }

  /** The user's method and line that led here. */
  def where: String =
    frame.chain.find(_.isUsers).fold("the conversion of its arguments or result") { users =>
      val method = users.method.get
      val line = method.body.lines(users.at)
      if (line > 0) s"$method, line $line" else method.toString
    }

  /** Calls a routine that throws `thrown` if it fails. */
  def callOrThrow(thrown: Class[_], result: Int, routine: String, operands: Any*): Unit = {
    val isCaught = frame.chain.exists { outer =>
      outer.handlers.exists(handler => caught(outer, handler._1).isAssignableFrom(thrown))
    }
    val (failed, passed) = if (isCaught) (code.label(), code.label()) else (0, 0)
    code.add("call", result +: failed +: routine +: operands: _*)
    if (isCaught) {
      code.add("jump", passed)
      code.place(failed)
      path(raise(thrown))
      code.place(passed)
    }
  }

  /** One of which only the class is known. */
  def exception(cls: Class[_]): Value = {
    val origin = shapes.plain(cls)
    origin.ref(code.number(Known('L', origin.tag.toLong)))
  }

  def raise(thrown: Class[_]): Nothing = raise(exception(thrown))

  /** An exception that nothing catches defers the row, so that Spark throws its own. */
  def raise(exception: Value): Nothing = {
    var left = shapes.asRef(exception).origins
    for (outer <- frame.chain; (name, handler) <- outer.handlers if left.nonEmpty) {
      val taken = left.filter(_.isA(caught(outer, name)))
      if (taken.nonEmpty) {
        val label = outer.toHandler(handler, heap.narrow(exception, taken)).getOrElse(defer())
        if (taken == left) code.add("jump", label)
        else code.add("if", label, heap.test(exception, taken))
        left --= taken
      }
    }
    if (left.nonEmpty) defer() else throw PathEnded
  }

  private def caught(in: Frame, name: String): Class[_] =
    if (name == null) classOf[Throwable] else in.method.get.load(name)
}

private[lift] object Machine {
  private final case class Edge(
      label: Int,
      values: Seq[Value],
      unassigned: Unassigned,
      held: Map[Cell, Value])

  /** In all walks together. */
  val MostSteps = 4000000
  val MostInstructions = 40000
}
