package dev.flashover.exec.join

/** Which of one side's rows are in a join's result; see `src/exec/join/side.h`. */
sealed abstract class JoinRole(val name: String, val pairsUp: Boolean)
    extends Product
    with Serializable

object JoinRole {
  case object Inner extends JoinRole("inner", pairsUp = true)
  case object Outer extends JoinRole("outer", pairsUp = true)
  case object Semi extends JoinRole("semi", pairsUp = false)
  case object Anti extends JoinRole("anti", pairsUp = false)
  case object Exists extends JoinRole("exists", pairsUp = false)
  case object Unseen extends JoinRole("unseen", pairsUp = false)
}

/**
 * All about a join but its expressions.
 *
 * @param reversed
 *   a row meets its matches last first, as in Spark's hash tables
 * @param nullAware
 *   the join is a NOT IN
 * @param postpones
 *   Spark computes the probe side's columns only for the rows that the join keeps
 * @param mayReorder
 *   nothing depends on the order of the result, so the join may spill
 */
final case class JoinShape(
    layout: JoinLayout,
    left: JoinRole,
    right: JoinRole,
    buildsLeft: Boolean,
    reversed: Boolean = false,
    nullAware: Boolean = false,
    postpones: Boolean = false,
    mayReorder: Boolean = false
) {

  /** The probe side's, and then the build side's. */
  def probeFirst[T](ofLeft: T, ofRight: T): (T, T) =
    if (buildsLeft) (ofRight, ofLeft) else (ofLeft, ofRight)

  val (probe, build) = probeFirst(left, right)

  override def toString: String = {
    val kind = if (nullAware) "null-aware anti" else left.name
    s"left $kind, right ${right.name}, builds ${if (buildsLeft) "left" else "right"}"
  }
}
