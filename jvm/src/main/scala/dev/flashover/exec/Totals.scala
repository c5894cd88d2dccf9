package dev.flashover.exec

import scala.collection.mutable

import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.types._

import dev.flashover.describe.Describe

/**
 * Collects the totals that an `aggregate` operator is to keep. A method takes an expression over
 * the operator's input, and returns columns of its output. Equal totals are kept once.
 */
private final class Totals(keys: Seq[Expression]) {
  private val inputList = mutable.ArrayBuffer(keys: _*)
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

  def countRows: Expression = total(Describe.list("count"), LongType).head

  def count(value: Expression): Expression = total(of("count", value), LongType).head

  def sumOfDoubles(value: Expression): Expression = total(of("sum", value), DoubleType).head

  /** The sum, and whether it overflowed. */
  def sumOfIntegers(value: Expression): (Expression, Expression) =
    flagged(of("sum", value), LongType)

  def sumOfDecimals(value: Expression, result: DataType): (Expression, Expression) =
    flagged(of("sum", value, Some(Describe.dataType(result))), result)

  /** `name` is `min` or `max`. */
  def extreme(name: String, value: Expression): Expression =
    total(of(name, value), value.dataType).head

  /** The `first` or `last` value, and whether there was one. */
  def end(name: String, value: Expression, withNulls: Boolean): (Expression, Expression) =
    flagged(of(name, value, if (withNulls) Some("with-nulls") else None), value.dataType)

  private def of(name: String, value: Expression, option: Option[String] = None): String = {
    if (!inputList.contains(value)) inputList += value
    Describe.list(name, inputList.indexOf(value), option)
  }

  private def flagged(description: String, dataType: DataType): (Expression, Expression) = {
    val columns = total(description, dataType, BooleanType)
    (columns.head, columns.last)
  }

  private def total(description: String, types: DataType*): Seq[Expression] =
    columnsOf.getOrElseUpdate(
      description,
      types.toVector.map { dataType =>
        typeList += dataType
        Segment.column(typeList.size - 1, dataType)
      }
    )
}
