package dev.flashover.lift.models

import java.time._
import java.time.format.TextStyle
import java.time.temporal.ChronoField
import java.time.zone.ZoneRules
import java.util.{Collections, Locale}
import java.util.concurrent.ConcurrentHashMap

import dev.flashover.describe.Zones

/** java.time.zone.ZoneRules. A local time that is skipped or repeated defers. */
final class ZoneTable(changes: Array[Long]) {
  def isFixedOffset: Boolean = changes.length == 2
  def offsetAt(instant: Long): Int = Routines.offsetAt(changes, instant).toInt
  def offsetOfLocal(local: Long): Int = Routines.offsetOfLocal(changes, local).toInt

  def getOffset(instant: Instant): ZoneOffset = getOffset(instant.getEpochSecond)
  def getOffset(instant: Long): ZoneOffset = ZoneOffset.ofTotalSeconds(offsetAt(instant))
  def getOffset(local: LocalDateTime): ZoneOffset =
    ZoneOffset.ofTotalSeconds(offsetOfLocal(local.toEpochSecond(ZoneOffset.UTC)))
  def getValidOffsets(local: LocalDateTime): java.util.List[ZoneOffset] =
    Collections.singletonList(getOffset(local))
  def isValidOffset(local: LocalDateTime, offset: ZoneOffset): Boolean =
    getOffset(local).equals(offset)

  def getTransition(local: LocalDateTime): AnyRef = {
    getOffset(local)
    null
  }
}

private[lift] object ZoneTable {
  private val made = new ConcurrentHashMap[ZoneRules, ZoneTable]

  def of(rules: ZoneRules): ZoneTable = made.computeIfAbsent(
    rules,
    _ => {
      val changes =
        (Long.MinValue, rules.getOffset(Instant.MIN).getTotalSeconds) +: Zones.changes(rules)
      new ZoneTable(changes.flatMap { case (at, offset) => Seq(at, offset.toLong) }.toArray)
    }
  )
}

/** java.time.ZoneId, for a name that is not a constant. */
object ZoneIds {
  def of(name: String): ZoneId = {
    val zone = Planned.zones.get(name.toString)
    if (zone eq null) Routines.defer() else zone
  }
}

/** java.time.ZoneOffset, which keeps its objects in a cache. */
object ZoneOffsets {
  def ofTotalSeconds(seconds: Int): ZoneOffset =
    if (seconds % 900 != 0 || seconds < -64800 || seconds > 64800) Routines.defer()
    else Planned.offsets(seconds / 900 + 72)

  def getRules(self: ZoneOffset): ZoneTable = new ZoneTable(
    Array(Long.MinValue, self.getTotalSeconds.toLong))
}

/** The names of days and months. */
object DisplayNames {
  def getDisplayName(self: DayOfWeek, style: TextStyle, locale: Locale): String =
    Planned.names(ChronoField.DAY_OF_WEEK, style, locale)(self.ordinal)

  def getDisplayName(self: Month, style: TextStyle, locale: Locale): String =
    Planned.names(ChronoField.MONTH_OF_YEAR, style, locale)(self.ordinal)
}
