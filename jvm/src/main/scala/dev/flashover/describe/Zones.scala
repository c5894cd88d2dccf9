package dev.flashover.describe

import java.time.{Instant, ZoneId}
import java.util.concurrent.ConcurrentHashMap

/** Describes time zones from the JDK's own rules, so that C needs no tables. */
private[describe] object Zones {

  /** Rules that recur are spelled out until here. C leaves later instants to Spark. */
  private val End = Instant.parse("2101-01-01T00:00:00Z")
  private val described = new ConcurrentHashMap[ZoneId, String]

  def describe(zone: ZoneId): String = described.computeIfAbsent(zone, _ => spellOut(zone))

  private def spellOut(zone: ZoneId): String = {
    val rules = zone.getRules
    val transitions = Iterator
      .iterate(rules.nextTransition(Instant.MIN))(last => rules.nextTransition(last.getInstant))
      .takeWhile(next => next != null && next.getInstant.isBefore(End))
      .map(next => Describe.list(next.toEpochSecond.toString, next.getOffsetAfter.getTotalSeconds))
    Describe.list("zone", rules.getOffset(Instant.MIN).getTotalSeconds, transitions.toList)
  }
}
