package dev.flashover.exec.aggregate

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.types._

import dev.flashover.exec.Totals
import dev.flashover.exec.aggregate.Family._

/** The functions that give a value of one of the rows. */
private[exec] final class Choices(totals: Totals) extends Family {
  override def buffer: Cases[Seq[Expression]] = {
    case (Min(child), source) => Seq(totals.extreme("min", source.value(child)))
    case (Max(child), source) => Seq(totals.extreme("max", source.value(child)))
    case (function: MaxMinBy, source) => extremeBy(function, source)
    case (function @ First(child, ignoreNulls), source) =>
      if (source.isInstanceOf[Inputs]) requireSafe(function, child)
      end("first", child, ignoreNulls, source)
    case (Last(child, ignoreNulls), source) => end("last", child, ignoreNulls, source)
    case (pivot: PivotFirst, source) => cells(pivot, source).map(present("last", _).head)
  }

  override def result: Cases[Expression] = { case call @ (_: PivotFirst, _) =>
    CreateArray(buffer(call))
  }

  private def extremeBy(function: MaxMinBy, source: Source): Seq[Expression] = {
    val orderAndValue = source match {
      case rows: Inputs =>
        requireSafe(function, function.valueExpr)
        Seq(rows.only(function.orderingExpr), function.valueExpr)
      case Parts(parts) => parts.reverse
    }
    val name = if (function.isInstanceOf[MaxBy]) "max" else "min"
    totals.columns(name, orderAndValue)(orderAndValue.map(_.dataType)).reverse
  }

  /** The `first` or `last` value that is not null, and whether there was one. */
  private def present(name: String, value: Expression) =
    totals.columns(name, Seq(value))(Seq(value.dataType, BooleanType))

  private def end(name: String, child: Expression, ignoreNulls: Boolean, source: Source) = {
    val value = source.value(child)
    def where(counts: Expression) = totals
      .columns(name, Seq(when(counts, True), value))(Seq(BooleanType, value.dataType, BooleanType))
      .tail
    source match {
      case _ if ignoreNulls => present(name, value)
      case Inputs(None) =>
        totals.columns(name, Seq(value), "with-nulls")(Seq(value.dataType, BooleanType))
      case Inputs(Some(filter)) => where(filter)
      case Parts(parts) => where(parts.last)
    }
  }

  private def cells(pivot: PivotFirst, source: Source): Seq[Expression] = source match {
    case Parts(parts) => parts
    case rows: Inputs =>
      val key = pivot.pivotColumn
      if (!Bags.equalsAsInSql(key.dataType) || pivot.indexSize != pivot.pivotColumnValues.size) {
        refuse(s"this pivot on ${key.dataType.simpleString} values is not supported")
      }
      pivot.pivotColumnValues.map { wanted =>
        rows.only(when(EqualNullSafe(key, Literal(wanted, key.dataType)), pivot.valueColumn))
      }
  }
}
