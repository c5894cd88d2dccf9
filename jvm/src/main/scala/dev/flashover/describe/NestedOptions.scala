package dev.flashover.describe

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types._

/** The settings that functions of arrays, maps and structs read, and no parameter shows. */
private object NestedOptions {

  private val BinaryStyle = "spark.sql.binaryOutputStyle"
  private val OldBrackets = SQLConf.LEGACY_COMPLEX_TYPES_TO_STRING

  /** Throws [[Unsupported]] for a cast that depends on more than its description says. */
  def describe(expression: Expression): Option[String] = expression match {
    case _: CreateMap | _: MapConcat | _: MapFromArrays | _: MapFromEntries | _: TransformKeys =>
      val policy = SQLConf.get.getConf(SQLConf.MAP_KEY_DEDUP_POLICY).toString
      Some(Describe.list("lastKeyWins", policy == "LAST_WIN"))
    case cast: Cast if within(cast.child.dataType).size > 1 || isUserDefined(cast.child.dataType) =>
      requireDescribed(within(cast.child.dataType) ++ within(cast.dataType))
      if (cast.dataType.isInstanceOf[StringType] && SQLConf.get.getConf(OldBrackets)) {
        throw new Unsupported(s"${OldBrackets.key} is not supported")
      }
      None
    case _ if isShown(expression) =>
      val types = within(expression.children.head.dataType)
      requireDescribed(types)
      if (types.contains(BinaryType) && SQLConf.get.contains(BinaryStyle)) {
        throw new Unsupported(s"$BinaryStyle is not supported")
      }
      None
    case _ => None
  }

  /** The type, and all that lie within it. */
  def within(dataType: DataType): Seq[DataType] = dataType +: members(dataType).flatMap(within)

  def members(dataType: DataType): Seq[DataType] = dataType match {
    case ArrayType(item, _) => Seq(item)
    case MapType(key, value, _) => Seq(key, value)
    case StructType(fields) => fields.toSeq.map(_.dataType)
    case _ => Nil
  }

  def isShown(expression: Expression): Boolean =
    expression.getClass.getSimpleName == "ToPrettyString"

  private def isUserDefined(dataType: DataType) = dataType.isInstanceOf[UserDefinedType[_]]

  /** A type's description lacks an interval's fields, a time's precision and a user's class. */
  private def requireDescribed(types: Seq[DataType]): Unit = types.foreach { part =>
    val isInterval =
      part.isInstanceOf[YearMonthIntervalType] || part.isInstanceOf[DayTimeIntervalType]
    if (isInterval || isUserDefined(part) || Shim.isTime(part)) {
      throw new Unsupported(s"this cast of ${part.simpleString} is not supported")
    }
  }
}
