package dev.flashover.rewrite

import java.util.concurrent.ConcurrentHashMap

import scala.jdk.CollectionConverters._

/** The rewrite that is on trial in this JVM. It takes the place of all that were accepted. */
private[rewrite] object Candidate {
  @volatile private var onTrial: Option[Rewrite] = None
  private val faults = ConcurrentHashMap.newKeySet[String]()

  def current: Option[Rewrite] = onTrial

  def begin(rewrite: Rewrite): Unit = onTrial = Some(rewrite)

  def note(fault: String): Unit = if (onTrial.nonEmpty) faults.add(fault)

  /** Gives the faults that were noted. */
  def end(): Seq[String] = {
    onTrial = None
    try faults.asScala.toList.sorted
    finally faults.clear()
  }
}
