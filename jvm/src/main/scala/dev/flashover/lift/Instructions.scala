package dev.flashover.lift

import scala.collection.mutable
import scala.jdk.CollectionConverters._

import org.apache.xbean.asm9.Opcodes._
import org.apache.xbean.asm9.Type
import org.apache.xbean.asm9.tree._

/** What each of the JVM's instructions does. A long or a double is one item of the stack. */
private[lift] final class Instructions(flow: Flow) {
  import flow.{body, frame, machine, method}
  import machine.{calls, heap, shapes}

  private val arithmetic = new Arithmetic(machine)

  /** For the result of each `instanceof`, its subject and class. */
  private val questions = mutable.Map.empty[Value, (Value, Class[_])]

  def write(at: Int): Unit = {
    machine.step()
    body.instructions(at) match {
      case in: VarInsnNode if in.getOpcode < ISTORE => push(frame.locals(in.`var`))
      case in: VarInsnNode if in.getOpcode != RET => frame.locals(in.`var`) = pop()
      case in: IincInsnNode =>
        frame.locals(in.`var`) = arithmetic.binary(IADD, frame.locals(in.`var`), Value.int(in.incr))
      case in: IntInsnNode if in.getOpcode == NEWARRAY =>
        val item = Type.getType("ZCFDBSIJ" (in.operand - T_BOOLEAN).toString)
        push(heap.arrays.make(load(item), pop()))
      case in: IntInsnNode => push(Value.int(in.operand))
      case in: LdcInsnNode => push(literal(in.cst))
      case in: FieldInsnNode => access(in)
      case in: TypeInsnNode => typed(in, at)
      case in: MethodInsnNode => invoke(in)
      case in: InvokeDynamicInsnNode =>
        apply(Type.getArgumentTypes(in.desc).length)(calls.dynamic(method, in, _))
      case in: MultiANewArrayInsnNode =>
        apply(in.dims)(heap.arrays.makeNested(method.load(in.desc), _))
      case in: JumpInsnNode if in.getOpcode != JSR => branch(in)
      case in: TableSwitchInsnNode => switch((in.min to in.max).zip(in.labels.asScala), in.dflt)
      case in: LookupSwitchInsnNode =>
        switch(in.keys.asScala.toList.map(_.toInt).zip(in.labels.asScala), in.dflt)
      case in: InsnNode => plain(in.getOpcode)
      case _ => Gap("its bytecode has subroutines")
    }
  }

  private def push(value: Value): Unit = frame.stack ::= value

  private def pop(): Value = {
    val top = frame.stack.head
    frame.stack = frame.stack.tail
    top
  }

  /** Replaces operands by their result, if that is not null. */
  private def apply(count: Int)(operation: List[Value] => Value): Unit = {
    val result = operation(frame.stack.take(count).reverse)
    frame.stack = Option(result) ++: frame.stack.drop(count)
  }

  private def load(described: Type): Class[_] = Classes.load(described, method.owner)

  /** Checks the operand at this depth, and remembers that it is not null. */
  private def requireObject(depth: Int): Unit =
    flow.replace(frame.stack(depth), heap.notNull(frame.stack(depth)))

  private def literal(value: Any): Value = value match {
    case text: String => Const(text.intern())
    case cls: Type if cls.getSort != Type.METHOD => Const(load(cls))
    case number: Number => Value.unboxed(number)
    case _ => Gap("it uses a method handle")
  }

  private def plain(opcode: Int): Unit = opcode match {
    case NOP =>
    case ACONST_NULL => push(Value.Null)
    case _ if opcode <= ICONST_5 => push(Value.int(opcode - ICONST_0))
    case _ if opcode <= LCONST_1 => push(Value.unboxed((opcode - LCONST_0).toLong))
    case _ if opcode <= FCONST_2 => push(Value.unboxed((opcode - FCONST_0).toFloat))
    case _ if opcode <= DCONST_1 => push(Value.unboxed((opcode - DCONST_0).toDouble))
    case _ if opcode <= SALOAD =>
      requireObject(1)
      apply(2)(operands => heap.arrays.load(operands(0), operands(1)))
    case _ if opcode <= SASTORE =>
      requireObject(2)
      apply(3) { operands =>
        heap.arrays.store(operands(0), operands(1), operands(2))
        null
      }
    case POP | POP2 => frame.stack = words(frame.stack, opcode - POP + 1)._2
    case _ if opcode <= DUP2_X2 =>
      val (copied, rest) = words(frame.stack, (opcode - DUP) / 3 + 1)
      val (skipped, below) = words(rest, (opcode - DUP) % 3)
      frame.stack = copied ::: skipped ::: copied ::: below
    case SWAP => frame.stack = frame.stack.take(2).reverse ::: frame.stack.drop(2)
    case _ if opcode >= INEG && opcode <= DNEG || opcode >= I2L && opcode <= I2S =>
      push(arithmetic.unary(opcode, pop()))
    case _ if opcode <= DCMPG =>
      apply(2)(operands => arithmetic.binary(opcode, operands(0), operands(1)))
    case RETURN => flow.give(null)
    case _ if opcode < RETURN => flow.give(pop())
    case ARRAYLENGTH =>
      requireObject(0)
      push(heap.arrays.length(pop()))
    case ATHROW => machine.raise(heap.notNull(pop()))
    case _ => heap.notNull(pop()) // A row has one thread, so a monitor guards nothing.
  }

  /** The items that fill the first `count` words of the JVM's stack, and the rest. */
  private def words(stack: List[Value], count: Int): (List[Value], List[Value]) = {
    val sizes = stack.scanLeft(0)((size, value) => size + (if ("JD".contains(value.sort)) 2 else 1))
    stack.splitAt(sizes.indexOf(count))
  }

  private def access(in: FieldInsnNode): Unit = {
    val owner = method.load(in.owner)
    def field = Classes.of(owner).fields.findLast(_.name == in.name).getOrElse(missing)
    def static = Classes.of(owner).static(in.name).getOrElse(missing)
    def missing = Gap(s"${Classes.nameOf(owner)} has no field ${in.name}")
    in.getOpcode match {
      case GETSTATIC => push(machine.snapshot.static(static))
      case PUTSTATIC => Gap(s"it writes $static, which is shared state")
      case GETFIELD =>
        requireObject(0)
        apply(1)(operands => heap.get(operands.head, field))
      case _ =>
        requireObject(1)
        apply(2) { operands =>
          heap.put(operands(0), field, operands(1))
          null
        }
    }
  }

  private def typed(in: TypeInsnNode, at: Int): Unit = in.getOpcode match {
    case NEW => push(Unbuilt(at))
    case ANEWARRAY => push(heap.arrays.make(method.load(in.desc), pop()))
    case CHECKCAST =>
      flow.replace(frame.stack.head, heap.cast(frame.stack.head, method.load(in.desc)))
    case _ if Library.isHidden(method.load(in.desc)) =>
      if (frame.isUsers) Gap(s"it tests for ${in.desc.replace('/', '.')}")
      apply(1)(_ => Value.truth(false))
    case _ =>
      val question: (Value, Class[_]) = (pop(), method.load(in.desc))
      push(heap.isInstance(question._1, question._2))
      if (!frame.stack.head.isCertain) questions(frame.stack.head) = question
  }

  private def invoke(in: MethodInsnNode): Unit = {
    val owner = method.load(in.owner)
    if (frame.isUsers) Effects.of(owner, in.name).foreach(effect => Gap(s"it $effect"))
    val named = Classes.of(owner).resolve(in.name, in.desc).getOrElse {
      Gap(s"it calls ${Classes.nameOf(owner)}.${in.name}, which cannot be found")
    }
    val count = named.parameters.size
    if (in.getOpcode == INVOKESTATIC) apply(count)(calls.direct(named, _))
    else
      frame.stack(count) match {
        case unbuilt: Unbuilt =>
          val made = calls.construct(named, frame.stack.take(count).reverse)
          frame.stack = frame.stack.drop(count + 1)
          flow.replace(unbuilt, made)
        case _ =>
          requireObject(count)
          apply(count + 1)(
            if (in.getOpcode == INVOKESPECIAL) calls.direct(named, _) else calls.virtual(named, _))
      }
  }

  private def branch(in: JumpInsnNode): Unit = {
    val (opcode, to) = (in.getOpcode, body.blockAt(in.label))
    if (opcode == GOTO) flow.jump(to)
    val top = pop()
    if (opcode <= IFLE) {
      flow.jumpIf(arithmetic.compare(opcode - IFEQ, top, Value.int(0)), to) { taken =>
        for ((subject @ Ref(all, nullable, _, _), cls) <- questions.get(top) if opcode <= IFNE) {
          val fitting = heap.instancesOf(subject, cls)
          val isInstance = taken == (opcode == IFNE)
          flow.replace(
            subject,
            heap.narrow(
              subject,
              if (isInstance) fitting else all -- fitting,
              nullable && !isInstance))
        }
      }
    } else if (opcode <= IF_ICMPLE)
      flow.jumpIf(arithmetic.compare(opcode - IF_ICMPEQ, pop(), top), to)(_ => ())
    else {
      val other = if (opcode >= IFNULL) Value.Null else pop()
      val jumpsIfSame = opcode == IF_ACMPEQ || opcode == IFNULL
      val same = isSame(top, other)
      flow.jumpIf(if (jumpsIfSame) same else !same, to) { taken =>
        learnIdentity(top, other, taken == jumpsIfSame)
        learnIdentity(other, top, taken == jumpsIfSame)
      }
    }
  }

  private def isSame(a: Value, b: Value): Condition = (a, b) match {
    case (Const(x), Const(y)) if x == null || y == null || (x eq y) || !Value.isPlain(x.getClass) =>
      Condition.Certain(x eq y)
    case (Const(null), _) => isSame(b, a)
    case (Ref(_, nullable, _, _), Const(null)) =>
      if (nullable) Condition.Tested(heap.test(a, Set.empty, orNull = true), holds = true)
      else Condition.Certain(false)
    case _ =>
      def mayMeet(known: Value, other: Value) = (known, other) match {
        case (Const(target), Ref(origins, _, _, _)) =>
          origins.exists(origin =>
            origin.kind != Origin.Made && (origin.cls == target.getClass || origin.lambda.nonEmpty))
        case _ => true
      }
      lazy val (first, second) = (shapes.asRef(a), shapes.asRef(b))
      lazy val common = first.origins & second.origins
      if (!mayMeet(a, b) || !mayMeet(
          b,
          a) || common.isEmpty && !(first.nullable && second.nullable)) {
        Condition.Certain(false)
      } else if (a == b && a.isCertain) Condition.Certain(true)
      else if (frame.isUsers && common.exists(origin => Value.isPlain(origin.cls))) {
        arithmetic.compare(IFNE - IFEQ, calls.model(models.Identity, "isSame", a, b), Value.int(0))
      } else
        Condition.Tested(
          machine.code.call("is_same", 'Z', machine.regOf(a), machine.regOf(b)),
          holds = true)
  }

  private def learnIdentity(value: Value, other: Value, isSame: Boolean): Unit =
    (value, other) match {
      case (_: Ref, Const(null)) if isSame => flow.replace(value, other)
      case (Ref(origins, _, _, _), Const(null)) => flow.replace(value, heap.narrow(value, origins))
      case (Ref(origins, nullable, _, _), Const(target)) if !Value.isPlain(target.getClass) =>
        val others =
          origins.filterNot(origin => origin.members.size == 1 && (origin.members.head eq target))
        if (isSame) flow.replace(value, other)
        else if (others.nonEmpty || nullable)
          flow.replace(value, heap.narrow(value, others, nullable))
      case _ =>
    }

  private def switch(cases: Seq[(Int, LabelNode)], otherwise: LabelNode): Unit = {
    val subject = pop()
    for ((key, label) <- cases if label != otherwise) {
      flow.jumpIf(arithmetic.compare(0, subject, Value.int(key)), body.blockAt(label))(_ => ())
    }
    flow.jump(body.blockAt(otherwise))
  }
}
