package dev.flashover.lift.models

import java.math.{BigDecimal, BigInteger, MathContext, RoundingMode}
import java.text.{DecimalFormat, DecimalFormatSymbols, NumberFormat}
import java.util.{Formattable, Locale}

import dev.flashover.lift.Gap

/** One conversion of a `String.format`, with the text before it. The last step is only text. */
final class FormatStep private (
    text: String,
    conversion: Char,
    upperIn: Locale,
    position: Int,
    flags: String,
    width: Int,
    precision: Int,
    symbols: String,
    next: FormatStep
) extends Staged {

  def write(before: String, values: Array[AnyRef]): String = {
    val led = if (text.isEmpty) before else before.concat(text)
    if (next eq null) led
    else if (position >= values.length) Routines.defer()
    else next.write(led.concat(padded(cased(converted(values(position))))), values)
  }

  private def has(flag: Char): Boolean = flags.indexOf(flag.toInt) >= 0

  private def cased(text: String): String = if (upperIn eq null) text else text.toUpperCase(upperIn)

  /** A value that does not suit its conversion defers. */
  private def converted(value: AnyRef): String =
    if (conversion == 's') {
      val all =
        if (value.isInstanceOf[Formattable]) Routines.defer() else String.valueOf(value).toString
      if (precision >= 0 && precision < all.length) all.substring(0, precision) else all
    } else if (conversion == 'b')
      String.valueOf((value ne null) && !java.lang.Boolean.FALSE.equals(value))
    else if (conversion == 'c')
      if (value.isInstanceOf[Character]) value.toString else Routines.defer()
    else if (conversion == 'f' || conversion == 'e') value match {
      case number: java.lang.Double => real(number.doubleValue)
      case number: java.lang.Float => real(number.doubleValue)
      case number: BigDecimal if conversion == 'f' => fixed(number.signum < 0, number.abs)
      case _ => Routines.defer()
    }
    else
      value match {
        case number: Integer => whole(number.longValue, 0xffffffffL)
        case number: java.lang.Long => whole(number.longValue, -1L)
        case number: java.lang.Short => whole(number.longValue, 0xffffL)
        case number: java.lang.Byte => whole(number.longValue, 0xffL)
        case number: BigInteger if number.signum >= 0 => digitsOf(number.toString(radix))
        case _ => if ((value eq null) && conversion == 'd') "null" else Routines.defer()
      }

  private def radix: Int = if (conversion == 'x') 16 else if (conversion == 'o') 8 else 10
  private def digitsOf(magnitude: String): String = signed(isNegative = false, grouped(magnitude))

  private def whole(value: Long, bits: Long): String =
    if (conversion == 'x') digitsOf(java.lang.Long.toHexString(value & bits))
    else if (conversion == 'o') digitsOf(java.lang.Long.toOctalString(value & bits))
    else signed(value < 0, grouped(String.valueOf(value).substring(if (value < 0) 1 else 0)))

  /** Java rounds the digits that it would print, and not the binary value. */
  private def real(value: Double): String = {
    if (!java.lang.Double.isFinite(value)) Routines.defer()
    val isNegative = java.lang.Double.compare(value, 0.0) < 0
    val magnitude = BigDecimal.valueOf(Math.abs(value))
    if (conversion == 'f') fixed(isNegative, magnitude)
    else {
      val rounded = magnitude.round(new MathContext(places + 1))
      val exponent = if (value == 0) 0 else rounded.precision - 1 - rounded.scale
      val power = Digits.padded(String.valueOf(Math.abs(exponent)), 2)
      val mantissa = pointed(rounded.scaleByPowerOfTen(-exponent))
      signed(isNegative, mantissa.concat(if (exponent < 0) "e-" else "e+").concat(power))
    }
  }

  private def places: Int = if (precision < 0) 6 else precision
  private def fixed(isNegative: Boolean, magnitude: BigDecimal): String =
    signed(isNegative, pointed(magnitude))

  private def pointed(magnitude: BigDecimal): String = {
    val digits = Routines.printDigits(magnitude.setScale(places, RoundingMode.HALF_UP))
    val all = Digits.padded(digits, places + 1)
    val before = grouped(all.substring(0, all.length - places))
    if (places == 0) before
    else before.concat(symbols.substring(0, 1)).concat(all.substring(all.length - places))
  }

  private def grouped(digits: String): String =
    if (has(',')) Digits.grouped(digits, 3, symbols.substring(1)) else digits

  private def signed(isNegative: Boolean, digits: String): String = {
    val sign = if (isNegative) "-" else if (has('+')) "+" else if (has(' ')) " " else ""
    sign.concat(if (has('0')) Digits.padded(digits, width - sign.length) else digits)
  }

  private def padded(text: String): String =
    if (width < 0) text
    else {
      val spaces = Strings.repeat(" ", Math.max(width - text.length, 0))
      if (has('-')) text.concat(spaces) else spaces.concat(text)
    }
}

private object Digits {
  def padded(digits: String, width: Int): String =
    Strings.repeat("0", Math.max(width - digits.length, 0)).concat(digits)

  def grouped(digits: String, size: Int, separator: String): String = {
    var at = Math.min((digits.length + size - 1) % size + 1, digits.length)
    var done = digits.substring(0, at)
    while (at < digits.length) {
      done = done.concat(separator).concat(digits.substring(at, at + size))
      at += size
    }
    done
  }
}

private object FormatStep {
  private val Specifier = """%(?:(\d{1,4})\$)?([-#+ 0,(<]*)(\d{1,4})?(?:\.(\d{1,2}))?(.?)""".r

  /** For each conversion that compiles, the flags that do, and a value on which to try the JDK. */
  private val Conversions = Map[String, (String, Any)](
    "s" -> ("-", ""),
    "b" -> ("-", true),
    "c" -> ("-", 'c'),
    "d" -> ("-+ 0,", 0),
    "x" -> ("-0", 0),
    "o" -> ("-0", 0),
    "e" -> ("-+ 0", 0.0),
    "f" -> ("-+ 0,", 0.0)
  )

  def parse(locale: Locale, format: String): FormatStep = {
    val symbols = symbolsOf(if (locale == null) Locale.US else locale)
    def from(start: Int, led: String, ordinal: Int): FormatStep =
      Specifier.findFirstMatchIn(format.substring(start)) match {
        case None =>
          new FormatStep(led + format.substring(start), ' ', null, 0, "", -1, -1, symbols, null)
        case Some(found) if found.matched == "%%" || found.matched == "%n" =>
          from(start + found.end, led + found.before + String.format(found.matched), ordinal)
        case Some(found @ Specifier(index, flags, width, precision, conversion)) =>
          val lower = conversion.toLowerCase(Locale.ROOT)
          val (_, sample) = Conversions
            .get(lower)
            .filter(known =>
              flags.forall(known._1.contains(_)) && (lower != "b" || precision == null))
            .getOrElse(Gap(s"the format ${found.matched} is not supported"))
          val position = Option(index).fold(ordinal)(_.toInt - 1)
          found.matched.format(Seq.fill(position + 1)(sample): _*)
          val next = from(start + found.end, "", if (index == null) ordinal + 1 else ordinal)
          def number(digits: String) = Option(digits).fold(-1)(_.toInt)
          new FormatStep(
            led + found.before,
            lower.head,
            if (lower == conversion) null else upperIn(locale),
            position,
            flags,
            number(width),
            number(precision),
            symbols,
            next)
        case _ => Gap("a format is not valid")
      }
    from(0, "", 0)
  }

  /** Java 8 changes case by the default locale, and later ones by the format's. */
  private def upperIn(locale: Locale): Locale = {
    for (one <- Seq(locale, Planned.defaultLocale, Planned.formatLocale) if one != null)
      Planned.caseShifts(one, toUpper = true)
    Locale.ROOT
  }

  /** The point, and what separates thousands. */
  private def symbolsOf(locale: Locale): String = {
    val symbols = DecimalFormatSymbols.getInstance(locale)
    val inThrees = NumberFormat.getNumberInstance(locale) match {
      case format: DecimalFormat => format.isGroupingUsed && format.getGroupingSize == 3
      case _ => false
    }
    if (symbols.getZeroDigit != '0' || !inThrees)
      Gap(s"numbers are written by other rules in $locale")
    s"${symbols.getDecimalSeparator}${symbols.getGroupingSeparator}"
  }
}
