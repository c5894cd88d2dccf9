package dev.flashover.exec

import scala.collection.mutable

import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.types._

import dev.flashover.describe.Describe

/**
 * Collects the totals that an `aggregate` operator is to keep. They take expressions over the
 * operator's input, and give columns of its output. Equal totals are kept once.
 */
private final class Totals(keys: Seq[Expression]) {
  private val inputList = mutable.ArrayBuffer(keys: _*)
  private val positions = mutable.Map(keys.zipWithIndex: _*)
  private val typeList = mutable.ArrayBuffer(keys.map(_.dataType): _*)
  private val columnsOf = mutable.LinkedHashMap.empty[String, Seq[Expression]]

  def hasKeys: Boolean = keys.nonEmpty
  def inputs: Seq[Expression] = inputList.toVector
  def outputTypes: Seq[DataType] = typeList.toVector

  def description(partial: Boolean): String = Describe.list(
    "aggregate",
    Describe.types(inputs.map(_.dataType)),
    Describe.list("keys", keys.indices),
    Describe.list("totals", columnsOf.keys),
    if (partial) Some("partial") else None
  )

  /** A total of docs/aggregates.md, whose columns have `types`. */
  def columns(name: String, values: Seq[Expression], options: Any*)(
      types: Seq[DataType]
  ): Seq[Expression] =
    columnsOf.getOrElseUpdate(
      Describe.list(name, values.toVector.map(position), options),
      types.toVector.map { dataType =>
        typeList += dataType
        Segment.column(typeList.size - 1, dataType)
      }
    )

  def column(name: String, values: Seq[Expression], options: Any*)(dataType: DataType): Expression =
    columns(name, values, options: _*)(Seq(dataType)).head

  def countRows: Expression = column("count", Nil)(LongType)

  def count(value: Expression): Expression = column("count", Seq(value))(LongType)

  /** `name` is `min` or `max`. */
  def extreme(name: String, value: Expression): Expression =
    column(name, Seq(value))(value.dataType)

  private def position(value: Expression): Int =
    positions.getOrElseUpdate(value, (inputList += value).size - 1)
}
