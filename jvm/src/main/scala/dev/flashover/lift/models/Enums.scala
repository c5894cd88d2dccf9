package dev.flashover.lift.models

/** Where EnumSet and EnumMap find an enum's constants. */
object EnumTables {
  def getUniverse(enumClass: Class[_]): Array[AnyRef] = Planned.constantsOf(enumClass)
  def getKeyUniverse(enumClass: Class[_]): Array[AnyRef] = getUniverse(enumClass)
}

/** java.lang.Enum. */
object Enums {
  def hashCode(self: Enum[_]): Int = Planned.hashCodesOf(self.getDeclaringClass)(self.ordinal)

  def valueOf(enumClass: Class[_], name: String): AnyRef = {
    val all = Planned.constantsOf(enumClass)
    var at = 0
    while (at < all.length && !name.equals(all(at).asInstanceOf[Enum[_]].name)) at += 1
    if (at < all.length) all(at) else throw new IllegalArgumentException
  }
}
