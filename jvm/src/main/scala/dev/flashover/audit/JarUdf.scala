package dev.flashover.audit

import java.util.Locale

import org.apache.spark.sql.catalyst.expressions.{Expression, Literal, ScalaUDF}
import org.apache.spark.sql.types._
import org.apache.xbean.asm9.Type

import dev.flashover.describe.Unsupported

/**
 * A UDF that was found in a jar.
 *
 * @param id    its class, or for a lambda the class that makes it and the name that it is given
 * @param names those by which a plan may show it
 * @param make  gives it, or its class if it is Hive's, and the JVM's type of its method; this
 *              initializes its class
 */
private[flashover] final case class JarUdf(
    id: String,
    names: Seq[String],
    place: String,
    make: () => (AnyRef, Type)
) {
  private lazy val (function, method) = make()

  def takesPrimitive: Seq[Boolean] = function match {
    case _: Class[_] => Nil
    case _ => method.getArgumentTypes.toSeq.map(_.getSort < Type.ARRAY)
  }

  /** Of its arguments and its result, where the JVM's types say. */
  def sqlTypes: (Seq[Option[DataType]], Option[DataType]) = {
    def of(jvm: Type) =
      JarUdf.Types.get(jvm.getClassName.stripPrefix("java.lang.").toLowerCase(Locale.ROOT))
    (method.getArgumentTypes.toSeq.map(of), of(method.getReturnType))
  }

  /** A call that only stands for the function, and must not run. */
  def anyCall: Expression = call(method.getArgumentTypes.toSeq.map(_ => Literal(null)), NullType)

  def call(arguments: Seq[Expression], result: DataType): Expression =
    function match {
      case hive: Class[_] => JarUdf.hiveCall(hive, arguments)
      case _ if arguments.size != method.getArgumentTypes.length =>
        throw new Unsupported(s"$id takes ${method.getArgumentTypes.length} arguments")
      case _ => ScalaUDF(JarUdf.asScala(function), result, arguments)
    }
}

private object JarUdf {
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
    "org.apache.hadoop.io.text" -> StringType,
    "byte[]" -> BinaryType,
    "java.sql.date" -> DateType,
    "java.sql.timestamp" -> TimestampType,
    "java.math.bigdecimal" -> DecimalType.SYSTEM_DEFAULT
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

  /** By name, since Hive may not be installed. */
  private def hiveCall(function: Class[_], arguments: Seq[Expression]): Expression = {
    def make(name: String, values: AnyRef*) = Class
      .forName(s"org.apache.spark.sql.hive.$name")
      .getConstructors
      .head
      .newInstance(values: _*)
      .asInstanceOf[AnyRef]
    val isGeneric = function.getMethods.exists(_.getName == "getDisplayString")
    val wrapper = make("HiveShim$HiveFunctionWrapper", function.getName, null, null)
    make(if (isGeneric) "HiveGenericUDF" else "HiveSimpleUDF", function.getName, wrapper, arguments)
      .asInstanceOf[Expression]
  }
}
