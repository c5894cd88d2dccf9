package dev.flashover.lift.models

import java.nio.charset.{Charset, StandardCharsets}
import java.security.MessageDigest
import java.text.{DecimalFormat, DecimalFormatSymbols, Normalizer}
import java.time.{ZoneId, ZoneOffset}
import java.time.format.{DateTimeFormatter, TextStyle}
import java.time.temporal.ChronoField
import java.util.{Locale, TimeZone}
import java.util.regex.Pattern

import scala.jdk.CollectionConverters._

import dev.flashover.describe.JavaRelease
import dev.flashover.lift.{Gap, Memory}

/** A constant whose methods are compiled for that very object, such as one step of a format. */
trait Staged

/** A pattern for `src/regex`, and how many of its groups are wanted, from group 0. */
final case class Expression(text: String, groups: Int) extends Staged

/** These run in the JVM while a function is compiled, so their arguments must be constants. */
object Planned {
  final val First = 0
  final val Prefix = 1
  final val Whole = 2

  private val FlagLetters = Seq(
    Pattern.CASE_INSENSITIVE -> 'i',
    Pattern.MULTILINE -> 'm',
    Pattern.DOTALL -> 's',
    Pattern.UNIX_LINES -> 'd',
    Pattern.COMMENTS -> 'x',
    Pattern.UNICODE_CASE -> 'u',
    Pattern.UNICODE_CHARACTER_CLASS -> 'U'
  )

  private val OneCharacter = """([^.$|()\[\]{}^?*+\\])|\\(\p{Punct})""".r

  private val Algorithms = "(?i)MD5|SHA-?(1|224|256|384|512)?".r
  private val LateFlags = """(?s).\(\?[a-zA-Z-]+\)""".r

  private lazy val allZones = new java.util.HashMap[String, ZoneId](
    ZoneId.getAvailableZoneIds.asScala.toSeq.sorted.map(id => id -> ZoneId.of(id)).toMap.asJava
  )

  /** What the arguments of a method here are, for a message. */
  def subjectOf(method: String): String = method match {
    case "format" | "formatter" | "legacyLayout" | "layout" | "numberLayout" => "a format"
    case "digestWords" => "an algorithm"
    case "decompositions" => "a normal form"
    case "isUtf8" | "charset" => "a character set"
    case "caseShifts" | "checkCalendar" | "names" | "standardLayout" => "a locale"
    case "legacyZone" => "a time zone"
    case "constantsOf" | "hashCodesOf" => "an enum's class"
    case _ => "a regular expression"
  }

  def pattern(regex: String, flags: Int): Pattern = Pattern.compile(regex, flags)

  def expression(pattern: Pattern, use: Int, withGroups: Boolean): Expression = {
    val flags = Memory.get(pattern, "flags").asInstanceOf[Int]
    if ((flags & Pattern.CANON_EQ) != 0) Gap("a regular expression has the flag CANON_EQ")
    val letters = FlagLetters.collect { case (flag, letter) if (flags & flag) != 0 => letter }
    val plain =
      if ((flags & Pattern.LITERAL) != 0) Pattern.quote(pattern.pattern) else pattern.pattern
    val text = if (letters.isEmpty) plain else s"(?${letters.mkString})$plain"
    if (!StandardCharsets.UTF_8.newEncoder.canEncode(text))
      Gap("a regular expression has half of a surrogate pair")
    JavaRelease.doubtAbout(text).foreach(Gap(_))
    // Java 8 keeps the flags that hold at a pattern's end in place of those that it was given.
    if (JavaRelease.number < 9 && LateFlags.findFirstIn(pattern.pattern).nonEmpty)
      Gap("a regular expression sets a flag after its start")
    val anchored = if (use == First) text else s"\\A(?:$text)${if (use == Whole) "\\z" else ""}"
    Expression(anchored, if (withGroups) groupCount(pattern) + 1 else 1)
  }

  def groupCount(pattern: Pattern): Int = pattern.matcher("").groupCount

  /** By number, and null for a group that has none. */
  def groupNames(pattern: Pattern): Array[String] = {
    val count = groupCount(pattern) // A pattern that was deserialized compiles on first use.
    val named = Option(Memory.get(pattern, "namedGroups").asInstanceOf[java.util.Map[String, Int]])
    val names = named.toSeq.flatMap(_.asScala).map(_.swap).toMap
    Array.tabulate(count + 1)(names.getOrElse(_, null))
  }

  /** The one character that a pattern matches, or -1. */
  def onlyCharacter(pattern: Pattern): Int = pattern.pattern match {
    case OneCharacter(plain, escaped) if pattern.flags == 0 =>
      Option(plain).orElse(Option(escaped)).filterNot(_.head.isSurrogate).fold(-1)(_.head.toInt)
    case _ => -1
  }

  def characterTable(property: String): Array[Int] = CharacterTables(property)

  /** Of each character before the combining marks, where none affects its neighbours. */
  def decompositions(form: Normalizer.Form): Array[String] =
    Array.tabulate(0x300)(unit => Normalizer.normalize(unit.toChar.toString, form))

  /** As `src/runtime/digest.h` knows it. */
  def digestWords(algorithm: String): Int =
    if (Algorithms.pattern.matcher(algorithm).matches)
      MessageDigest.getInstance(algorithm).getDigestLength / 4
    else Gap(s"the algorithm $algorithm is not supported")

  def javaRelease: Int = JavaRelease.number
  def defaultLocale: Locale = Locale.getDefault
  def formatLocale: Locale = Locale.getDefault(Locale.Category.FORMAT)

  def caseShifts(locale: Locale, toUpper: Boolean): Array[Int] =
    if (Set("tr", "az", "lt")(locale.getLanguage))
      Gap(s"letters change case by other rules in $locale")
    else CharacterTables(if (toUpper) "upperInText" else "lowerInText")

  def defaultCharset: Charset = Charset.defaultCharset
  def charset(name: String): Charset = Charset.forName(name)

  /** The others that compile agree with it on ASCII. */
  def isUtf8(charset: Charset): Boolean = charset match {
    case StandardCharsets.UTF_8 => true
    case StandardCharsets.US_ASCII | StandardCharsets.ISO_8859_1 => false
    case _ => Gap(s"it uses the character set $charset")
  }

  def format(locale: Locale, format: String): FormatStep = FormatStep.parse(locale, format)
  def numberLayout(pattern: String, symbols: DecimalFormatSymbols): NumberLayout =
    new NumberLayout(new DecimalFormat(pattern, symbols))
  def standardLayout(kind: Char, locale: Locale): NumberLayout =
    NumberPattern.standard(kind, locale)
  def formatter(pattern: String, locale: Locale): DateTimeFormatter =
    DateTimeFormatter.ofPattern(pattern, locale)
  def layout(formatter: DateTimeFormatter): TimeLayout = TimeLayouts.of(formatter)
  def legacyLayout(pattern: String, locale: Locale): TimeLayout =
    TimeLayouts.ofLegacy(pattern, locale)

  def names(field: ChronoField, style: TextStyle, locale: Locale): Array[String] =
    TimeLayouts.names(field, style, locale)
  def checkCalendar(locale: Locale): Boolean = TimeLayouts.isGregorian(locale)

  def defaultZone: LegacyZone = LegacyZone.copyOf(TimeZone.getDefault)
  def legacyZone(id: String): LegacyZone = LegacyZone.copyOf(TimeZone.getTimeZone(id))
  def zones: java.util.HashMap[String, ZoneId] = allZones

  /** Each quarter of an hour, from -18:00. */
  def offsets: Array[ZoneOffset] =
    Array.tabulate(145)(at => ZoneOffset.ofTotalSeconds(900 * (at - 72)))

  def smallIntegers: Array[BigInt] = Array.tabulate(2049)(at => BigInt(at - 1024))
  def hashCodesOf(enumClass: Class[_]): Array[Int] = constantsOf(enumClass).map(_.hashCode)
  def constantsOf(enumClass: Class[_]): Array[AnyRef] =
    enumClass.getEnumConstants.asInstanceOf[Array[AnyRef]]
}
