package dev.flashover.scan.parquet

import java.nio.{ByteBuffer, ByteOrder}
import java.time.LocalDate

import org.apache.spark.sql.catalyst.util.RebaseDateTime._
import org.apache.spark.sql.flashover.ScanShim

import dev.flashover.describe.Describe.{list, quote}

/**
 * The options that move a column from the Julian calendar, by Spark's own tables. A value from
 * before those start, or one on which Spark is set to fail, is left to Spark.
 */
private object Calendars {
  private val FirstDay = LocalDate.of(1, 1, 1).toEpochDay.toInt - 2

  private lazy val dayShifts: Seq[(Long, Long)] = {
    def shift(day: Int) = rebaseJulianToGregorianDays(day) - day
    (FirstDay to lastSwitchJulianDay)
      .filter(day => day == FirstDay || shift(day) != shift(day - 1))
      .map(day => (day.toLong, shift(day).toLong))
  }

  /** For a column in which a day is `unit` long. */
  def days(rebase: RebaseSpec, unit: Long): Seq[String] =
    options(rebase, lastSwitchJulianDay * unit) {
      Some(dayShifts.map { case (day, shift) => (day * unit, shift * unit) })
    }

  def micros(rebase: RebaseSpec): Seq[String] =
    options(rebase, lastSwitchJulianTs)(ScanShim.julianShifts.get(rebase.timeZone))

  /** The two calendars agree from `switch` on. */
  private def options(rebase: RebaseSpec, switch: => Long)(table: => Option[Seq[(Long, Long)]]) =
    rebase.mode.toString match {
      case "CORRECTED" => Nil
      case mode =>
        Option.when(mode == "LEGACY")(table).flatten.fold(Seq(list("least", switch))) { shifts =>
          val bytes =
            ByteBuffer.allocate(2 * java.lang.Long.BYTES * shifts.size).order(ByteOrder.nativeOrder)
          for ((from, shift) <- shifts) bytes.putLong(from).putLong(shift)
          Seq(list("least", shifts.head._1), list("shifts", quote(bytes.array)))
        }
    }
}
