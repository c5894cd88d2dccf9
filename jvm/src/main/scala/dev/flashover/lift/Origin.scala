package dev.flashover.lift

import scala.collection.mutable

import org.apache.xbean.asm9.Type

/** A field, or an array's items, in all the objects of one origin. */
private[lift] final class Cell {

  /** All that is ever put in it. */
  var shape: Option[Value] = None
  var mayBeUnassigned = false
  var isLoaded = false

  /** The walks in which it gained strings after it had been read. */
  var growths = Set.empty[Int]

  /** Why the constants' field cannot be read. */
  var problem: Option[String] = None
}

/**
 * A set of objects of one class, which have the same tag at run time.
 *
 * @param cls the class whose code they run, which may stand in for another
 */
private[lift] final class Origin(
    val tag: Int,
    val cls: Class[_],
    val kind: Origin.Kind,
    val fields: Seq[Field],
    val lambda: Option[Lambda]
) {
  val apparent: Class[_] = Library.realClass(cls)

  /** By field. An array's items are under `Origin.Items`. */
  val cells = mutable.LinkedHashMap.empty[Field, Cell]

  if (kind == Origin.Made) (if (cls.isArray) Seq(Origin.Items) else fields).foreach(cell)

  /** Of constants, those that have been met. */
  val members = mutable.ArrayBuffer.empty[AnyRef]

  /** Whether one may be made while an earlier one is in use. */
  var hasMany: Boolean = kind != Origin.Made || cls.isArray

  /** Whether it is a constant that a function may use afresh for each row, as Hive's do a Text. */
  var isReusable = false

  /** Whether it stands for one that keeps an earlier row's values, until they are overwritten. */
  var carriesOver = false

  def isInRegisters: Boolean = !hasMany
  def isShared: Boolean = kind == Origin.Pool || kind == Origin.Single

  def isA(other: Class[_]): Boolean =
    other.isAssignableFrom(cls) || other.isAssignableFrom(apparent) ||
      other == classOf[Object] || lambda.exists(_.interfaces.exists(other.isAssignableFrom))

  def cell(field: Field): Cell = cells.getOrElseUpdate(field, new Cell)
  def ref(reg: Int): Ref =
    Ref(Set(this), nullable = false, reg, Option.when(cls != classOf[String])(Set.empty))

  override def hashCode: Int = tag
}

private[lift] object Origin {
  sealed trait Kind

  /** Made at one place in the inlined code. */
  case object Made extends Kind

  /** All that hold no references: the strings, say, or the new arrays of ints. */
  case object Plain extends Kind

  /** The constants of a class, which are told apart at run time by their addresses. */
  case object Pool extends Kind

  /** One constant that shapes the code that uses it, such as a pattern or a function. */
  case object Single extends Kind

  val Items = new Field(classOf[Object], "items", Type.getType(classOf[Object]), 0, 0)
}
