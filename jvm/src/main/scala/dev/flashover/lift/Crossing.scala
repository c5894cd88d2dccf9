package dev.flashover.lift

import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema
import org.apache.spark.sql.types._
import org.apache.xbean.asm9.{Opcodes, Type}

import dev.flashover.describe.Describe
import dev.flashover.lift.models.Conversions

/**
 * Writes the code around a function, which takes Spark's values apart and puts them together.
 *
 * Every value here is a reference, so primitives are boxed. One of Spark's is as
 * `src/front/jvm/crossing.h` says. An exception defers, as there is no handler out here.
 */
private[lift] final class Crossing(val machine: Machine) {
  import machine.{calls, code, heap, regOf, shapes}

  private val AnyObject = Type.getType(classOf[Object])

  /** Gives what `write` does a place of its own, and keeps its result in use. */
  def apart(key: Any)(write: => Value): Value = {
    val result = machine.insisting(machine.apart(key)(write))
    machine.frame.stack ::= result
    result
  }

  def argument(index: Int, dataType: DataType): Value = read("argument", dataType, index)

  def give(value: Value, dataType: DataType): Unit =
    code.add("result", regOf(stored(value, dataType, nullable = true)))

  def field(struct: Value, of: StructType, index: Int): Value =
    read("field", of(index).dataType, Describe.dataType(of), bytes(struct), index)

  def count(array: Value): Value = Num('I', code.call("array_count", 'I', bytes(array)))
  def keys(map: Value): Value = view(code.call("map_keys", 'T', bytes(map)))
  def values(map: Value): Value = view(code.call("map_values", 'T', bytes(map)))

  def item(array: Value, itemType: DataType, index: Value): Value =
    read("item", itemType, Describe.dataType(itemType), bytes(array), regOf(index))

  def struct(of: StructType, fields: Seq[Value]): Value = {
    val checked = fields.zip(of).map { case (value, field) =>
      regOf(stored(value, field.dataType, field.nullable))
    }
    view(code.compute("struct", 'T', Describe.dataType(of) +: checked: _*))
  }

  /** One of Spark's arrays, from one of the JVM's. */
  def array(items: Value, itemType: DataType, nullable: Boolean)(convert: Value => Value): Value = {
    val (described, length) = (Describe.dataType(itemType), heap.arrays.length(items))
    val draft = code.compute("draft", 'T', described, regOf(length))
    machine.repeat(length) { index =>
      val item = apart("item")(heap.arrays.load(items, index) match {
        case number if number.sort != 'L' =>
          heap.box(number, Type.getType(shapes.asRef(items).origins.head.cls.getComponentType))
        case other => other
      })
      code.add(
        "put",
        draft,
        described,
        regOf(index),
        regOf(stored(apart("converted")(convert(item)), itemType, nullable)))
    }
    code.add("finish", draft, described)
    view(draft)
  }

  /** One of Spark's maps, from one of Scala's or Java's. */
  def map(entries: Value, of: MapType)(key: Value => Value, value: Value => Value): Value = {
    val keys = apart("keys")(array(convert("keysOf", entries), of.keyType, nullable = false)(key))
    val values = apart("values")(
      array(convert("valuesOf", entries), of.valueType, of.valueContainsNull)(value))
    view(code.call("map_of", 'T', bytes(keys), bytes(values)))
  }

  /** One of the JVM's arrays, from one of Spark's. */
  def javaArray(array: Value, itemType: DataType, cls: Class[_])(convert: Value => Value): Value = {
    val items = apart("array")(heap.arrays.make(cls, count(array)))
    machine.repeat(count(array)) { index =>
      val converted = apart("item")(convert(item(array, itemType, index)))
      heap.arrays.store(
        items,
        index,
        calls.lambdas.adapt(converted, AnyObject, Type.getType(cls), cls))
    }
    items
  }

  def arrayOf(cls: Class[_], items: Seq[Value]): Value = {
    val array = apart("array")(heap.arrays.make(cls, Value.int(items.size)))
    for ((item, index) <- items.zipWithIndex) heap.arrays.store(array, Value.int(index), item)
    array
  }

  def row(schema: StructType, fields: Seq[Value]): Value =
    call(
      method(classOf[GenericRowWithSchema], "<init>", 2),
      arrayOf(classOf[Object], fields),
      Const(schema))

  /** Null for null, and otherwise what `write` makes of the value. */
  def unlessNull(value: Value)(write: Value => Value): Value = value match {
    case Const(null) => value
    case Ref(origins, true, _, _) =>
      machine.choose(Seq(true, false))(_ => heap.test(value, Set.empty, orNull = true)) { isNull =>
        if (isNull) Value.Null else write(heap.narrow(value, origins))
      }
    case _ => write(value)
  }

  def isNull(value: Value): Value = value match {
    case Ref(_, true, _, _) =>
      Num('I', code.compute("convert", 'I', heap.test(value, Set.empty, orNull = true)))
    case _ => Value.truth(value == Value.Null)
  }

  /** The method of that name that has `count` parameters which `fits` accepts. */
  def method(
      owner: Class[_],
      name: String,
      count: Int,
      fits: Method => Boolean = _ => true): Method =
    Classes
      .of(owner)
      .find(
        name,
        found => found.parameters.size == count && !found.is(Opcodes.ACC_BRIDGE) && fits(found))
      .getOrElse(Gap(s"${Classes.nameOf(owner)}.$name cannot be found"))

  /** Calls any method or constructor. A receiver comes first. */
  def call(method: Method, arguments: Value*): Value = apart(method) {
    val (receiver, rest) = arguments.splitAt(arguments.size - method.parameters.size)
    val passed = rest.zip(method.parameters).map { case (value, wanted) =>
      if (value.sort == 'L') calls.lambdas.adapt(value, AnyObject, wanted, method.owner) else value
    }
    if (method.isConstructor) calls.construct(method, passed)
    else {
      val self = receiver.map(value => heap.notNull(heap.cast(value, method.owner)))
      val result =
        if (method.isStatic) calls.direct(method, passed) else calls.virtual(method, self ++ passed)
      calls.lambdas.adapt(result, method.result, AnyObject, method.owner)
    }
  }

  def send(receiver: Value, owner: Class[_], name: String, arguments: Value*): Value =
    call(method(owner, name, arguments.size), receiver +: arguments: _*)

  def convert(name: String, arguments: Value*): Value =
    send(Const(Conversions), Conversions.getClass, name, arguments: _*)

  def unbox(value: Value, sort: Char): Value = heap.unbox(heap.notNull(value), sort)

  private def read(instruction: String, dataType: DataType, operands: Any*): Value =
    if (dataType == NullType) Value.Null
    else {
      val origin = shapes.plain(classFor(dataType))
      val reg = code.compute(instruction, 'L', origin.tag +: operands: _*)
      val value = origin.ref(reg).copy(nullable = true)
      // The user may write to an array of bytes, so it cannot be a view of a column.
      if (dataType == BinaryType) unlessNull(value)(heap.arrays.duplicate) else value
    }

  private def stored(value: Value, dataType: DataType, nullable: Boolean): Value = {
    val exact = heap.exactly(value, classFor(dataType))
    if (nullable) exact else heap.notNull(exact)
  }

  private def bytes(nested: Value): Int = code.call("bytes", 'T', regOf(nested))
  private def view(bytes: Int): Value =
    heap.tagged(shapes.plain(classOf[Array[Byte]]), code.call("view", 'L', bytes))

  private def classFor(dataType: DataType): Class[_] = dataType match {
    case BooleanType => classOf[java.lang.Boolean]
    case ByteType => classOf[java.lang.Byte]
    case ShortType => classOf[java.lang.Short]
    case IntegerType | DateType => classOf[Integer]
    case LongType | TimestampType | TimestampNTZType => classOf[java.lang.Long]
    case FloatType => classOf[java.lang.Float]
    case DoubleType => classOf[java.lang.Double]
    case _: DecimalType => classOf[java.math.BigDecimal]
    case BinaryType | _: ArrayType | _: MapType | _: StructType => classOf[Array[Byte]]
    case _ if Describe.isVector(dataType) => classOf[Array[Byte]]
    case _ if Describe.dataType(dataType) == "string" => classOf[String]
    case _ => Gap(s"the type ${dataType.simpleString} is not supported in a UDF")
  }
}
