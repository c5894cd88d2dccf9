package dev.flashover.lift

import java.lang.reflect.{Method => ReflectedMethod, ParameterizedType, Type => ReflectedType}

import org.apache.hadoop.io._
import org.apache.spark.sql.catalyst.expressions.{BoundReference, Expression}
import org.apache.spark.sql.types._
import org.apache.xbean.asm9.Type

import dev.flashover.SparkRelease

/**
 * A Hive `UDF` or `GenericUDF`. Spark's own evaluator picks the method and initializes the object.
 * Hive may not be installed, so its classes are reached by name.
 */
private final class HiveCallee(udf: Expression) extends Callee {
  import HiveCallee._

  override def arguments: Seq[Expression] = udf.children
  override def resultType: DataType = udf.dataType
  override private[lift] def key: Any = ()

  /** Hive tells a function which of its arguments are constants. */
  override private[lift] def captured: AnyRef = udf.withNewChildren(arguments.zipWithIndex.map {
    case (argument, at) =>
      if (argument.foldable) argument else BoundReference(at, argument.dataType, nullable = true)
  })

  override private[lift] def prepare(copy: AnyRef): (Crossing, Seq[Value]) => Value = {
    val evaluator = if (SparkRelease.since("3.5.0")) ask(copy, "evaluator") else copy
    val isSimple = copy.getClass.getSimpleName == "HiveSimpleUDF"
    val chosen = ask(evaluator, if (isSimple) "method" else "returnInspector")
    (crossing, values) => {
      val call = new Call(crossing, values)
      val function = Const(ask(evaluator, "function"))
      chosen match {
        case method: ReflectedMethod => call.simple(function, method)
        case inspector =>
          val inspectors = ask(evaluator, "argumentInspectors") match {
            case array: Array[AnyRef] => array.toSeq
            case others => others.asInstanceOf[Seq[AnyRef]]
          }
          call.generic(function, inspectors, inspector)
      }
    }
  }

  private final class Call(crossing: Crossing, values: Seq[Value]) {
    import crossing.{apart, machine, unlessNull}

    def simple(function: Value, reflected: ReflectedMethod): Value = {
      if (reflected.isVarArgs) Gap("its method takes any number of arguments")
      val passed = reflected.getGenericParameterTypes.toSeq.zipWithIndex.map { case (wanted, at) =>
        apart(at)(toHive(values(at), arguments(at).dataType, wanted))
      }
      val method = Classes
        .of(reflected.getDeclaringClass)
        .resolve(reflected.getName, Type.getMethodDescriptor(reflected))
        .get
      val result = crossing.call(method, (if (method.isStatic) passed else function +: passed): _*)
      fromHive(result, resultType, holdsWritables(reflected.getGenericReturnType))
    }

    def generic(function: Value, inspectors: Seq[AnyRef], resultInspector: AnyRef): Value = {
      val deferred = load("ql/udf/generic/GenericUDF$DeferredJavaObject")
      val passed = inspectors.zipWithIndex.map { case (inspector, at) =>
        val isConstant =
          load("serde2/objectinspector/ConstantObjectInspector").isInstance(inspector)
        apart(at) {
          val value =
            if (isConstant) machine.snapshot.constant(ask(inspector, "getWritableConstantValue"))
            else toHive(values(at), arguments(at).dataType, classOf[Object])
          crossing.call(crossing.method(deferred, "<init>", 1), value)
        }
      }
      val array = crossing.arrayOf(load("ql/udf/generic/GenericUDF$DeferredObject"), passed)
      fromHive(
        crossing.send(function, load("ql/udf/generic/GenericUDF"), "evaluate", array),
        resultType,
        isWritable(resultInspector))
    }

    private def isWritable(inspector: AnyRef): Boolean = inspector.getClass.getSimpleName match {
      case "StandardListObjectInspector" =>
        isWritable(ask(inspector, "getListElementObjectInspector"))
      case name if Inspector.matches(name) => name.startsWith("Writable")
      case name => Gap(s"its result's $name is not supported")
    }

    private def holdsWritables(declared: ReflectedType): Boolean = declared match {
      case ListOf(item) if item != declared => holdsWritables(item)
      case cls: Class[_] => classOf[Writable].isAssignableFrom(cls)
      case _ => false
    }

    private def toHive(value: Value, dataType: DataType, wanted: ReflectedType): Value =
      (dataType, wanted) match {
        case (ArrayType(of, _), ListOf(item)) =>
          unlessNull(value) { array =>
            crossing.convert(
              "toList",
              crossing.javaArray(array, of, classOf[Object])(toHive(_, of, item)))
          }
        case (_, cls: Class[_]) =>
          val forms = Simple.getOrElse(
            dataType,
            Gap(s"the type ${dataType.simpleString} is not supported in a Hive UDF"))
          val plain: Class[_] = forms._1
          val box = if (plain.isPrimitive) Value.boxOf(Type.getType(plain)) else plain
          if (cls == classOf[Object] || cls == plain || cls == box) value
          else if (forms._2.isAssignableFrom(cls)) {
            unlessNull(value)(crossing
              .call(crossing.method(cls, "<init>", 1, _.parameters == Seq(Type.getType(plain))), _))
          } else Gap(s"Hive converts its ${dataType.simpleString} to ${cls.getSimpleName}")
        case _ => Gap(s"Hive converts its ${dataType.simpleString} to ${wanted.getTypeName}")
      }

    private def fromHive(result: Value, dataType: DataType, isWritable: Boolean): Value =
      unlessNull(result) { value =>
        dataType match {
          case ArrayType(of, nullable) =>
            val list = machine.heap.cast(value, classOf[java.util.List[_]])
            crossing.array(crossing.convert("itemsOf", list, Value.truth(false)), of, nullable)(
              fromHive(_, of, isWritable))
          case _ if !Simple.contains(dataType) =>
            Gap(s"the type ${dataType.simpleString} is not supported in a Hive UDF")
          case _ => if (isWritable) crossing.convert("fromWritable", value) else value
        }
      }

    private def load(name: String): Class[_] =
      Classes.load(s"org/apache/hadoop/hive/$name", udf.getClass)
  }
}

private object HiveCallee {
  val Names: Set[String] =
    Set("HiveSimpleUDF", "HiveGenericUDF").map(name => s"org.apache.spark.sql.hive.$name")

  private val Inspector = "(Java|Writable)(String|Boolean|Int|Long|Float|Double)ObjectInspector".r

  private val Lists =
    Set[ReflectedType](classOf[java.util.List[_]], classOf[java.util.ArrayList[_]])

  /** For each type that compiles, its class in Java and as a Writable. */
  private val Simple: Map[DataType, (Class[_], Class[_])] = Map(
    StringType -> (classOf[String], classOf[Text]),
    BooleanType -> (classOf[Boolean], classOf[BooleanWritable]),
    IntegerType -> (classOf[Int], classOf[IntWritable]),
    LongType -> (classOf[Long], classOf[LongWritable]),
    FloatType -> (classOf[Float], classOf[FloatWritable]),
    DoubleType -> (classOf[Double], classOf[DoubleWritable])
  )

  /** What Hive puts in a list that it passes as this type. */
  private object ListOf {
    def unapply(declared: ReflectedType): Option[ReflectedType] = declared match {
      case list: ParameterizedType if Lists(list.getRawType) =>
        list.getActualTypeArguments.headOption
      case _ => Option.when(declared == classOf[Object])(declared)
    }
  }

  private def ask(target: AnyRef, name: String): AnyRef = {
    val getter = Classes.of(target.getClass).find(name, _.parameters.isEmpty).get
    Memory.call(getter, target, Nil).asInstanceOf[AnyRef]
  }
}
