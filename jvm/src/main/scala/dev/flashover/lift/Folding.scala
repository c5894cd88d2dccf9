package dev.flashover.lift

import java.math.MathContext
import java.nio.charset.Charset
import java.text.DecimalFormatSymbols
import java.time.Clock
import java.time.format.DateTimeFormatter
import java.time.temporal.{TemporalField, WeekFields}
import java.util.Locale
import java.util.regex.Pattern

import scala.reflect.ClassTag
import scala.util.matching.Regex

import org.apache.spark.broadcast.Broadcast
import org.apache.spark.sql.types.DataType
import org.apache.xbean.asm9.Type

import dev.flashover.lift.models.Planned

/** Answers the calls on constants that the JVM can make now, once for all rows. */
private[lift] final class Folding(machine: Machine) {
  import Folding._
  import machine.{calls, code, heap, snapshot}

  def apply(method: Method, arguments: Seq[Value]): Option[Value] =
    if (arguments.forall(isConstant)) fold(method, arguments)
    else {
      val isPlanned = method.owner == Planned.getClass
      val few = arguments.map(cases(_, isPlanned))
      def mayFold = isPure(method) && arguments.zip(few).forall { case (value, each) =>
        isConstant(value) || each.nonEmpty && !machine.shapes.asRef(value).nullable
      }
      val at = few.indexWhere(_.nonEmpty)
      if (at >= 0 && (isPlanned || Library.isRoutine(method) || mayFold)) {
        few(at).map(each => each(one => calls.direct(method, arguments.updated(at, one))))
      } else if (isPlanned) Gap(s"${Planned.subjectOf(method.name)} is not a constant")
      else None
    }

  /** `new`, where that gives a value. */
  def made(constructor: Method, arguments: Seq[Value]): Option[Value] =
    if (!isListed(constructor) || !arguments.forall(isConstant)) None
    else pure(constructor, arguments)

  /** Notes the strings that a call's result may be, where its arguments are a few constants. */
  def withTexts(method: Method, arguments: Seq[Value], result: Value): Value = result match {
    case text @ Ref(_, _, _, None) if isPure(method) && method.result == Text =>
      val choices = arguments.map(constantsOf)
      if (choices.map(_.size.toDouble).product > Shapes.MostTexts) text
      else {
        val all = choices.foldRight(Seq(List.empty[Value])) { (each, rest) =>
          each.flatMap(one => rest.map(one :: _))
        }
        val texts = all.flatMap(pure(method, _)).collect { case Const(found: String) => found }
        if (all.isEmpty || texts.size < all.size) text else text.copy(texts = Some(texts.toSet))
      }
    case _ => result
  }

  /** Empty if they are not known. */
  private def constantsOf(value: Value): Seq[Value] = value match {
    case Ref(origins, nullable, _, Some(texts)) if origins.forall(_.cls == classOf[String]) =>
      texts.toList.map(text => Const(text.intern())) ++ Option.when(nullable)(Value.Null)
    case _ => Seq(value).filter(isConstant)
  }

  private def pure(method: Method, arguments: Seq[Value]): Option[Value] =
    if (!arguments.forall(isImmutable)) None
    else snapshot.evaluate(method, arguments).toOption.filter(isImmutable)

  /** For a value that is one of a few constants, a way to write a case for each. */
  private def cases(value: Value, withTexts: Boolean): Option[(Value => Value) => Value] =
    Some(value).collect {
      case Ref(origins, _, _, _) if origins.forall(_.kind == Origin.Single) =>
        write => heap.split(heap.notNull(value))(identity)((one, _) => write(one))
      case Ref(_, _, _, Some(texts)) if texts.nonEmpty && withTexts =>
        write => {
          val text = heap.exactly(heap.notNull(value), classOf[String])
          def isIt(one: Value) = code.call("equal_strings", 'Z', text.reg, machine.regOf(one))
          machine.choose[Value](texts.toList.sorted.map(one => Const(one.intern())))(isIt)(write)
        }
    }

  private def fold(method: Method, arguments: Seq[Value]): Option[Value] = {
    def result = snapshot.evaluate(method, arguments)
    if (method.owner == Planned.getClass) Some(result match {
      case Right(value) => value
      case Left(gap: Gap) => throw gap
      case Left(failure) =>
        Gap(s"${Planned.subjectOf(method.name)} is not valid (${failure.getClass.getSimpleName})")
    })
    else if (isKept(method, arguments)) {
      val effect = lazyInitializer(method).filterNot(_.isLibrary).flatMap(Effects.within)
      effect.foreach(why => Gap(s"the lazy value $method $why"))
      Some(result.getOrElse(Gap(s"$method fails")))
    } else if (isPure(method)) pure(method, arguments)
    else None
  }
}

private object Folding {
  private val Text = Type.getType(classOf[String])

  /** By the start of `class.method`. */
  private val Pure = Seq(
    "java.lang.String.",
    "java.lang.Math.",
    "java.lang.Class.is",
    "java.lang.Class.getComponentType",
    "java.lang.Class.getName",
    "java.lang.Class.getSimpleName",
    "java.lang.Class.getSuperclass",
    "java.lang.Class.desiredAssertionStatus",
    "java.math.",
    "java.nio.charset.Charset.",
    "java.text.DecimalFormatSymbols.getInstance",
    "java.text.DecimalFormatSymbols.<init>",
    "java.time.",
    "java.util.Locale.",
    "java.util.regex.Pattern.",
    "java.util.regex.Matcher.quoteReplacement",
    "scala.collection.StringOps$.",
    "scala.collection.immutable.StringOps",
    "scala.math.BigDecimal",
    "scala.reflect.ClassTag$.apply",
    "org.apache.spark.sql.types.StructType.fieldIndex"
  ) ++ Value.Boxes.keys.map(box => s"${box.getName}.")

  /** These read the JVM's state, or may take long. */
  private val Exceptions = Set("repeat", "pow", "intern", "getInteger", "getLong", "getBoolean")

  private def isConstant(value: Value): Boolean =
    value.isInstanceOf[Known] || value.isInstanceOf[Const]

  private def isPure(method: Method): Boolean = method.result != Type.VOID_TYPE && isListed(method)

  private def isListed(method: Method): Boolean = method.isLibrary && !Exceptions(method.name) &&
    method.effect.isEmpty && Pure.exists(method.fullName.startsWith)

  /** Whether it gives what a constant keeps, or would make once and then keep. */
  private def isKept(method: Method, arguments: Seq[Value]): Boolean = arguments match {
    case _ if method.isStatic => false
    case Seq(Const(_: Broadcast[_])) => method.name == "value"
    case Seq(Const(_: java.util.Map[_, _])) if method.isLibrary =>
      Set("keySet", "values", "entrySet")(method.name)
    case Seq(Const(_: Enumeration)) if method.name == "values" => true
    case Seq(_) => lazyInitializer(method).nonEmpty
    case _ => false
  }

  private def lazyInitializer(getter: Method): Option[Method] = {
    val members = Classes.of(getter.owner).byName
    Seq("$lzycompute", "$lzycompute$1").flatMap(suffix => members(getter.name + suffix)).headOption
  }

  private def isImmutable(value: Value): Boolean = value match {
    case Const(_: DataType | _: WeekFields | _: TemporalField) => true
    case Const(_: DecimalFormatSymbols) => true // Its setters do not compile.
    case Const(_: Clock | _: Iterable[_]) => false
    case Const(_: Class[_] | _: Enum[_] | _: Enumeration#Value | _: ClassTag[_]) => true
    case Const(_: Pattern | _: Regex | _: Locale | _: Charset | _: DateTimeFormatter) => true
    case Const(_: BigDecimal | _: MathContext) => true
    case Const(number: java.math.BigDecimal) => number.precision <= 38
    case Const(target) if target != null =>
      val cls = target.getClass
      val isCompanion = cls.getName.startsWith("scala.") && cls.getName.endsWith("$")
      Value.isPlain(cls) || cls.getPackage == classOf[Clock].getPackage || isCompanion ||
      cls.getName == "scala.collection.immutable.StringOps"
    case _ => true
  }
}
