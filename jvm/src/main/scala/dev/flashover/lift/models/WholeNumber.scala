package dev.flashover.lift.models

import java.math.{BigDecimal, BigInteger, RoundingMode}

/**
 * java.math.BigInteger, as a BigDecimal of scale 0. One that was made from bytes has only their
 * `hex` digits, so that a digest can be printed though it is too long to count with.
 */
final class WholeNumber private[models] (known: BigDecimal, hex: String)
    extends Number
    with Comparable[BigInteger] {
  import WholeNumbers.decimalOf

  def this(known: BigDecimal) = this(known, null)

  private[models] def value: BigDecimal = if (hex eq null) known else WholeNumbers.parsed(hex, 16)

  override def intValue(): Int = value.intValue
  override def longValue(): Long = value.longValue
  override def floatValue(): Float = value.floatValue
  override def doubleValue(): Double = value.doubleValue
  def intValueExact(): Int = value.intValueExact
  def longValueExact(): Long = value.longValueExact
  def signum(): Int = if (hex eq null) known.signum else if (hex.equals("0")) 0 else 1

  def add(other: BigInteger): WholeNumber = new WholeNumber(value.add(decimalOf(other)))
  def subtract(other: BigInteger): WholeNumber = new WholeNumber(value.subtract(decimalOf(other)))
  def multiply(other: BigInteger): WholeNumber = new WholeNumber(value.multiply(decimalOf(other)))
  def divide(other: BigInteger): WholeNumber = quotient(decimalOf(other), RoundingMode.DOWN)
  def remainder(other: BigInteger): WholeNumber = rest(decimalOf(other), RoundingMode.DOWN)
  def negate(): WholeNumber = new WholeNumber(value.negate)
  def abs(): WholeNumber = new WholeNumber(value.abs)
  def pow(exponent: Int): WholeNumber = new WholeNumber(value.pow(exponent))
  def min(other: BigInteger): AnyRef = if (compareTo(other) < 0) this else other
  def max(other: BigInteger): AnyRef = if (compareTo(other) > 0) this else other
  def shiftLeft(bits: Int): WholeNumber = new WholeNumber(value.multiply(twoTo(bits)))
  def shiftRight(bits: Int): WholeNumber = quotient(twoTo(bits), RoundingMode.FLOOR)
  def testBit(bit: Int): Boolean = (shiftRight(bit).intValue() & 1) != 0

  def mod(other: BigInteger): WholeNumber =
    if (other.signum <= 0) throw new ArithmeticException
    else rest(decimalOf(other), RoundingMode.FLOOR)

  def gcd(other: BigInteger): WholeNumber = {
    var a = value.abs
    var b = decimalOf(other).abs
    while (b.signum != 0) {
      val smaller = a.remainder(b)
      a = b
      b = smaller
    }
    new WholeNumber(a)
  }

  def bitLength(): Int = {
    var left = if (signum() < 0) value.negate.subtract(BigDecimal.ONE) else value
    var bits = 64
    while (left.precision > 18) {
      left = left.divide(BigDecimal.valueOf(1L << 32), 0, RoundingMode.DOWN)
      bits += 32
    }
    bits - java.lang.Long.numberOfLeadingZeros(left.longValue)
  }

  override def compareTo(other: BigInteger): Int = value.compareTo(decimalOf(other))
  override def hashCode: Int = Decimals.hashOfDigits(value)
  override def toString: String = value.toPlainString

  override def equals(other: Any): Boolean = other match {
    case number: WholeNumber => value.compareTo(number.value) == 0
    case _ => false
  }

  def toString(radix: Int): String =
    if (radix == 16 && (hex ne null)) hex
    else if (radix == 10) toString
    else if (value.precision <= 18) java.lang.Long.toString(longValue(), radix)
    else Routines.defer()

  private def twoTo(bits: Int): BigDecimal = BigDecimal.valueOf(2L).pow(bits)
  private def quotient(divisor: BigDecimal, mode: RoundingMode): WholeNumber =
    new WholeNumber(value.divide(divisor, 0, mode))
  private def rest(divisor: BigDecimal, mode: RoundingMode): WholeNumber =
    new WholeNumber(value.subtract(quotient(divisor, mode).value.multiply(divisor)))
}

object WholeNumbers {
  def valueOf(value: Long): WholeNumber = new WholeNumber(BigDecimal.valueOf(value))
  def create(text: String): WholeNumber = create(text, 10)

  def create(text: String, radix: Int): WholeNumber = {
    val isNegative = text.startsWith("-")
    val magnitude = parsed(text.substring(if (isNegative || text.startsWith("+")) 1 else 0), radix)
    new WholeNumber(if (isNegative) magnitude.negate else magnitude)
  }

  def create(signum: Int, bytes: Array[Byte]): WholeNumber = {
    if (signum != 1) Routines.defer()
    var hex = ""
    for (at <- 0 until 2 * bytes.length) {
      val digit = bytes(at / 2) >> 4 * (1 - at % 2) & 15
      if (digit > 0 || !hex.isEmpty) hex = Routines.appendUnit(hex, Character.forDigit(digit, 16))
    }
    new WholeNumber(null, if (hex.isEmpty) "0" else hex)
  }

  private[models] def decimalOf(number: AnyRef): BigDecimal = number match {
    case whole: WholeNumber => whole.value
    case _ => if (number eq null) throw new NullPointerException else Routines.defer()
  }

  private[models] def parsed(digits: String, radix: Int): BigDecimal = {
    if (digits.isEmpty) throw new NumberFormatException
    var value = BigDecimal.ZERO
    for (at <- 0 until digits.length) {
      val digit = Character.digit(digits.charAt(at), radix)
      if (digit < 0) throw new NumberFormatException
      value = value.multiply(BigDecimal.valueOf(radix.toLong)).add(BigDecimal.valueOf(digit.toLong))
    }
    value
  }
}
