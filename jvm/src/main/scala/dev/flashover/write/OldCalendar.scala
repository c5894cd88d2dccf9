package dev.flashover.write

import java.nio.{ByteBuffer, ByteOrder}

import org.apache.parquet.schema.LogicalTypeAnnotation._
import org.apache.parquet.schema.PrimitiveType
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT96
import org.apache.spark.sql.catalyst.util.DateTimeConstants.MICROS_PER_MILLIS
import org.apache.spark.sql.catalyst.util.DateTimeUtils
import org.apache.spark.sql.catalyst.util.RebaseDateTime._
import org.apache.spark.sql.execution.datasources.DataSourceUtils
import org.apache.spark.sql.internal.SQLConf

import dev.flashover.describe.Unsupported

/**
 * What Spark is set to do with a column's dates and timestamps, where they are so old that Spark 2
 * would read them in another calendar. Before 4.0 it fails on them by default.
 */
private final class OldCalendar(stored: PrimitiveType, conf: SQLConf) {
  private val isInt96 = stored.getPrimitiveTypeName == INT96

  private val setting =
    if (isInt96) SQLConf.PARQUET_INT96_REBASE_MODE_IN_WRITE
    else SQLConf.PARQUET_REBASE_MODE_IN_WRITE

  private val isOld: Option[ByteBuffer => Boolean] = Some(stored.getLogicalTypeAnnotation).collect {
    case _ if isInt96 =>
      value => DateTimeUtils.fromJulianDay(value.getInt(8), value.getLong) < lastSwitchGregorianTs
    case _: DateLogicalTypeAnnotation => _.getInt < lastSwitchGregorianDay
    case time: TimestampLogicalTypeAnnotation if time.isAdjustedToUTC =>
      _.getLong < lastSwitchGregorianTs /
        (if (time.getUnit == TimeUnit.MILLIS) MICROS_PER_MILLIS else 1)
  }

  private val mode = isOld.map(_ => conf.getConf(setting).toString)

  def requireSupported(): Unit = if (mode.contains("LEGACY")) {
    throw new Unsupported(
      s"Flashover does not write dates and timestamps when ${setting.key} is LEGACY")
  }

  /** Throws Spark's error for a page whose least value is this, as statistics hold it. */
  def check(least: Array[Byte]): Unit = {
    def value = ByteBuffer.wrap(least).order(ByteOrder.LITTLE_ENDIAN)
    if (mode.contains("EXCEPTION") && isOld.exists(_(value))) {
      throw DataSourceUtils.newRebaseExceptionInWrite(if (isInt96) "Parquet INT96" else "Parquet")
    }
  }
}
