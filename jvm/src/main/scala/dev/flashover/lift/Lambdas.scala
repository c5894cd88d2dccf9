package dev.flashover.lift

import java.lang.invoke.LambdaMetafactory

import org.apache.xbean.asm9.{Handle, Type}
import org.apache.xbean.asm9.Opcodes._
import org.apache.xbean.asm9.tree.InvokeDynamicInsnNode

/**
 * A lambda or a method reference.
 *
 * @param name         of its interface's method
 * @param instantiated the types of that method, as the class `maker` saw them
 */
private[lift] final case class Lambda(
    maker: Class[_],
    name: String,
    interfaces: Seq[Class[_]],
    handle: Handle,
    instantiated: Type
) {
  val target: Method = {
    val owner = Classes.load(handle.getOwner, maker)
    Effects.of(owner, handle.getName).foreach(effect => Gap(s"it $effect"))
    Classes.of(owner).resolve(handle.getName, handle.getDesc).getOrElse(Gap(s"$handle is missing"))
  }

  /** What the target takes: the captured values, and then the arguments. */
  val parameters: Seq[Type] = {
    val hasReceiver = handle.getTag != H_INVOKESTATIC && handle.getTag != H_NEWINVOKESPECIAL
    Option.when(hasReceiver)(Type.getType(target.owner)) ++: target.parameters
  }
}

/** Makes and calls function objects. One's fields are the values that it captures. */
private[lift] final class Lambdas(machine: Machine) {
  import machine.{calls, heap, shapes, snapshot}

  def make(maker: Class[_], in: InvokeDynamicInsnNode, captured: Seq[Value]): Value = {
    val origin = machine.frame.memo(in) {
      val lambda = Lambdas.madeBy(maker, in)
      val fields = Type.getArgumentTypes(in.desc).foldLeft(Vector.empty[Field]) { (earlier, next) =>
        earlier :+ Field.after(earlier, maker, "captured", next, ACC_FINAL)
      }
      shapes.newOrigin(lambda.interfaces.head, Origin.Made, fields, Some(lambda))
    }
    val made = heap.allocate(origin)
    for ((field, value) <- origin.fields.zip(captured)) heap.put(made, field, value)
    made
  }

  /** Whether these are lambdas, and this is the one method that their interface lacks. */
  def implements(origin: Origin, named: Method): Boolean = origin.lambda.exists { lambda =>
    lambda.name == named.name &&
    lambda.instantiated.getArgumentTypes.length == named.parameters.size &&
    Classes.of(origin.cls).resolve(named.name, named.descriptor).forall(_.is(ACC_ABSTRACT))
  }

  def call(origin: Origin, self: Value, named: Method, arguments: Seq[Value]): Value = {
    val lambda = origin.lambda.get
    val captured = self match {
      case Const(known) => snapshot.closure(known).get._2
      case _ => origin.fields.map(heap.get(self, _))
    }
    val passed = captured ++ arguments.indices.map { at =>
      val expected = lambda.instantiated.getArgumentTypes()(at)
      val checked = adapt(arguments(at), named.parameters(at), expected, lambda.maker)
      adapt(checked, expected, lambda.parameters(captured.size + at), lambda.maker)
    }
    val (kind, target) = (lambda.handle.getTag, lambda.target)
    val result = kind match {
      case H_INVOKESTATIC => calls.direct(target, passed)
      case H_NEWINVOKESPECIAL => calls.construct(target, passed)
      case H_INVOKESPECIAL => calls.direct(target, heap.notNull(passed.head) +: passed.tail)
      case _ => calls.virtual(target, heap.notNull(passed.head) +: passed.tail)
    }
    val produced = if (kind == H_NEWINVOKESPECIAL) Type.getType(target.owner) else target.result
    adapt(result, produced, named.result, named.owner)
  }

  /** Converts between boxes and primitives, and casts, as a method reference does. */
  def adapt(value: Value, from: Type, to: Type, loader: Class[_]): Value =
    (Value.sortOf(from), Value.sortOf(to)) match {
      case (_, 'V') => null
      case ('V', _) => snapshot.constant(scala.runtime.BoxedUnit.UNIT)
      case ('L', 'L') => heap.cast(value, Classes.load(to, loader))
      case (_, 'L') => heap.box(value, from)
      case ('L', _) =>
        val box = Value.Boxes.keys.find(Type.getType(_) == from).getOrElse(Value.boxOf(to))
        val (present, primitive) = (heap.notNull(heap.cast(value, box)), Value.Boxes(box))
        adapt(heap.unbox(present, Value.sortOf(primitive)), primitive, to, loader)
      case (_, sort) => new Arithmetic(machine).convert(value, sort)
    }
}

private[lift] object Lambdas {

  /** The arguments of its factory are as `LambdaMetafactory.altMetafactory` has them. */
  def madeBy(maker: Class[_], in: InvokeDynamicInsnNode): Lambda = {
    val markers = in.bsmArgs.drop(3).toList.collect {
      case flags: Integer if flags == in.bsmArgs(3) && isSerializable(flags) =>
        Type.getType(classOf[java.io.Serializable])
      case marker: Type if marker.getSort == Type.OBJECT => marker
    }
    val interfaces = (Type.getReturnType(in.desc) +: markers).map(Classes.load(_, maker))
    val (handle, instantiated) = (in.bsmArgs(1).asInstanceOf[Handle], in.bsmArgs(2))
    Lambda(maker, in.name, interfaces, handle, instantiated.asInstanceOf[Type])
  }

  private def isSerializable(flags: Int) = (flags & LambdaMetafactory.FLAG_SERIALIZABLE) != 0
}
