package org.apache.spark.sql.flashover

import org.apache.spark.TaskContext
import org.apache.spark.sql.types.{DataType, StringType, TimeType, UserDefinedType}

/** What is private to Spark, or differs between its lines. */
object Shim {
  def throwIfKilled(context: TaskContext): Unit = context.killTaskIfInterrupted()

  /** Whether strings of this type compare as their bytes do, and have no set length. */
  def isPlainString(text: StringType): Boolean = text == StringType

  def isTime(dataType: DataType): Boolean = dataType.isInstanceOf[TimeType]

  def nameOfUnknownType(dataType: DataType): String = dataType match {
    case defined: UserDefinedType[_] => s"${defined.userClass.getName} (user-defined)"
    case _ => dataType.catalogString
  }
}
