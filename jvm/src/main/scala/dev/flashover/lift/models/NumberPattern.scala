package dev.flashover.lift.models

import java.math.{BigDecimal, RoundingMode}
import java.text.{DecimalFormat, DecimalFormatSymbols, NumberFormat}
import java.util.Locale

import dev.flashover.lift.Gap

/** The settings of a DecimalFormat. This is made in the JVM. */
final class NumberLayout(format: DecimalFormat) extends Staged {
  val positivePrefix: String = format.getPositivePrefix
  val positiveSuffix: String = format.getPositiveSuffix
  val negativePrefix: String = format.getNegativePrefix
  val negativeSuffix: String = format.getNegativeSuffix
  val multiplier: Int = format.getMultiplier
  val leastDigits: Int = format.getMinimumIntegerDigits
  val leastPlaces: Int = format.getMinimumFractionDigits
  val mostPlaces: Int = format.getMaximumFractionDigits
  val groupSize: Int = format.getGroupingSize
  val isGrouped: Boolean = format.isGroupingUsed
  val mode: RoundingMode = format.getRoundingMode
  val (separator: String, point: String) = NumberPattern.symbolsOf(format)
}

/** java.text.DecimalFormat, for printing. */
final class NumberPattern(layout: NumberLayout) {
  private var leastPlaces = layout.leastPlaces
  private var mostPlaces = layout.mostPlaces
  private var isGrouped = layout.isGrouped
  private var mode = layout.mode

  def this(pattern: String, symbols: DecimalFormatSymbols) =
    this(Planned.numberLayout(pattern, symbols))
  def this(pattern: String) = this(pattern, DecimalFormatSymbols.getInstance)

  def setGroupingUsed(isUsed: Boolean): Unit = isGrouped = isUsed
  def setRoundingMode(changed: RoundingMode): Unit = mode =
    java.util.Objects.requireNonNull(changed)

  def setMinimumFractionDigits(count: Int): Unit = {
    leastPlaces = Math.max(count, 0)
    mostPlaces = Math.max(leastPlaces, mostPlaces)
  }

  def setMaximumFractionDigits(count: Int): Unit = {
    mostPlaces = Math.max(count, 0)
    leastPlaces = Math.min(leastPlaces, mostPlaces)
  }

  def format(value: Long): String = exact(BigDecimal.valueOf(value))

  /** Where the digits of a double end in a tie, the JDK asks how it came by them. */
  def format(value: Double): String = {
    if (!java.lang.Double.isFinite(value)) Routines.defer()
    val magnitude = BigDecimal.valueOf(Math.abs(value * layout.multiplier)).stripTrailingZeros
    val isTie = magnitude.scale == mostPlaces + 1 && magnitude.unscaledValue.longValue % 10 == 5
    if (isTie && (mode ne RoundingMode.DOWN)) Routines.defer()
    printed(java.lang.Double.compare(value, 0.0) < 0, magnitude)
  }

  def format(value: AnyRef): String = value match {
    case number: BigDecimal => exact(number)
    case _: java.lang.Double | _: java.lang.Float => format(value.asInstanceOf[Number].doubleValue)
    case _: java.lang.Long | _: Integer => format(value.asInstanceOf[Number].longValue)
    case _ => Routines.defer()
  }

  private def exact(value: BigDecimal): String =
    printed(value.signum < 0, value.abs.multiply(BigDecimal.valueOf(layout.multiplier.toLong)))

  /** The modes that round away from zero treat tiny numbers in their own way. */
  private def printed(isNegative: Boolean, magnitude: BigDecimal): String = {
    val isNearest = mode.compareTo(RoundingMode.HALF_UP) >= 0 && (mode ne RoundingMode.UNNECESSARY)
    if (!isNearest && (mode ne RoundingMode.DOWN)) Routines.defer()
    var places = Math.max(Math.min(magnitude.scale, mostPlaces), leastPlaces)
    val rounded = magnitude.setScale(places, mode)
    val all = Digits.padded(
      if (rounded.signum == 0) "" else Routines.printDigits(rounded),
      layout.leastDigits + places)
    val point = all.length - places
    while (places > leastPlaces && all.charAt(point + places - 1) == '0') places -= 1
    val whole = if (point + places == 0) "0" else all.substring(0, point)
    val before =
      if (isGrouped && layout.groupSize > 0)
        Digits.grouped(whole, layout.groupSize, layout.separator)
      else whole
    val after = if (places == 0) "" else layout.point.concat(all.substring(point, point + places))
    (if (isNegative) layout.negativePrefix else layout.positivePrefix)
      .concat(before)
      .concat(after)
      .concat(if (isNegative) layout.negativeSuffix else layout.positiveSuffix)
  }
}

private[lift] object NumberPattern {
  private val Sample = "1(.)234(.)5".r

  def copyOf(format: DecimalFormat): AnyRef = new NumberPattern(new NumberLayout(format))

  /** What it puts between thousands, and its point. A sample shows them, and any odd setting. */
  private[models] def symbolsOf(format: DecimalFormat): (String, String) = {
    val bare = format.clone().asInstanceOf[DecimalFormat]
    bare.setPositivePrefix("")
    bare.setPositiveSuffix("")
    bare.setMultiplier(1)
    bare.setGroupingUsed(true)
    bare.setGroupingSize(3)
    bare.setMinimumIntegerDigits(1)
    bare.setMinimumFractionDigits(1)
    bare.setMaximumFractionDigits(1)
    val isPlain = format.getClass == classOf[DecimalFormat] && format.getMultiplier > 0 &&
      format.getMaximumIntegerDigits >= 38 && !format.isDecimalSeparatorAlwaysShown
    bare.format(1234.5) match {
      case Sample(separator, point) if isPlain => (separator, point)
      case _ => Gap(s"the format ${format.toPattern} is not supported")
    }
  }

  private[models] def standard(kind: Char, locale: Locale): NumberLayout = {
    val format = kind match {
      case '%' => NumberFormat.getPercentInstance(locale)
      case '$' => NumberFormat.getCurrencyInstance(locale)
      case '0' => NumberFormat.getIntegerInstance(locale)
      case _ => NumberFormat.getNumberInstance(locale)
    }
    new NumberLayout(format.asInstanceOf[DecimalFormat])
  }
}

/** java.text.NumberFormat. */
object NumberFormats {
  def getInstance(): NumberPattern = getInstance(Planned.formatLocale)
  def getInstance(locale: Locale): NumberPattern = standard('#', locale)
  def getNumberInstance(): NumberPattern = getInstance()
  def getNumberInstance(locale: Locale): NumberPattern = getInstance(locale)
  def getIntegerInstance(locale: Locale): NumberPattern = standard('0', locale)
  def getPercentInstance(locale: Locale): NumberPattern = standard('%', locale)
  def getCurrencyInstance(locale: Locale): NumberPattern = standard('$', locale)

  private def standard(kind: Char, locale: Locale): NumberPattern =
    new NumberPattern(Planned.standardLayout(kind, locale))
}
