package dev.flashover.lift.models

/** java.lang.Integer. */
object Integers {
  def toString(value: Int): String = Routines.printLong(value.toLong)
  def toString(value: Int, radix: Int): String = Longs.toString(value.toLong, radix)
  def toHexString(value: Int): String = Longs.toHexString(value & 0xffffffffL)
  def toOctalString(value: Int): String = Longs.toOctalString(value & 0xffffffffL)
  def toBinaryString(value: Int): String = Longs.toBinaryString(value & 0xffffffffL)
  def parseInt(text: String): Int = parseInt(text, 10)

  def parseInt(text: String, radix: Int): Int =
    if (text eq null) throw new NumberFormatException
    else Routines.parseLong(text, radix, Int.MinValue.toLong).toInt
}

/** java.lang.Long. */
object Longs {
  def toString(value: Long): String = Routines.printLong(value)
  def toHexString(value: Long): String = unsigned(value, 4)
  def toOctalString(value: Long): String = unsigned(value, 3)
  def toBinaryString(value: Long): String = unsigned(value, 1)
  def parseLong(text: String): Long = parseLong(text, 10)

  def parseLong(text: String, radix: Int): Long =
    if (text eq null) throw new NumberFormatException
    else Routines.parseLong(text, radix, Long.MinValue)

  def toString(value: Long, wanted: Int): String = {
    val radix = if (wanted < 2 || wanted > 36) 10 else wanted
    val digits = new TextBuilder
    var rest = value
    while ({
      digits.append(Character.forDigit(Math.abs(rest % radix).toInt, radix))
      rest /= radix
      rest != 0
    }) ()
    (if (value < 0) digits.append('-') else digits).reverse().toString
  }

  private def unsigned(value: Long, bits: Int): String = {
    var digits = ""
    var shift = 63 / bits * bits
    while (shift >= 0) {
      if (value >>> shift != 0 || shift == 0) {
        digits = Routines.appendUnit(
          digits,
          Character.forDigit((value >>> shift).toInt & (1 << bits) - 1, 16))
      }
      shift -= bits
    }
    digits
  }
}

/** java.lang.Float. */
object Floats {
  def toString(value: Float): String = Routines.printReal(value.toDouble, 32)
  def parseFloat(text: String): Float = Routines.parseReal(text, 32).toFloat
  def floatToRawIntBits(value: Float): Int = Routines.floatBits(value)
  def intBitsToFloat(bits: Int): Float = Routines.floatOf(bits)
}

/** java.lang.Double. */
object Doubles {
  def toString(value: Double): String = Routines.printReal(value, 64)
  def parseDouble(text: String): Double = Routines.parseReal(text, 64)
  def doubleToRawLongBits(value: Double): Long = Routines.doubleBits(value)
  def longBitsToDouble(bits: Long): Double = Routines.doubleOf(bits)
}

/** java.lang.Math. */
object Maths {
  def min(a: Int, b: Int): Int = imin(a, b)
  def max(a: Int, b: Int): Int = imax(a, b)
  def min(a: Long, b: Long): Long = lmin(a, b)
  def max(a: Long, b: Long): Long = lmax(a, b)

  @native private def imin(a: Int, b: Int): Int
  @native private def imax(a: Int, b: Int): Int
  @native private def lmin(a: Long, b: Long): Long
  @native private def lmax(a: Long, b: Long): Long
  @native def sqrt(x: Double): Double
  @native def cbrt(x: Double): Double
  @native def floor(x: Double): Double
  @native def ceil(x: Double): Double
  @native def rint(x: Double): Double
  @native def exp(x: Double): Double
  @native def expm1(x: Double): Double
  @native def log(x: Double): Double
  @native def log10(x: Double): Double
  @native def log1p(x: Double): Double
  @native def pow(x: Double, y: Double): Double
  @native def hypot(x: Double, y: Double): Double
  @native def sin(x: Double): Double
  @native def cos(x: Double): Double
  @native def tan(x: Double): Double
  @native def asin(x: Double): Double
  @native def acos(x: Double): Double
  @native def atan(x: Double): Double
  @native def atan2(y: Double, x: Double): Double
  @native def sinh(x: Double): Double
  @native def cosh(x: Double): Double
  @native def tanh(x: Double): Double
}
