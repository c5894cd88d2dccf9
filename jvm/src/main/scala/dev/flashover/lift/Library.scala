package dev.flashover.lift

import java.lang.reflect.Modifier
import java.time.format.DateTimeFormatter
import java.util.concurrent.ConcurrentHashMap
import java.util.regex.Pattern

import scala.collection.immutable

import org.apache.hadoop.io._
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.sql.types.DataType
import org.apache.xbean.asm9.{Opcodes, Type}

import dev.flashover.lift.models._

/**
 * The tables of what the libraries' own bytecode is not compiled for. All that they do not name is
 * compiled as the user's code is. `models` has the replacements, which are Scala that is compiled
 * the same way, down to the routines of `src/runtime/jvm`.
 */
private[lift] object Library {

  /**
   * For a class, the object whose methods replace those of the same name and parameters. An
   * instance comes first, and a constructor is `create`.
   */
  val Models: Seq[(String, AnyRef)] = Seq(
    "java.lang.String" -> Strings,
    "java.lang.String$CaseInsensitiveComparator" -> CaselessOrder,
    "java.lang.Character" -> Characters,
    "java.lang.Integer" -> Integers,
    "java.lang.Long" -> Longs,
    "java.lang.Float" -> Floats,
    "java.lang.Double" -> Doubles,
    "java.lang.Math" -> Maths,
    "java.lang.StrictMath" -> Maths,
    "java.lang.Enum" -> Enums,
    "java.util.EnumMap" -> EnumTables,
    "java.util.EnumSet" -> EnumTables,
    "java.math.BigDecimal" -> Decimals,
    "java.math.BigInteger" -> WholeNumbers,
    "java.security.MessageDigest" -> Digests,
    "java.text.Normalizer" -> Normalizers,
    "java.text.NumberFormat" -> NumberFormats,
    "java.util.UUID" -> Uuids,
    "java.util.Arrays" -> Sorting,
    "java.util.Collection" -> Streams.OfCollection,
    "java.util.Arrays" -> Streams.OfArrays,
    "java.util.stream.Stream" -> Streams.OfObjects,
    "java.util.stream.IntStream" -> Streams.OfInts,
    "java.util.stream.LongStream" -> Streams.OfLongs,
    "java.util.regex.Pattern" -> Patterns,
    "java.time.ZoneId" -> ZoneIds,
    "java.time.ZoneOffset" -> ZoneOffsets,
    "java.time.format.DateTimeFormatter" -> TimeFormatters,
    "java.time.DayOfWeek" -> DisplayNames,
    "java.time.Month" -> DisplayNames,
    "java.sql.Date" -> SqlDates,
    "java.sql.Timestamp" -> SqlTimestamps,
    "java.util.TimeZone" -> TimeZones,
    "java.util.Calendar" -> Calendars,
    "scala.runtime.BoxesRunTime" -> Identity,
    "scala.math.BigDecimal$" -> ScalaDecimals,
    "scala.math.BigInt$" -> ScalaDecimals,
    "scala.collection.immutable.Map$" -> RankedCompanions,
    "scala.collection.immutable.Set$" -> RankedCompanions,
    "scala.collection.immutable.HashMap$" -> RankedCompanions,
    "scala.collection.immutable.HashSet$" -> RankedCompanions
  ) ++ ScalaLibrary.Models

  /** For a class, one of ours whose objects pass for it. */
  val StandIns: Seq[(String, Class[_])] = Seq(
    "java.lang.StringBuilder" -> classOf[TextBuilder],
    "java.lang.StringBuffer" -> classOf[TextBuffer],
    "java.math.BigDecimal" -> classOf[BinaryFraction],
    "java.math.BigInteger" -> classOf[WholeNumber],
    "java.security.MessageDigest" -> classOf[Digest],
    "java.util.zip.CRC32" -> classOf[Checksum],
    "java.text.DecimalFormat" -> classOf[NumberPattern],
    "java.util.StringJoiner" -> classOf[TextJoiner],
    "java.util.regex.Matcher" -> classOf[Search],
    "java.util.stream.Stream" -> classOf[ObjectFlow],
    "java.util.stream.IntStream" -> classOf[IntFlow],
    "java.util.stream.LongStream" -> classOf[LongFlow],
    "java.util.stream.DoubleStream" -> classOf[DoubleFlow],
    "java.time.zone.ZoneRules" -> classOf[ZoneTable],
    "java.util.Date" -> classOf[UtilDate],
    "java.sql.Date" -> classOf[SqlDate],
    "java.sql.Timestamp" -> classOf[SqlTimestamp],
    "java.util.TimeZone" -> classOf[LegacyZone],
    "java.util.GregorianCalendar" -> classOf[LegacyCalendar],
    "java.text.SimpleDateFormat" -> classOf[LegacyFormat],
    "scala.collection.immutable.HashMap" -> classOf[RankedMap[_, _]],
    "scala.collection.immutable.HashSet" -> classOf[RankedSet[_]],
    "scala.collection.immutable.Vector" -> classOf[FlatVector[_]],
    "scala.collection.immutable.VectorBuilder" -> classOf[FlatVectorBuilder[_]],
    "org.apache.hadoop.io.Text" -> classOf[HadoopText]
  ) ++ ScalaLibrary.StandIns

  /** Methods that only an unusual row reaches, and which are much code. That row defers. */
  private val Rare = Set("java.util.HashMap.treeifyBin", "java.net.URI$Parser.parseIPv6Reference")

  /** By the start of their names, the classes whose bytecode is not worth following. */
  val Unsupported: Seq[String] = Seq(
    "java.lang.String",
    "java.lang.AbstractStringBuilder",
    "java.lang.Class",
    "java.lang.CharacterData",
    "java.math.Big",
    "java.text.",
    "java.time.format.",
    "java.time.zone.",
    "java.util.Formatter",
    "java.util.Locale",
    "java.util.regex.Pattern",
    "java.util.stream.StreamSupport",
    "jdk.internal.misc.",
    "sun."
  )

  /** Those of them that need nothing but other methods. */
  private val Followed: Set[String] = Seq(
    "java.lang.String" -> "valueOf copyValueOf toString compareTo subSequence",
    "java.lang.String" -> "matches replaceAll replaceFirst",
    "java.lang.String$CaseInsensitiveComparator" -> "compare",
    "java.math.BigDecimal" -> "compareTo max min plus",
    "java.util.regex.Pattern" -> "matches quote asPredicate asMatchPredicate"
  ).flatMap { case (owner, names) => names.split(' ').map(name => s"$owner.$name") }.toSet

  private val models = new ConcurrentHashMap[Method, Option[(AnyRef, Method)]]
  private val standIns: Map[String, Class[_]] = StandIns.toMap
  private val realClasses: Map[Class[_], Class[_]] =
    StandIns.map { case (name, own) => own -> Classes.load(name, getClass) }.toMap

  def realClass(cls: Class[_]): Class[_] = realClasses.getOrElse(cls, cls)

  /**
   * Whether a library's test for this class should fail on our stand-in. It would go on to a
   * quicker way through the real class's fields.
   */
  def isHidden(cls: Class[_]): Boolean =
    cls == classOf[immutable.HashMap[_, _]] || cls == classOf[immutable.HashSet[_]]

  /** What compiled code has in place of a constant. */
  def standInFor(target: AnyRef): AnyRef = target match {
    case map: immutable.Map[_, _] if Ranking.standsInFor(map) => Ranking.copyOf(map)
    case set: immutable.Set[_] if Ranking.standsInFor(set) => Ranking.copyOf(set)
    case vector: Vector[_] => new FlatVector(vector.toArray[Any])
    case rules: java.time.zone.ZoneRules => ZoneTable.of(rules)
    case date: java.util.Date => UtilDate.copyOf(date)
    case zone: java.util.TimeZone => LegacyZone.copyOf(zone)
    case format: java.text.SimpleDateFormat => LegacyFormat.copyOf(format)
    case format: java.text.DecimalFormat => NumberPattern.copyOf(format)
    case text: java.lang.StringBuilder => new TextBuilder(text.toString)
    case number: java.math.BigInteger => new WholeNumber(new java.math.BigDecimal(number))
    case text: Text => new HadoopText(text.toString)
    case number: BigInt =>
      number.bigInteger // It makes this on first use.
      number
    case enumeration: scala.Enumeration =>
      enumeration.values.foreach(_.toString) // It looks up their names on first use.
      enumeration
    case _ => target
  }

  /** For a constant that has a stand-in and may yet change, what tells whether it has. */
  def stateOf(target: AnyRef): Option[Any] = Some(target).collect {
    case format: java.text.SimpleDateFormat =>
      (format.toPattern, format.getTimeZone.getID, format.isLenient)
    case format: java.text.DecimalFormat => format.clone()
    case date: java.util.Date => date.clone()
    case zone: java.util.TimeZone => zone.clone()
    case _: Text | _: java.lang.StringBuilder => target.toString
  }

  /** Whether a function may keep one of these only to save making one for each row. */
  def isReusable(target: AnyRef): Boolean = target match {
    case _: TextBuilder | _: HadoopText | _: BooleanWritable => true
    case _: IntWritable | _: LongWritable | _: FloatWritable | _: DoubleWritable => true
    case _ => false
  }

  def constructorFor(constructor: Method): Method =
    standIns.get(constructor.owner.getName).fold(constructor) { own =>
      Classes.of(own).byName("<init>").find(_.descriptor == constructor.descriptor).getOrElse {
        Gap(s"it calls a constructor of ${Classes.nameOf(constructor.owner)} that is not supported")
      }
    }

  /** The method that an object of this class runs. A stand-in has those of its real class too. */
  def resolve(cls: Class[_], named: Method): Option[Method] = realClasses.get(cls) match {
    case None => Classes.of(cls).resolve(named.name, named.descriptor)
    case Some(real) =>
      val own = Classes.of(cls).resolveAlike(named).filter(_.owner != classOf[Object])
      if (isHidden(real)) own
      else own.orElse(Classes.of(real).resolve(named.name, named.descriptor))
  }

  def modelOf(method: Method): Option[(AnyRef, Method)] =
    if (!method.isLibrary) None else models.computeIfAbsent(method, findModel(_))

  private def findModel(method: Method): Option[(AnyRef, Method)] = {
    val isOpen = Modifier.isPublic(method.owner.getModifiers)
    val self = Option.unless(method.isStatic || method.isConstructor) {
      Type.getType(if (isOpen) method.owner else classOf[Object])
    }
    Models.iterator
      .filter(_._1 == method.owner.getName)
      .flatMap { case (_, module) =>
        val name = if (method.isConstructor) "create" else method.name
        Classes
          .of(module.getClass)
          .byName(name)
          .find(_.parameters == self ++: method.parameters)
          .map(module -> _)
      }
      .nextOption()
  }

  def isRoutine(method: Method): Boolean =
    method.is(Opcodes.ACC_NATIVE) && method.owner.getPackage == Strings.getClass.getPackage

  def isRare(method: Method): Boolean = method.isLibrary && Rare(method.fullName)

  /** Scala 2.12's mutable HashSet grows by adding its entries again, which cannot make it grow. */
  def isEnteredTwice(method: Method): Boolean =
    method.isLibrary && method.name.startsWith("addEntry")

  def isUnsupported(method: Method): Boolean = method.isLibrary &&
    Unsupported.exists(method.owner.getName.startsWith) && !Followed(method.fullName)

  /** Compiled code knows only the class of one of these. A row that asks for more defers. */
  def isOpaqueException(cls: Class[_]): Boolean =
    classOf[Throwable].isAssignableFrom(cls) && cls.getName.startsWith("java.")

  /** Whether code that uses a constant is compiled for that very one. */
  def shapesCode(target: AnyRef): Boolean = target match {
    case _: Class[_] | _: Pattern | _: DateTimeFormatter | _: Staged | _: Broadcast[_] => true
    case _: java.util.Locale | _: java.nio.charset.Charset | _: DataType => true
    case _: java.text.DecimalFormatSymbols => true
    case _ => false
  }
}
