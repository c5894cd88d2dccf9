package dev.flashover.lift

import java.lang.reflect.{InvocationTargetException, Modifier}
import java.util.{Collections, IdentityHashMap, Objects}

import scala.collection.mutable
import scala.util.Try

import org.apache.xbean.asm9.Type

/**
 * Reads the objects that a function has captured, or reaches through static fields. Compiled code
 * takes them for constants, so this keeps a check for each that could yet change.
 */
private[lift] final class Snapshot {
  private val standIns = new IdentityHashMap[AnyRef, AnyRef]
  private val closures = new IdentityHashMap[AnyRef, (Lambda, Seq[Value])]
  private val results = mutable.Map.empty[(Method, Seq[Value]), Either[Throwable, Value]]
  private val fields = mutable.Map.empty[(Const, Field), Value]
  private val watched = identitySet()

  /** Those that a static field leads to. The rest are the function's own copies. */
  private val global = identitySet()
  private val checks = mutable.ArrayBuffer.empty[() => Boolean]

  /** Whether all that was read is still so. */
  def stillHolds: () => Boolean = {
    val all = checks.toVector
    () => all.forall(_())
  }

  def constant(target: AnyRef): Const =
    Const(if (target == null) null else standIns.computeIfAbsent(target, Library.standInFor(_)))

  /** Whether no other function has it. */
  def isOwn(target: AnyRef): Boolean = !global.contains(target)

  def static(field: Field): Value = fields.getOrElseUpdate(
    (Const(null), field), {
      if (!Effects.staysPut(field)) Gap(s"it reads $field, which is mutable shared state")
      val owner = field.owner
      // One that has a value was initialized, and Spark would not run the rest on the driver.
      val isSet = Memory.get(null, field) match {
        case null => false
        case found => field.sort == 'L' || Value.unboxed(found).bits != 0
      }
      if (!isSet) {
        Effects
          .ofInitializer(owner)
          .foreach(why => Gap(s"the initializer of ${Classes.nameOf(owner)} $why"))
        try Class.forName(owner.getName, true, owner.getClassLoader)
        catch { case _: LinkageError => Gap(s"the initializer of ${Classes.nameOf(owner)} fails") }
      }
      read(null, field, isGlobal = true)
    }
  )

  def field(target: AnyRef, field: Field): Value = fields.getOrElseUpdate(
    (Const(target), field), {
      val isGlobal = global.contains(target)
      if (!field.owner.isInstance(target)) Gap(s"it uses $field, which is not supported")
      val mayChange =
        Modifier.isVolatile(field.access) || isGlobal && !Classes.isLibrary(field.owner)
      if (mayChange && !Effects.staysPut(field))
        Gap(s"it reads $field, which is mutable shared state")
      read(target, field, isGlobal)
    }
  )

  def item(array: Array[_], index: Int): Value = {
    watch(array)
    value(array(index), array.getClass.getComponentType.isPrimitive, global.contains(array))
  }

  def watch(array: Array[_]): Unit = if (global.contains(array) && watched.add(array)) {
    val before = array.clone()
    checks += { () =>
      if (array.getClass.getComponentType.isPrimitive) Objects.deepEquals(array, before)
      else array.indices.forall(at => isSame(array(at), before(at)))
    }
  }

  /** What a function object that the JVM made for a lambda calls, and what it has captured. */
  def closure(target: AnyRef): Option[(Lambda, Seq[Value])] =
    Option.when(Closures.isOne(target))(closures.computeIfAbsent(target, opened(_)))

  /** Calls a method here and now, once for these arguments. */
  def evaluate(method: Method, arguments: Seq[Value]): Either[Throwable, Value] =
    results.getOrElseUpdate(
      (method, arguments),
      Try(call(method, arguments)).toEither.left.map {
        case thrown: InvocationTargetException => thrown.getCause
        case other => other
      })

  private def call(method: Method, arguments: Seq[Value]): Value = {
    val (receiver, rest) = arguments.splitAt(arguments.size - method.parameters.size)
    val self = receiver.collectFirst { case Const(target) => target }.orNull
    val actual = rest.zip(method.parameters).collect {
      case (Known(_, bits), primitive) => Value.boxed(bits, primitive)
      case (Const(target), _) => target
    }
    val isPrimitive = !method.isConstructor && method.result.getSort < Type.ARRAY
    value(Memory.call(method, self, actual), isPrimitive, global.contains(self))
  }

  private def opened(target: AnyRef): (Lambda, Seq[Value]) = {
    val (lambda, captured) = Closures.open(target)
    lambda -> captured.zip(lambda.parameters).map { case (found, parameter) =>
      value(found, Value.sortOf(parameter) != 'L', global.contains(target))
    }
  }

  private def read(target: AnyRef, field: Field, isGlobal: Boolean): Value = {
    val found = Memory.get(target, field)
    // A final field changes if its class, or its `object`, is still being initialized.
    if (isGlobal && (target == null || isModule(target) || !Modifier.isFinal(field.access))) {
      checks += (() => isSame(Memory.get(target, field), found))
    }
    value(found, field.sort != 'L', isGlobal)
  }

  private def value(found: Any, isPrimitive: Boolean, isGlobal: Boolean): Value =
    if (isPrimitive) Value.unboxed(found)
    else {
      val target = found.asInstanceOf[AnyRef]
      val result = constant(target)
      if (target != null && (isGlobal || isModule(target)) && global.add(result.target)) {
        for (before <- Library.stateOf(target))
          checks += (() => Library.stateOf(target).contains(before))
      }
      result
    }

  private def isModule(target: AnyRef): Boolean = target.getClass.getName.endsWith("$")

  private def isSame(a: Any, b: Any): Boolean =
    (a.asInstanceOf[AnyRef] eq b.asInstanceOf[AnyRef]) ||
      a != null && Value.isPlain(a.getClass) && Objects.equals(a, b)

  private def identitySet() =
    Collections.newSetFromMap(new IdentityHashMap[AnyRef, java.lang.Boolean])
}
