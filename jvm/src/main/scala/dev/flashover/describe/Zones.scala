package dev.flashover.describe

import java.time.{Instant, ZoneId}
import java.time.zone.ZoneRules
import java.util.concurrent.ConcurrentHashMap

/** Describes time zones from the JDK's own rules, so that C needs no tables. */
private[flashover] object Zones {

  /** Rules that recur are spelled out until here. C leaves later instants to Spark. */
  private val End = Instant.parse("2101-01-01T00:00:00Z")
  private val described = new ConcurrentHashMap[ZoneId, String]

  def describe(zone: ZoneId): String = described.computeIfAbsent(zone, _ => spellOut(zone))

  /** The second of each change, and the offset from then on. */
  def changes(rules: ZoneRules): Seq[(Long, Int)] = Iterator
    .iterate(rules.nextTransition(Instant.MIN))(last => rules.nextTransition(last.getInstant))
    .takeWhile(next => next != null && next.getInstant.isBefore(End))
    .map(next => (next.toEpochSecond, next.getOffsetAfter.getTotalSeconds))
    .toList

  private def spellOut(zone: ZoneId): String = {
    val later = changes(zone.getRules).map { case (at, offset) =>
      Describe.list(at.toString, offset)
    }
    Describe.list("zone", zone.getRules.getOffset(Instant.MIN).getTotalSeconds, later)
  }
}
