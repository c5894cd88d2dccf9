package dev.flashover.lift

import org.apache.xbean.asm9.{Opcodes, Type}
import org.apache.xbean.asm9.tree.InvokeDynamicInsnNode

import dev.flashover.lift.models.Expression

/** Calls. Each gives its result, or null if it has none. A receiver is the first argument. */
private[lift] final class Calls(machine: Machine) {
  import machine.{code, heap, shapes, snapshot}

  val lambdas = new Lambdas(machine)

  private val bootstraps = new Bootstraps(machine)
  private val folding = new Folding(machine)
  private val inlining = new Inlining(machine)
  private val intrinsics = new Intrinsics(machine)

  /** Writes a case for each method that the receiver, which is not null, may have. */
  def virtual(named: Method, arguments: Seq[Value]): Value = {
    def target(cls: Class[_]) =
      if (named.is(Opcodes.ACC_PRIVATE)) Some(named) else Library.resolve(cls, named)
    def run(receiver: Value, method: Option[Method]) = {
      val found = method.getOrElse(Gap(s"it calls $named, which is not supported"))
      direct(found, receiver +: arguments.tail)
    }
    def group(origin: Origin): Either[Origin, (Option[Method], Option[Origin])] =
      if (lambdas.implements(origin, named)) Left(origin)
      else Right((target(origin.cls), Option.when(origin.kind == Origin.Single)(origin)))

    arguments.head match {
      case receiver @ Const(known) if snapshot.closure(known).isEmpty =>
        run(receiver, target(known.getClass))
      case receiver =>
        heap.split(receiver)(group) {
          case (part, Left(origin)) => lambdas.call(origin, part, named, arguments.tail)
          case (part, Right((method, _))) => run(part, method)
        }
    }
  }

  /** Calls just this method, or what stands in for it. */
  def direct(method: Method, arguments: Seq[Value]): Value =
    folding(method, arguments).orElse(intrinsics(method, arguments)).getOrElse {
      val result = Library.modelOf(method) match {
        case Some((module, model)) =>
          val modelled = direct(model, Const(module) +: arguments)
          if (method.result == Type.VOID_TYPE) null else modelled
        case None if Library.isRoutine(method) => routine(method, arguments.tail)
        case None => inlining(method, arguments)
      }
      folding.withTexts(method, arguments, result)
    }

  /** `new`, with this constructor. */
  def construct(constructor: Method, arguments: Seq[Value]): Value = {
    val cls = constructor.owner
    (Value.Boxes.get(cls), Library.modelOf(constructor)) match {
      case _ if Library.isOpaqueException(cls) => machine.exception(cls)
      case (Some(primitive), _) if constructor.parameters == Seq(primitive) =>
        heap.box(arguments.head, primitive)
      case (_, modelled) =>
        folding
          .made(constructor, arguments)
          .getOrElse(modelled match {
            case Some((module, model)) => direct(model, Const(module) +: arguments)
            case None => initialize(Library.constructorFor(constructor), arguments)
          })
    }
  }

  /** Calls the method of that name of one of our own objects. */
  def model(module: AnyRef, name: String, arguments: Value*): Value =
    direct(Classes.of(module.getClass).byName(name).head, Const(module) +: arguments)

  def dynamic(from: Method, in: InvokeDynamicInsnNode, arguments: Seq[Value]): Value =
    in.bsm.getOwner.replace('/', '.') match {
      case "java.lang.invoke.LambdaMetafactory" => lambdas.make(from.owner, in, arguments)
      case "java.lang.invoke.StringConcatFactory" => new Concatenation(machine).apply(in, arguments)
      case "java.lang.runtime.ObjectMethods" => bootstraps.ofRecord(from.owner, in, arguments)
      case "java.lang.runtime.SwitchBootstraps" if in.name == "typeSwitch" =>
        bootstraps.typeSwitch(from.owner, in, arguments)
      case other => Gap(s"it uses $other, which is not supported")
    }

  private def initialize(constructor: Method, arguments: Seq[Value]): Value = {
    val cls = constructor.owner
    val origin = machine.frame.memo(cls) {
      val fields = Classes.of(cls).fields.filterNot(field => Library.isOpaqueException(field.owner))
      shapes.newOrigin(cls, Origin.Made, fields)
    }
    val made = heap.allocate(origin)
    machine.holding(made)(direct(constructor, made +: arguments))
    heap.finish(machine.unassigned.maybe.filter(_._1 == origin))
    made
  }

  private def routine(method: Method, arguments: Seq[Value]): Value = {
    def load(described: Type) = Classes.load(described, method.owner)
    val operands = arguments.zip(method.parameters).map {
      case (Const(Expression(text, groups)), _) => code.pattern(text, groups)
      case (value, _) if value.sort != 'L' => machine.regOf(value)
      case (value, wanted) => machine.regOf(heap.exactly(heap.notNull(value), load(wanted)))
    }
    val sort = Value.sortOf(method.result)
    val result = code.register(sort)
    val name =
      method.name.flatMap(letter => if (letter.isUpper) s"_${letter.toLower}" else s"$letter")
    method.thrown match {
      case Some(thrown) => machine.callOrThrow(thrown, result, name, operands: _*)
      case None => code.add("call", result +: 0 +: name +: operands: _*)
    }
    if (sort == 'L') heap.tagged(shapes.plain(load(method.result)), result) else Num(sort, result)
  }
}
