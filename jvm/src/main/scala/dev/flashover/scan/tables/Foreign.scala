package dev.flashover.scan.tables

import java.lang.reflect.{InvocationTargetException, Method}

import scala.jdk.CollectionConverters._

import dev.flashover.describe.Unsupported

/** An object of a library that the plugin is not built against. */
private final class Foreign(val value: AnyRef) {
  def has(name: String): Boolean = methods.exists(_.getName == name)

  /**
   * Calls the first of the `|`-separated methods that it has, public or not, with these arguments.
   * Throws [[Unsupported]] if this release of the library has none.
   */
  def apply(names: String, arguments: Any*): Foreign = {
    val candidates = for {
      name <- names.split('|').iterator
      method <- methods if method.getName == name && method.getParameterCount == arguments.size
    } yield method
    val method = candidates.nextOption().getOrElse {
      throw new Unsupported(s"Flashover does not know this release of ${value.getClass.getName}")
    }
    method.setAccessible(true)
    try new Foreign(method.invoke(value, arguments.map(_.asInstanceOf[AnyRef]): _*))
    catch { case failure: InvocationTargetException => throw failure.getCause }
  }

  def as[T]: T = value.asInstanceOf[T]
  def items: Seq[Foreign] = as[java.lang.Iterable[AnyRef]].asScala.map(new Foreign(_)).toList

  override def toString: String = String.valueOf(value)

  private def methods: Iterator[Method] =
    value.getClass.getMethods.iterator ++ ancestry.flatMap(_.getDeclaredMethods)

  private def ancestry: Iterator[Class[_]] =
    Iterator.iterate[Class[_]](value.getClass)(_.getSuperclass).takeWhile(_ != null)
}
