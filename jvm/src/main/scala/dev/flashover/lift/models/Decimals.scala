package dev.flashover.lift.models

import java.math.{BigDecimal, BigInteger, MathContext, RoundingMode}

/** java.math.BigDecimal. */
object Decimals {
  def create(value: Int): BigDecimal = valueOf(value.toLong)
  def create(value: Long): BigDecimal = valueOf(value)
  def create(text: String): BigDecimal = Routines.parseDecimal(text)
  def create(units: Array[Char]): BigDecimal = create(new String(units))
  def create(whole: BigInteger): BigDecimal = WholeNumbers.decimalOf(whole)
  def create(unscaled: BigInteger, scale: Int): BigDecimal =
    Routines.withScale(create(unscaled), scale.toLong)
  def create(whole: BigInteger, context: MathContext): BigDecimal = round(create(whole), context)
  def create(value: Int, context: MathContext): BigDecimal = round(create(value), context)
  def create(value: Long, context: MathContext): BigDecimal = round(create(value), context)
  def create(text: String, context: MathContext): BigDecimal = round(create(text), context)
  def valueOf(value: Long): BigDecimal = Routines.decimal(value, 0)
  def valueOf(value: Double): BigDecimal = create(java.lang.Double.toString(value))
  def valueOf(unscaled: Long, scale: Int): BigDecimal = Routines.decimal(unscaled, scale)

  def scale(self: BigDecimal): Int = Routines.length(self)
  def precision(self: BigDecimal): Int = Routines.precision(self)
  def signum(self: BigDecimal): Int = Routines.signum(self)
  def compareTo(self: BigDecimal, other: BigDecimal): Int = Routines.compareDecimals(self, other)

  def equals(self: BigDecimal, other: AnyRef): Boolean = other match {
    case number: BigDecimal => self.scale == number.scale && self.compareTo(number) == 0
    case _ => false
  }

  def hashCode(self: BigDecimal): Int = 31 * hashOfDigits(self) + self.scale

  private[models] def hashOfDigits(self: BigDecimal): Int = {
    if (self.precision > 18) Routines.defer()
    val digits = Math.abs(Routines.withScale(self, 0).longValue)
    self.signum * (31 * (digits >>> 32).toInt + digits.toInt)
  }

  def ulp(self: BigDecimal): BigDecimal = valueOf(1, self.scale)
  def unscaledValue(self: BigDecimal): WholeNumber = new WholeNumber(Routines.withScale(self, 0))
  def toBigIntegerExact(self: BigDecimal): WholeNumber = new WholeNumber(setScale(self, 0))
  def toBigInteger(self: BigDecimal): WholeNumber =
    new WholeNumber(setScale(self, 0, RoundingMode.DOWN))

  def add(self: BigDecimal, other: BigDecimal): BigDecimal = Routines.add(self, other, 1)
  def subtract(self: BigDecimal, other: BigDecimal): BigDecimal = Routines.add(self, other, -1)
  def multiply(self: BigDecimal, other: BigDecimal): BigDecimal =
    Routines.multiply(self, other, 0, 0)
  def divide(self: BigDecimal, other: BigDecimal): BigDecimal = Routines.divide(self, other, 0, 0)
  def negate(self: BigDecimal): BigDecimal = multiply(self, BigDecimal.valueOf(-1L))
  def abs(self: BigDecimal): BigDecimal = if (self.signum < 0) negate(self) else self

  def round(self: BigDecimal, context: MathContext): BigDecimal =
    multiply(self, BigDecimal.ONE, context)
  def plus(self: BigDecimal, context: MathContext): BigDecimal = round(self, context)
  def negate(self: BigDecimal, context: MathContext): BigDecimal = round(negate(self), context)
  def abs(self: BigDecimal, context: MathContext): BigDecimal = round(abs(self), context)
  def add(self: BigDecimal, other: BigDecimal, context: MathContext): BigDecimal =
    roundSum(add(self, other), self, other, context)
  def subtract(self: BigDecimal, other: BigDecimal, context: MathContext): BigDecimal =
    roundSum(subtract(self, other), self, other, context)

  def multiply(self: BigDecimal, other: BigDecimal, context: MathContext): BigDecimal =
    Routines.multiply(self, other, context.getPrecision, context.getRoundingMode.ordinal)

  def divide(self: BigDecimal, other: BigDecimal, context: MathContext): BigDecimal =
    Routines.divide(self, other, context.getPrecision, context.getRoundingMode.ordinal)

  def divide(self: BigDecimal, other: BigDecimal, mode: RoundingMode): BigDecimal =
    divide(self, other, self.scale, mode)
  def divide(self: BigDecimal, other: BigDecimal, mode: Int): BigDecimal =
    divide(self, other, self.scale, mode)
  def divide(self: BigDecimal, other: BigDecimal, scale: Int, mode: RoundingMode): BigDecimal =
    divide(self, other, scale, mode.ordinal)
  def divide(self: BigDecimal, other: BigDecimal, scale: Int, mode: Int): BigDecimal =
    Routines.divideToScale(self, other, scale, checked(mode))

  def divideToIntegralValue(self: BigDecimal, other: BigDecimal): BigDecimal = {
    val (whole, preferred) = (divide(self, other, 0, RoundingMode.DOWN), self.scale - other.scale)
    if (preferred >= 0 || whole.signum == 0) setScale(whole, preferred)
    else Routines.stripZeros(whole, preferred)
  }

  def remainder(self: BigDecimal, other: BigDecimal): BigDecimal =
    subtract(self, multiply(divideToIntegralValue(self, other), other))

  def divideToIntegralValue(
      self: BigDecimal,
      other: BigDecimal,
      context: MathContext): BigDecimal = {
    val whole = divideToIntegralValue(self, other)
    val isLong = context.getPrecision > 0 && whole.precision >= context.getPrecision
    if (isLong) Routines.defer() else whole
  }

  def remainder(self: BigDecimal, other: BigDecimal, context: MathContext): BigDecimal =
    subtract(self, multiply(divideToIntegralValue(self, other, context), other))

  def divideAndRemainder(self: BigDecimal, other: BigDecimal): Array[BigDecimal] =
    divideAndRemainder(self, other, MathContext.UNLIMITED)

  def divideAndRemainder(
      self: BigDecimal,
      other: BigDecimal,
      context: MathContext): Array[BigDecimal] = {
    val whole = divideToIntegralValue(self, other, context)
    Array(whole, subtract(self, multiply(whole, other)))
  }

  def pow(self: BigDecimal, exponent: Int): BigDecimal = {
    if (exponent < 0 || exponent > 999) Routines.defer()
    var power = BigDecimal.ONE
    var left = exponent
    while (left > 0) {
      power = multiply(power, self)
      left -= 1
    }
    power
  }

  def pow(self: BigDecimal, exponent: Int, context: MathContext): BigDecimal = {
    val exact = pow(self, exponent)
    val most = context.getPrecision
    if (most == 0 || most >= 3 && exact.precision <= most) exact else Routines.defer()
  }

  def setScale(self: BigDecimal, scale: Int): BigDecimal =
    setScale(self, scale, RoundingMode.UNNECESSARY)
  def setScale(self: BigDecimal, scale: Int, mode: RoundingMode): BigDecimal =
    setScale(self, scale, mode.ordinal)
  def setScale(self: BigDecimal, scale: Int, mode: Int): BigDecimal =
    Routines.setScale(self, scale, checked(mode))
  def scaleByPowerOfTen(self: BigDecimal, tens: Int): BigDecimal =
    Routines.withScale(self, self.scale.toLong - tens)
  def movePointLeft(self: BigDecimal, places: Int): BigDecimal = moved(self, places.toLong)
  def movePointRight(self: BigDecimal, places: Int): BigDecimal = moved(self, -places.toLong)

  def stripTrailingZeros(self: BigDecimal): BigDecimal =
    if (self.signum == 0) BigDecimal.ZERO else Routines.stripZeros(self, Int.MinValue)

  def intValue(self: BigDecimal): Int = Routines.lowBits(self).toInt
  def longValue(self: BigDecimal): Long = Routines.lowBits(self)
  def floatValue(self: BigDecimal): Float =
    if (self.precision > 6) Routines.defer() else Routines.decimalToReal(self, 32).toFloat
  def intValueExact(self: BigDecimal): Int = Math.toIntExact(longValueExact(self))

  def doubleValue(self: BigDecimal): Double = Routines.decimalToReal(self, 64)

  def longValueExact(self: BigDecimal): Long =
    if (self.compareTo(valueOf(longValue(self))) == 0) longValue(self)
    else throw new ArithmeticException

  def toPlainString(self: BigDecimal): String = {
    val (digits, scale) = (Routines.printDigits(self), self.scale)
    val unsigned =
      if (scale <= 0) digits.concat(Strings.repeat("0", if (self.signum == 0) 0 else -scale))
      else withPoint(Digits.padded(digits, scale + 1), scale)
    if (self.signum < 0) "-".concat(unsigned) else unsigned
  }

  def toString(self: BigDecimal): String = {
    val exponent = self.precision - 1 - self.scale
    if (self.scale >= 0 && exponent >= -6) toPlainString(self)
    else {
      val digits = Routines.printDigits(self)
      val mantissa = if (digits.length > 1) withPoint(digits, digits.length - 1) else digits
      s"${if (self.signum < 0) "-" else ""}${mantissa}E${if (exponent > 0) "+" else ""}$exponent"
    }
  }

  private def withPoint(digits: String, after: Int): String =
    digits
      .substring(0, digits.length - after)
      .concat(".")
      .concat(digits.substring(digits.length - after))

  private def checked(mode: Int): Int =
    if (mode < 0 || mode > 7) throw new IllegalArgumentException else mode

  private def moved(self: BigDecimal, places: Long): BigDecimal = {
    val result = Routines.withScale(self, self.scale + places)
    if (result.scale >= 0) result else if (places == 0) Routines.defer() else setScale(result, 0)
  }

  /** The JDK picks the scale of a long sum with zero by other rules. */
  private def roundSum(
      sum: BigDecimal,
      a: BigDecimal,
      b: BigDecimal,
      context: MathContext): BigDecimal =
    if (context.getPrecision == 0 || sum.precision <= context.getPrecision) sum
    else if (a.signum == 0 || b.signum == 0) Routines.defer()
    else round(sum, context)
}

/** `new BigDecimal(double)`, which has too many digits for anything but rounding. */
final class BinaryFraction(value: Double) extends Number {
  if (!java.lang.Double.isFinite(value)) throw new NumberFormatException

  override def doubleValue(): Double = value + 0.0
  override def floatValue(): Float = Routines.defer()
  override def intValue(): Int = longValue().toInt
  override def longValue(): Long = setScale(0, RoundingMode.DOWN).longValue

  def setScale(scale: Int, mode: RoundingMode): BigDecimal = setScale(scale, mode.ordinal)

  def setScale(scale: Int, mode: Int): BigDecimal = {
    val halvings = if (value == 0) 0 else 52 - Math.getExponent(value)
    if (halvings < 0 || halvings > 124) Routines.defer()
    val divisor = Decimals.multiply(
      Decimals.valueOf(1L << halvings / 2),
      Decimals.valueOf(1L << (halvings + 1) / 2))
    val power = java.lang.Double.longBitsToDouble(1023L + halvings << 52)
    Decimals.divide(Decimals.valueOf((value * power).toLong), divisor, scale, mode)
  }
}

/** The companions of Scala's BigDecimal and BigInt, which keep small ones in caches. */
object ScalaDecimals {
  def getCached(self: BigInt.type, value: Int): BigInt = Planned.smallIntegers(value + 1024)

  def apply(
      self: scala.math.BigDecimal.type,
      value: Int,
      context: MathContext): scala.math.BigDecimal =
    new scala.math.BigDecimal(Decimals.create(value, context), context)
}
