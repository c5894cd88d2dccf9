package dev.flashover.audit

import java.io.File
import java.net.URLClassLoader

import scala.jdk.CollectionConverters._
import scala.util.control.NonFatal

import com.fasterxml.jackson.databind.ObjectMapper
import org.apache.spark.sql.catalyst.expressions.{BoundReference, ScalaUDF}
import org.apache.spark.sql.types._
import org.apache.xbean.asm9.Type

import dev.flashover.bridge.Library
import dev.flashover.describe.{Describe, ExpressionDescriber, Unsupported}

/** For `flashover qualify --udfs`: `JarCheck OUT.json JAR...` says which of the jars' UDFs compile. */
object JarCheck {
  private val Types = Map[String, DataType](
    "boolean" -> BooleanType,
    "byte" -> ByteType,
    "short" -> ShortType,
    "int" -> IntegerType,
    "integer" -> IntegerType,
    "long" -> LongType,
    "float" -> FloatType,
    "double" -> DoubleType,
    "string" -> StringType,
    "byte[]" -> BinaryType,
    "java.sql.date" -> DateType,
    "java.sql.timestamp" -> TimestampType,
    "java.math.bigdecimal" -> DecimalType.SYSTEM_DEFAULT
  )

  def main(arguments: Array[String]): Unit = {
    sys.props -= "spark.master" // so that a class which starts a session as it loads fails instead
    val jars = arguments.tail
    val loader = new URLClassLoader(jars.map(new File(_).toURI.toURL), getClass.getClassLoader)
    Thread.currentThread.setContextClassLoader(loader)
    val verdicts = jars.flatMap(new JarUdfs(loader).in).map { udf =>
      val (compiles, reason) = judge(udf)
      Map(
        "names" -> udf.names.asJava,
        "compiles" -> compiles.orNull,
        "reason" -> reason.fold("")(why => s"in ${udf.place}: $why")).asJava
    }
    new ObjectMapper().writeValue(new File(arguments.head), verdicts)
  }

  /** None if the jar does not settle it. */
  private def judge(udf: JarUdf): (Option[java.lang.Boolean], Option[String]) =
    try {
      val (function, method) = udf.make()
      val inputs = method.getArgumentTypes.toSeq.zipWithIndex.map { case (argument, at) =>
        BoundReference(at, typeOf(argument), nullable = true)
      }
      val why = refusal(ScalaUDF(asScala(function), typeOf(method.getReturnType), inputs))
      (Some(why.isEmpty), why)
    } catch {
      case unknown: Unsupported => (None, Some(unknown.reason))
      case failure @ (NonFatal(_) | _: LinkageError) =>
        (None, Some(s"loading it failed (${Option(failure.getCause).getOrElse(failure)})"))
    }

  private def typeOf(jvm: Type): DataType = Types.getOrElse(
    jvm.getClassName.stripPrefix("java.lang.").toLowerCase(java.util.Locale.ROOT),
    throw new Unsupported(s"a jar does not say which SQL type its ${jvm.getClassName} is")
  )

  /** With the wrapper that `udf` puts around one of Java's. */
  private def asScala(function: AnyRef): AnyRef =
    Class
      .forName("org.apache.spark.sql.functions")
      .getMethods
      .find { method =>
        val first = method.getParameterTypes.headOption.filter(_.getSimpleName.startsWith("UDF"))
        method.getName == "udf" && first.exists(_.isInstance(function))
      }
      .fold(function) { udf =>
        val made = udf.invoke(null, function, NullType)
        made.getClass.getMethod("f").invoke(made)
      }

  private def refusal(call: ScalaUDF): Option[String] =
    try {
      val types =
        Describe.list("types", call.children.map(input => Describe.dataType(input.dataType)))
      val output = Describe.list("output", new ExpressionDescriber().describe(call))
      Library.refusal(Describe.list("segment", types, output))
    } catch { case refused: Unsupported => Some(refused.reason) }
}
