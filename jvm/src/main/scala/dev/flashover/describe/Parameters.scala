package dev.flashover.describe

/** A case class's parameters by name, which reads those that only some releases of Spark have. */
final class Parameters(owner: Product) {
  lazy val all: Seq[(String, Any)] = owner.productElementNames.zip(owner.productIterator).toList

  def get[T](name: String): Option[T] =
    all.collectFirst { case (`name`, value) => value.asInstanceOf[T] }

  def apply[T](name: String): T =
    get[T](name).getOrElse(
      throw new Unsupported(s"this Spark's ${owner.productPrefix} has no $name"))

  /** For one that is an `Option` in some releases, and plain or missing in others. */
  def optional[T](name: String): Option[T] = get[Any](name).flatMap {
    case wrapped: Option[_] => wrapped.asInstanceOf[Option[T]]
    case value => Some(value.asInstanceOf[T])
  }
}

/** Matches a case class of Spark's by its name, so that a line need not have it. */
object SparkClass {
  def unapply(value: Any): Option[(String, Parameters)] = Some(value).collect {
    case sparks: Product if sparks.getClass.getName.startsWith("org.apache.spark.") =>
      (sparks.productPrefix, new Parameters(sparks))
  }
}
