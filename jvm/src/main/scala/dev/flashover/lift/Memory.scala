package dev.flashover.lift

import java.lang.reflect.{AccessibleObject, InvocationTargetException}

import scala.util.Try

/** Reaches members whatever their access, as the JDK's modules are closed to reflection. */
private[lift] object Memory {
  private val unsafeClass = Class.forName("sun.misc.Unsafe")
  private val unsafe = opened(unsafeClass.getDeclaredField("theUnsafe")).get(null)
  private val operations = unsafeClass.getMethods.map(method => method.getName -> method).toMap

  private val getters = ("object" :: Value.Boxes.values.map(_.getClassName).toList).map { name =>
    name -> unsafeClass.getMethod(s"get${name.capitalize}", classOf[Object], classOf[Long])
  }.toMap

  /** A null `target` is for a static field. Its class is not initialized. */
  def get(target: AnyRef, field: Field): Any =
    try {
      val declared = field.owner.getDeclaredField(field.name)
      def ask(operation: String) = operations(operation).invoke(unsafe, declared)
      val getter = getters(if (field.sort == 'L') "object" else field.valueType.getClassName)
      try
        if (target == null) getter.invoke(unsafe, ask("staticFieldBase"), ask("staticFieldOffset"))
        else getter.invoke(unsafe, target, ask("objectFieldOffset"))
      catch { case _: InvocationTargetException => opened(declared).get(target) } // A record's.
    } catch {
      case _: ReflectiveOperationException | _: LinkageError => Gap(s"$field cannot be read")
    }

  def get(target: AnyRef, name: String): Any =
    get(
      target,
      Classes.of(target.getClass).fields.findLast(_.name == name).getOrElse {
        Gap(s"${Classes.nameOf(target.getClass)} is not as this release of Flashover knows it")
      }
    )

  def callable(method: Method): java.lang.reflect.Method = {
    val types = method.parameters.map(Classes.load(_, method.owner))
    opened(method.owner.getDeclaredMethod(method.name, types: _*))
  }

  /** One that stays closed fails when it is used. */
  def opened[T <: AccessibleObject](member: T): T = {
    Try(member.setAccessible(true))
    member
  }
}
