package dev.flashover.lift

import java.lang.reflect.{Method => ReflectedMethod}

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
      val function = call.reusing(ask(evaluator, "function"))
      chosen match {
        case method: ReflectedMethod => call.simple(function, method)
        case inspector =>
          call.generic(
            function,
            ask(evaluator, "argumentInspectors").asInstanceOf[Array[AnyRef]],
            inspector)
      }
    }
  }

  private final class Call(crossing: Crossing, values: Seq[Value]) {
    import crossing.{apart, machine, unlessNull}

    /**
     * Many keep one Writable for their results. So each row has a copy of the function, with a new
     * Writable that it must set before it reads.
     */
    def reusing(function: AnyRef): Value = {
      val fields = Classes.of(function.getClass).fields
      def reused(field: Field) = Option(Memory.get(function, field)).collect {
        case kept: Writable if Reusable(kept.getClass.getSimpleName) => kept
      }
      if (!fields.exists(reused(_).nonEmpty)) Const(function)
      else {
        val (self, origin) = made(function.getClass, "function")
        origin.isReadOnly = false
        for (field <- fields) {
          machine.heap.put(
            self,
            field,
            reused(field).fold(machine.snapshot.field(function, field)) { kept =>
              val (writable, own) = made(Library.standInFor(kept).getClass, field)
              own.carriesOver = true
              writable
            }
          )
        }
        origin.isReadOnly = true
        self
      }
    }

    private def made(cls: Class[_], key: Any): (Value, Origin) = {
      val origin =
        machine.frame.memo(key)(machine.shapes.newOrigin(cls, Origin.Made, Classes.of(cls).fields))
      (apart(key -> "held")(machine.heap.allocate(origin)), origin)
    }

    def simple(function: Value, reflected: ReflectedMethod): Value = {
      if (reflected.isVarArgs) Gap("its method takes any number of arguments")
      val passed = reflected.getParameterTypes.toSeq.zipWithIndex.map { case (cls, at) =>
        apart(at)(toHive(values(at), arguments(at).dataType, cls))
      }
      val method = Classes
        .of(reflected.getDeclaringClass)
        .resolve(reflected.getName, Type.getMethodDescriptor(reflected))
        .get
      val result = crossing.call(method, (if (method.isStatic) passed else function +: passed): _*)
      fromHive(result, resultType, classOf[Writable].isAssignableFrom(reflected.getReturnType))
    }

    def generic(function: Value, inspectors: Array[AnyRef], resultInspector: AnyRef): Value = {
      val deferred = load("ql/udf/generic/GenericUDF$DeferredJavaObject")
      val passed = inspectors.toSeq.zipWithIndex.map { case (inspector, at) =>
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

    private def toHive(value: Value, dataType: DataType, cls: Class[_]): Value = dataType match {
      case ArrayType(of, _) if cls == classOf[Object] =>
        unlessNull(value)(array =>
          crossing.convert("toList", crossing.javaArray(array, of, cls)(toHive(_, of, cls))))
      case _ =>
        val forms = Simple.getOrElse(
          dataType,
          Gap(s"the type ${dataType.simpleString} is not supported in a Hive UDF"))
        val plain: Class[_] = forms._1
        val box = if (plain.isPrimitive) Value.boxOf(Type.getType(plain)) else plain
        if (cls == classOf[Object] || cls == plain || cls == box) value
        else if (forms._2.isAssignableFrom(cls)) {
          unlessNull(value)(
            crossing
              .call(crossing.method(cls, "<init>", 1, _.parameters == Seq(Type.getType(plain))), _))
        } else Gap(s"Hive converts its ${dataType.simpleString} to ${cls.getSimpleName}")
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

  /** For each type that compiles, its class in Java and as a Writable. */
  private val Simple: Map[DataType, (Class[_], Class[_])] = Map(
    StringType -> (classOf[String], classOf[Text]),
    BooleanType -> (classOf[Boolean], classOf[BooleanWritable]),
    IntegerType -> (classOf[Int], classOf[IntWritable]),
    LongType -> (classOf[Long], classOf[LongWritable]),
    FloatType -> (classOf[Float], classOf[FloatWritable]),
    DoubleType -> (classOf[Double], classOf[DoubleWritable])
  )

  private val Reusable = Simple.values.map(_._2.getSimpleName).toSet

  private def ask(target: AnyRef, name: String): AnyRef =
    Memory.callable(Classes.of(target.getClass).find(name, _.parameters.isEmpty).get).invoke(target)
}
