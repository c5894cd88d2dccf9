package dev.flashover.describe

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types._

/** The settings that functions of arrays, maps and structs read, and no parameter shows. */
private object NestedOptions {

  /** Throws [[Unsupported]] for a cast that depends on more than its description says. */
  def describe(expression: Expression): Option[String] = expression match {
    case _: CreateMap | _: MapConcat | _: MapFromArrays | _: MapFromEntries | _: TransformKeys =>
      val policy = SQLConf.get.getConf(SQLConf.MAP_KEY_DEDUP_POLICY).toString
      Some(Describe.list("lastKeyWins", policy == "LAST_WIN"))
    case _ =>
      objection(expression).foreach(reason => throw new Unsupported(reason))
      None
  }

  /** The type, and all that lie within it. */
  def within(dataType: DataType): Seq[DataType] = dataType +: (dataType match {
    case ArrayType(item, _) => within(item)
    case MapType(key, value, _) => within(key) ++ within(value)
    case StructType(fields) => fields.toSeq.flatMap(field => within(field.dataType))
    case _ => Nil
  })

  def isShown(expression: Expression): Boolean =
    expression.getClass.getSimpleName == "ToPrettyString"

  private def objection(expression: Expression): Option[String] = {
    val conf = SQLConf.get
    lazy val from = within(expression.children.head.dataType)
    val castsMembers = expression.isInstanceOf[Cast] && from.size > 1
    val prints = isShown(expression) ||
      expression.isInstanceOf[Cast] && expression.dataType.isInstanceOf[StringType]
    val undescribed = (castsMembers || prints) && from.exists {
      case _: UserDefinedType[_] => true
      case _: YearMonthIntervalType | _: DayTimeIntervalType => castsMembers || isShown(expression)
      case other => castsMembers && Shim.isTime(other)
    }
    if (undescribed) Some(s"a cast from ${from.head.simpleString} is not supported")
    else if (prints && castsMembers && conf.getConf(SQLConf.LEGACY_COMPLEX_TYPES_TO_STRING)) {
      Some(s"${SQLConf.LEGACY_COMPLEX_TYPES_TO_STRING.key} is not supported")
    } else if (isShown(expression) && from.contains(BinaryType) && conf.contains(BinaryStyle)) {
      Some(s"$BinaryStyle is not supported")
    } else None
  }

  private val BinaryStyle = "spark.sql.binaryOutputStyle"
}
