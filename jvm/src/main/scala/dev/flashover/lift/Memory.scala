package dev.flashover.lift

import java.lang.reflect.{AccessibleObject, InvocationTargetException, Modifier}

import scala.util.Try

/** Reaches members whatever their access, as the JDK's modules are closed to reflection. */
private[lift] object Memory {
  private val unsafeClass = Class.forName("sun.misc.Unsafe")
  private val unsafe = opened(unsafeClass.getDeclaredField("theUnsafe")).get(null)

  private val getters = ("object" :: Value.Boxes.values.map(_.getClassName).toList).map { name =>
    name -> unsafeClass.getMethod(s"get${name.capitalize}", classOf[Object], classOf[Long])
  }.toMap

  /** A null `target` is for a static field. Its class is not initialized. */
  def get(target: AnyRef, field: Field): Any =
    try {
      val declared = field.owner.getDeclaredField(field.name)
      def ask(operation: String) =
        unsafeClass.getMethod(operation, declared.getClass).invoke(unsafe, declared)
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

  def call(method: Method, self: AnyRef, arguments: Seq[AnyRef]): Any = {
    val types = method.parameters.map(Classes.load(_, method.owner))
    if (method.isConstructor) method.owner.getConstructor(types: _*).newInstance(arguments: _*)
    else {
      val found = method.owner.getDeclaredMethod(method.name, types: _*)
      val isPublic = Modifier.isPublic(found.getModifiers & method.owner.getModifiers)
      (if (isPublic) found else opened(found)).invoke(self, arguments: _*)
    }
  }

  /** One that stays closed fails when it is used. */
  def opened[T <: AccessibleObject](member: T): T = {
    Try(member.setAccessible(true))
    member
  }
}
