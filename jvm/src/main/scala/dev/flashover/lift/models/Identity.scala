package dev.flashover.lift.models

/** Strings and boxes have no identity in a kernel, so a row defers where theirs would show. */
object Identity {
  def isSame(a: AnyRef, b: AnyRef): Boolean = a match {
    case small: Integer if small >= -128 && small <= 127 => a.equals(b)
    case _: java.lang.Boolean => a.equals(b)
    case _: String | _: Character | _: Number => a.equals(b) && Routines.defer()
    case _ => a eq b
  }

  /** Scala's `==`, by which a NaN equals itself only in the same box. */
  def equals(a: AnyRef, b: AnyRef): Boolean = a match {
    case number: java.lang.Double if number.isNaN && a.equals(b) => Routines.defer()
    case number: java.lang.Float if number.isNaN && a.equals(b) => Routines.defer()
    case _ => (a eq b) || scala.runtime.BoxesRunTime.equals2(a, b)
  }
}
