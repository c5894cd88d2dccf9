package dev.flashover.lift

import org.apache.xbean.asm9.Type

/**
 * What is known of a value, and the register that holds it. A register is assigned once, but for
 * those that join paths. With a register of 0 it is only a *shape*: what some value may be.
 */
private[lift] sealed trait Value {

  /** I, J, F, D or L, as on the JVM's stack. */
  def sort: Char
  def reg: Int = 0

  /** Whether the shape says all, so that no register is needed. */
  def isCertain: Boolean = true
  def in(reg: Int): Value = this
}

/** A primitive constant; for a float or a double, its bits. */
private[lift] final case class Known(sort: Char, bits: Long) extends Value

private[lift] final case class Num(sort: Char, override val reg: Int) extends Value {
  override def isCertain: Boolean = false
  override def in(reg: Int): Value = copy(reg = reg)
}

/** An object that exists before any row does, or null. */
private[lift] final case class Const(target: AnyRef) extends Value {
  override def sort: Char = 'L'
  override def hashCode: Int = System.identityHashCode(target)

  override def equals(other: Any): Boolean = other match {
    case Const(theirs) => theirs eq target
    case _ => false
  }
}

/** @param texts all the strings that it may be, where those are a few constants */
private[lift] final case class Ref(
    origins: Set[Origin],
    nullable: Boolean,
    override val reg: Int,
    texts: Option[Set[String]])
    extends Value {
  override def sort: Char = 'L'
  override def isCertain: Boolean = !nullable && origins.size == 1 && origins.head.isInRegisters
  override def in(reg: Int): Value = copy(reg = reg)
}

/** The result of `new`, until its constructor is called. */
private[lift] final case class Unbuilt(at: Int) extends Value {
  override def sort: Char = 'L'
}

private[lift] object Value {
  val Null: Value = Const(null)

  def int(value: Int): Value = Known('I', value.toLong)
  def truth(value: Boolean): Value = int(if (value) 1 else 0)
  def zero(sort: Char): Value = if (sort == 'L') Null else Known(sort, 0)

  def sortOf(described: Type): Char = described.getSort match {
    case Type.ARRAY | Type.OBJECT => 'L'
    case Type.VOID | Type.LONG | Type.FLOAT | Type.DOUBLE => described.getDescriptor.head
    case _ => 'I'
  }

  /** The primitive in a box. */
  def unboxed(box: Any): Known = box match {
    case truth: Boolean => Known('I', if (truth) 1 else 0)
    case unit: Char => Known('I', unit.toLong)
    case number: Long => Known('J', number)
    case number: Float => Known('F', java.lang.Float.floatToRawIntBits(number).toLong)
    case number: Double => Known('D', java.lang.Double.doubleToRawLongBits(number))
    case number => Known('I', number.asInstanceOf[Number].longValue)
  }

  def boxed(bits: Long, primitive: Type): AnyRef = primitive.getSort match {
    case Type.BOOLEAN => Boolean.box(bits != 0)
    case Type.BYTE => Byte.box(bits.toByte)
    case Type.CHAR => Char.box(bits.toChar)
    case Type.SHORT => Short.box(bits.toShort)
    case Type.INT => Int.box(bits.toInt)
    case Type.LONG => Long.box(bits)
    case Type.FLOAT => Float.box(java.lang.Float.intBitsToFloat(bits.toInt))
    case _ => Double.box(java.lang.Double.longBitsToDouble(bits))
  }

  val Boxes: Map[Class[_], Type] = Map(
    classOf[java.lang.Boolean] -> Type.BOOLEAN_TYPE,
    classOf[java.lang.Byte] -> Type.BYTE_TYPE,
    classOf[Character] -> Type.CHAR_TYPE,
    classOf[java.lang.Short] -> Type.SHORT_TYPE,
    classOf[Integer] -> Type.INT_TYPE,
    classOf[java.lang.Long] -> Type.LONG_TYPE,
    classOf[java.lang.Float] -> Type.FLOAT_TYPE,
    classOf[java.lang.Double] -> Type.DOUBLE_TYPE
  )

  def boxOf(primitive: Type): Class[_] = boxed(0, primitive).getClass

  /** A reference to one of these holds its whole value, and so it has no identity. */
  def isPlain(cls: Class[_]): Boolean =
    Boxes.contains(cls) || cls == classOf[String] || cls == classOf[java.math.BigDecimal]
}
