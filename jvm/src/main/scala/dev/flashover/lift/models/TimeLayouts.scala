package dev.flashover.lift.models

import java.text.{DateFormatSymbols, DecimalFormatSymbols, SimpleDateFormat}
import java.time.{LocalDateTime, Year}
import java.time.chrono.IsoChronology
import java.time.format._
import java.time.temporal.ChronoField
import java.time.temporal.ChronoField._
import java.util.{Calendar, GregorianCalendar, Locale}

import scala.collection.mutable

import dev.flashover.lift.{Gap, Memory}

/** Turns the JDK's formats of dates and times into steps. This runs in the JVM. */
private object TimeLayouts {
  private val Offset = """Offset\(\+HH(:?)MM(?::?ss)?,'(.+)'\)""".r
  private val LegacyPart = """([A-Za-z])\1*|'(?:[^']|'')*'|[^A-Za-z']""".r
  private val MayBeLeftOut = Set(SECOND_OF_MINUTE, NANO_OF_SECOND, OFFSET_SECONDS)

  private val LegacyNumbers = Map(
    'y' -> YEAR_OF_ERA,
    'M' -> MONTH_OF_YEAR,
    'd' -> DAY_OF_MONTH,
    'D' -> DAY_OF_YEAR,
    'u' -> DAY_OF_WEEK,
    'H' -> HOUR_OF_DAY,
    'h' -> CLOCK_HOUR_OF_AMPM,
    'k' -> CLOCK_HOUR_OF_DAY,
    'K' -> HOUR_OF_AMPM,
    'm' -> MINUTE_OF_HOUR,
    's' -> SECOND_OF_MINUTE,
    'S' -> MILLI_OF_SECOND
  )

  def isGregorian(locale: Locale): Boolean =
    Calendar.getInstance(locale).getClass == classOf[GregorianCalendar] &&
      DecimalFormatSymbols.getInstance(locale).getZeroDigit == '0' ||
      Gap(s"dates are written by other rules in $locale")

  def names(field: ChronoField, style: TextStyle, locale: Locale): Array[String] = {
    val format = new DateTimeFormatterBuilder().appendText(field, style).toFormatter(locale)
    val values = field.range.getMinimum to field.range.getMaximum
    values
      .map(value => format.format(LocalDateTime.of(2000, 1, 10, 0, 0).`with`(field, value)))
      .toArray
  }

  /** A formatter tells its parts only through its private fields. */
  def of(formatter: DateTimeFormatter): TimeLayout = {
    val isPlain =
      formatter.getDecimalStyle == DecimalStyle.STANDARD && formatter.getResolverFields == null &&
        Option(formatter.getChronology).forall(_ == IsoChronology.INSTANCE)
    if (!isPlain) Gap("it uses a DateTimeFormatter with settings that are not supported")
    val fields = mutable.Buffer.empty[ChronoField]
    var (ignoresCase, isLenient) = (false, false)

    def step(part: AnyRef, isOptional: Boolean): Option[TimeStep] = {
      def get[T](name: String): T = Memory.get(part, name).asInstanceOf[T]
      def field = get[AnyRef]("field") match {
        case known: ChronoField => known
        case other => Gap(s"the field $other of a format is not supported")
      }
      def reading(step: FieldStep, isSure: Boolean): Option[TimeStep] = {
        fields += step.field
        Some(
          if (isSure && (!isOptional || MayBeLeftOut(step.field))) step else new UnsureStep(step))
      }
      def number(century: Int) = {
        val signsLong = get[SignStyle]("signStyle") == SignStyle.EXCEEDS_PAD
        val reserved = get[Int]("subsequentWidth").max(0)
        reading(
          new NumberStep(
            field,
            get[Int]("minWidth"),
            get[Int]("maxWidth"),
            reserved,
            signsLong,
            century),
          !isLenient)
      }
      (part.getClass.getSimpleName.stripSuffix("PrinterParser"), part.toString) match {
        case ("Composite", _) =>
          val optional = get[Boolean]("optional")
          val inner = chain(
            get[Array[AnyRef]]("printerParsers").toList.flatMap(step(_, isOptional || optional)))
          Some(if (optional) new OptionalStep(inner) else inner)
        case ("SettingsParser", setting) =>
          if (setting.startsWith("ParseStrict")) isLenient = setting.contains("false")
          else ignoresCase = setting.contains("false")
          None
        case ("CharLiteral" | "StringLiteral", _) =>
          Some(new LiteralStep(get[Any]("literal").toString, ignoresCase))
        case ("Number", _) if get[SignStyle]("signStyle") != SignStyle.ALWAYS => number(century = 0)
        case ("Reduced", described) if described.endsWith(",2,2,2000-01-01)") =>
          number(century = 2000)
        case ("Fraction" | "Nanos", _) if field == NANO_OF_SECOND =>
          reading(
            new FractionStep(
              get[Int]("minWidth"),
              get[Int]("maxWidth"),
              get[Boolean]("decimalPoint")),
            !isLenient)
        case ("Text", _)
            if Set(MONTH_OF_YEAR, DAY_OF_WEEK, AMPM_OF_DAY)(field) && !get[AnyRef](
              "provider").getClass.isAnonymousClass =>
          val all = names(field, get[TextStyle]("textStyle"), formatter.getLocale)
          reading(
            new NameStep(field, all, all, field.range.getMinimum.toInt, ignoresCase),
            !isLenient && areDistinct(all))
        case ("OffsetId", Offset(separator, zero)) =>
          reading(new OffsetStep(separator, zero, readsZero = zero == "Z"), isSure = true)
        case _ if isOptional => Some(new UnsureStep(null))
        case (_, described) => Gap(s"$described in a format is not supported")
      }
    }

    val isInstant = formatter eq DateTimeFormatter.ISO_INSTANT
    val steps =
      if (isInstant) new UnsureStep(null)
      else step(Memory.get(formatter, "printerParser").asInstanceOf[AnyRef], isOptional = false).get
    val isStrict = formatter.getResolverStyle == ResolverStyle.STRICT
    val kinds = fields.toSet
    val date = kinds
      .filter(_.isDateBased)
      .map(field => if (field == YEAR_OF_ERA && !isStrict) YEAR else field)
    val time = kinds
      .filter(_.isTimeBased)
      .map(field => if (field == CLOCK_HOUR_OF_AMPM) HOUR_OF_DAY else field) - AMPM_OF_DAY
    def isPrefix(of: Seq[ChronoField], found: Set[ChronoField]) = found == of.take(found.size).toSet
    val resolves = isParsed(
      fields.toSeq) && formatter.getResolverStyle != ResolverStyle.LENIENT && date.size != 1 &&
      isPrefix(Seq(YEAR, MONTH_OF_YEAR, DAY_OF_MONTH, DAY_OF_WEEK), date) &&
      isPrefix(Seq(HOUR_OF_DAY, MINUTE_OF_HOUR, SECOND_OF_MINUTE, NANO_OF_SECOND), time)
    val present = TimeLayout.Fields(date.nonEmpty, date.size > 2, time.nonEmpty)
    new TimeLayout(
      if (resolves) steps else new UnsureStep(steps),
      present,
      isStrict,
      formatter.getZone,
      isInstant)
  }

  def ofLegacy(pattern: String, locale: Locale): TimeLayout = {
    isGregorian(locale)
    val firstYear = Year.now.getValue - 80
    val symbols = new SimpleDateFormat(pattern, locale).getDateFormatSymbols
    val parts = LegacyPart.findAllIn(pattern).toList
    def isNumber(part: String) = LegacyNumbers.contains(part.head) && !part.startsWith("MMM")
    val steps = parts.zip(parts.drop(1) :+ " ").map { case (part, next) =>
      if (isNumber(part)) {
        if (isNumber(next) != next.head.isLetter) Gap(s"the format $pattern is not supported")
        new LegacyNumberStep(
          LegacyNumbers(part.head),
          part.length,
          isNumber(next),
          if (part == "y" || part == "yy") firstYear else 0)
      } else legacyStep(part, symbols, locale)
    }
    val fields = steps.collect { case step: FieldStep => step.field }
    val hasWeekdayAlone =
      fields.contains(DAY_OF_WEEK) && !fields.contains(DAY_OF_MONTH) || parts.exists(_.head == 'u')
    val first =
      if (isParsed(fields) && !hasWeekdayAlone) chain(steps) else new UnsureStep(chain(steps))
    new TimeLayout(first, null, false, null, false)
  }

  private def legacyStep(part: String, symbols: DateFormatSymbols, locale: Locale): TimeStep = {
    def named(field: ChronoField, long: Array[String], short: Array[String]) =
      if (!Set("", "en")(locale.getLanguage))
        Gap(s"the names of dates in $locale are not supported")
      else
        new NameStep(
          field,
          if (part.length >= 4) long else short,
          long ++ short,
          field.range.getMinimum.toInt,
          true)
    def fromMonday(days: Array[String]) = days.drop(2) :+ days(1)
    part.head match {
      case 'M' => named(MONTH_OF_YEAR, symbols.getMonths.take(12), symbols.getShortMonths.take(12))
      case 'E' =>
        named(DAY_OF_WEEK, fromMonday(symbols.getWeekdays), fromMonday(symbols.getShortWeekdays))
      case 'a' => named(AMPM_OF_DAY, symbols.getAmPmStrings.take(2), symbols.getAmPmStrings.take(2))
      case 'Z' => new OffsetStep("", "+0000", readsZero = false)
      case 'X' if part.length > 1 =>
        new OffsetStep(if (part.length == 3) ":" else "", "Z", readsZero = true)
      case '\'' =>
        new LiteralStep(
          if (part == "''") "'" else part.drop(1).dropRight(1).replace("''", "'"),
          false)
      case letter if letter.isLetter && letter < 0x80 => Gap(s"$part in a format is not supported")
      case _ => new LiteralStep(part, false)
    }
  }

  /** Whether no field comes twice, and the hour is given in just one way. */
  private def isParsed(fields: Seq[ChronoField]): Boolean = fields.distinct == fields &&
    fields.contains(CLOCK_HOUR_OF_AMPM) == fields.contains(AMPM_OF_DAY) &&
    !(fields.contains(HOUR_OF_DAY) && fields.contains(AMPM_OF_DAY)) && !(fields.contains(
      YEAR) && fields.contains(YEAR_OF_ERA))

  private def areDistinct(names: Array[String]): Boolean =
    names.forall(name =>
      names.count(_.toLowerCase(Locale.ROOT).startsWith(name.toLowerCase(Locale.ROOT))) == 1)

  private def chain(steps: Seq[TimeStep]): TimeStep =
    steps.reduceRightOption[TimeStep](new BothSteps(_, _)).getOrElse(new LiteralStep("", false))
}
