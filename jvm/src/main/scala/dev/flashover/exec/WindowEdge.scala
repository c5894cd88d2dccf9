package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.flashover.LineShim
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types._

import dev.flashover.describe.Describe.list
import dev.flashover.describe.Unsupported

/** Where a frame starts or ends. */
private final class WindowEdge(
    frameType: FrameType,
    bound: Expression,
    order: Seq[SortOrder],
    conf: SQLConf
) {
  private val Integers = Set[DataType](ByteType, ShortType, IntegerType, LongType)

  /** The key's value at the edge, for a RANGE with an offset. */
  private val value: Option[Expression] =
    Option.when(frameType == RangeFrame && !bound.isInstanceOf[SpecialFrameBoundary]) {
      val offset = if (order.head.direction == Descending) UnaryMinus(bound) else bound
      moved(order.head.child, Literal(offset.eval(), offset.dataType))
    }

  /** Spark does not compute every row's bound. So ours wraps around, and this fails instead. */
  def check: Option[Expression] = value.collect {
    case Add(key, offset, _) if conf.ansiEnabled && Integers(key.dataType) =>
      Add(key, offset, EvalMode.ANSI)
  }

  def describe(inputOf: Expression => Int): String = (bound, value) match {
    case (_, Some(key)) => list("range", inputOf(key))
    case (UnboundedPreceding | UnboundedFollowing, _) => "unbounded"
    case (CurrentRow, _) => if (frameType == RowFrame) list("rows", 0) else "peers"
    // Further away, Spark's own row numbers overflow.
    case (IntegerLiteral(rows), _) if rows.toLong.abs <= (1 << 30) => list("rows", rows)
    case _ => unsupported
  }

  private def moved(key: Expression, offset: Expression): Expression = {
    val zone = Some(conf.sessionLocalTimeZone)
    (key.dataType, offset.dataType) match {
      case (DateType, IntegerType) => DateAdd(key, offset)
      case (DateType, _: YearMonthIntervalType) => DateAddYMInterval(key, offset)
      case (DateType, DayTimeIntervalType(DayTimeIntervalType.DAY, DayTimeIntervalType.DAY)) =>
        DateAdd(key, Literal(ExtractANSIIntervalDays(offset).eval(), IntegerType))
      case (TimestampType | TimestampNTZType, _: YearMonthIntervalType) =>
        TimestampAddYMInterval(key, offset, zone)
      case (TimestampType | TimestampNTZType, _: DayTimeIntervalType | CalendarIntervalType) =>
        LineShim.addInterval(key, offset, zone)
      // Spark lets the bound outgrow the key's type.
      case (decimal: DecimalType, same) if same == decimal =>
        if (decimal.precision == DecimalType.MAX_PRECISION) unsupported
        DecimalAddNoOverflowCheck(key, offset, DecimalType(decimal.precision + 1, decimal.scale))
      case (keyType, same) if same == keyType => Add(key, offset, EvalMode.LEGACY)
      case _ => unsupported
    }
  }

  private def unsupported: Nothing = throw new Unsupported(
    s"a frame of ${frameType.sql} ${bound.sql} is not supported for this ORDER BY"
  )
}
