package dev.flashover.lift.models

import java.util.Locale

/** The bodies of what `Bootstraps` writes. A record is given as its fields. */
object Generated {
  def areEqual(own: Array[AnyRef], theirs: Array[AnyRef]): Boolean =
    java.util.Arrays.equals(own, theirs)

  def hashOf(fields: Array[AnyRef]): Int =
    fields.foldLeft(0)((hash, field) => 31 * hash + java.util.Objects.hashCode(field))

  def printed(format: String, fields: Array[AnyRef]): String =
    Strings.format(Locale.US, format, fields)

  def caseOf(subject: AnyRef, first: Int, labels: Array[AnyRef]): Int = {
    def fits(label: AnyRef) = label match {
      case cls: Class[_] => cls.isInstance(subject)
      case text => text.equals(subject)
    }
    var at = if (subject eq null) -1 else first
    while (at >= 0 && at < labels.length && !fits(labels(at))) at += 1
    at
  }
}
