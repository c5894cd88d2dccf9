package dev.flashover.scan.tables

import java.lang.reflect.InvocationTargetException

import scala.jdk.CollectionConverters._

/** An object of a library that the plugin is not built against. */
private final class Foreign(val value: AnyRef) {

  /**
   * Calls the first of the `|`-separated methods that it has, public or not, with these arguments.
   */
  def apply(names: String, arguments: Any*): Foreign = {
    val candidates = for {
      name <- names.split('|').iterator
      method <- value.getClass.getMethods.iterator ++ ancestry.flatMap(_.getDeclaredMethods)
      if method.getName == name && method.getParameterCount == arguments.size
    } yield method
    val method = candidates.nextOption().getOrElse {
      throw new NoSuchMethodException(s"${value.getClass.getName} has no $names")
    }
    method.setAccessible(true)
    try new Foreign(method.invoke(value, arguments.map(_.asInstanceOf[AnyRef]): _*))
    catch { case failure: InvocationTargetException => throw failure.getCause }
  }

  def as[T]: T = value.asInstanceOf[T]
  def items: Seq[Foreign] = as[java.lang.Iterable[AnyRef]].asScala.map(new Foreign(_)).toList

  override def toString: String = String.valueOf(value)

  private def ancestry: Iterator[Class[_]] =
    Iterator.iterate[Class[_]](value.getClass)(_.getSuperclass).takeWhile(_ != null)
}
