package dev.flashover.lift

import scala.util.control.ControlThrowable

/** Something that compiled code cannot do. [[Machine]] decides whether the function is lost. */
private[lift] final class Gap(val reason: String) extends ControlThrowable

private[lift] object Gap {
  def apply(reason: String): Nothing = throw new Gap(reason)
}
