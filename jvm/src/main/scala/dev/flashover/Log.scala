package dev.flashover

import java.util.concurrent.ConcurrentHashMap

import org.slf4j.LoggerFactory

/** The plugin's one logger. */
object Log {
  private val logger = LoggerFactory.getLogger("dev.flashover.Flashover")
  private val said = ConcurrentHashMap.newKeySet[String]()
  private val MaxRemembered = 1000

  def info(message: String): Unit = logger.info(message)

  def warn(message: String): Unit = logger.warn(message)

  def warnOnce(message: String): Unit = if (isNew(message)) warn(message)

  /** Lists those of `items` that no earlier call has listed. */
  def listOnce(heading: String, items: Seq[String]): Unit = {
    val fresh = items.filter(isNew)
    if (fresh.nonEmpty) warn(s"$heading: ${fresh.sorted.mkString(", ")}")
  }

  private def isNew(text: String): Boolean = {
    if (said.size > MaxRemembered) said.clear()
    said.add(text)
  }
}
