package dev.flashover.describe

import dev.flashover.bridge.Library

/** Says why Spark must do some work, in words for the user. */
final class Unsupported(val reason: String) extends RuntimeException(reason, null, false, false)

object Unsupported {
  def requireThat(holds: Boolean, reason: => String): Unit =
    if (!holds) throw new Unsupported(reason)

  /** Gives `description` back, if C can run an operator of it. */
  def requireSupported(description: String): String =
    Library.refusal(description).fold(description)(reason => throw new Unsupported(reason))
}
