package dev.flashover.lift

import scala.collection.mutable

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator
import org.apache.spark.sql.catalyst.expressions.objects._
import org.apache.spark.sql.catalyst.util.GenericArrayData
import org.apache.spark.sql.types._
import org.apache.xbean.asm9.Type

import dev.flashover.lift.models.Conversions

/** Compiles the expressions with which Spark's encoders build the user's objects and read them. */
private[lift] final class Encoders(crossing: Crossing) {
  import crossing.{apart, convert, machine, send, unlessNull}
  import machine.{heap, snapshot}

  private val converters = new Converters(crossing, hasJavaTime = false)

  /** `inputs` are what its BoundReferences stand for. */
  def apply(expression: Expression, inputs: Seq[Value]): Value =
    new Evaluation(inputs, Map.empty)(expression)

  private final class Evaluation(inputs: Seq[Value], variables: Map[Long, Value]) {
    def apply(expression: Expression): Value = apart(Const(expression))(expression match {
      case input: BoundReference => inputs(input.ordinal)
      case variable: LambdaVariable => variables(variable.id)
      case Literal(null, _) => Value.Null
      case Literal(value: AnyRef, _: ObjectType | BooleanType | IntegerType) =>
        snapshot.constant(value)
      case _: Alias | _: TaggingExpression => apply(expression.children.head)
      case cast: Cast if DataType.equalsStructurally(cast.child.dataType, cast.dataType, true) =>
        apply(cast.child)
      case overflow: CheckOverflow => apply(overflow.child)
      case assertion: AssertNotNull => heap.notNull(apply(assertion.child))
      case IsNull(value) => heap.box(crossing.isNull(apply(value)), Type.BOOLEAN_TYPE)
      case IsNotNull(value) =>
        machine.branch(crossing.isNull(apply(value)))(Const(Boolean.box(false)))(
          Const(Boolean.box(true)))
      case If(IsNull(value), yes, no) =>
        machine.branch(crossing.isNull(apply(value)))(apply(yes))(apply(no))
      case If(test, yes, no) =>
        machine.branch(crossing.unbox(apply(test), 'I'))(apply(yes))(apply(no))
      case get: GetStructField =>
        present(get.child)(crossing.field(_, get.childSchema, get.ordinal))
      case MapKeys(map) => present(map)(crossing.keys)
      case MapValues(map) => present(map)(crossing.values)
      case struct: CreateNamedStruct => crossing.struct(struct.dataType, struct.valExprs.map(apply))
      case row: CreateExternalRow => crossing.row(row.schema, row.children.map(apply))
      case get: GetExternalRowField =>
        heap.notNull(
          send(apply(get.child), classOf[org.apache.spark.sql.Row], "get", Value.int(get.index)))
      case wrap: WrapOption => convert("wrapOption", apply(wrap.child))
      case unwrap: UnwrapOption => present(unwrap.child)(convert("unwrapOption", _))
      case check: ValidateExternalType => heap.cast(apply(check.child), boxedClass(check.dataType))
      case items: MapObjects => present(items.inputData)(collection(items, _))
      case map: CatalystToExternalMap => present(map.inputData)(scalaMap(map, _))
      case map: ExternalMapToCatalyst =>
        present(map.inputData)(
          crossing.map(_, map.dataType)(
            within(map.keyLoopVar, map.keyConverter),
            within(map.valueLoopVar, map.valueConverter)))
      case bean: InitializeJavaBean => present(bean.beanInstance)(filled(bean, _))
      case call: Invoke => invoke(call)
      case call: StaticInvoke => invokeStatic(call)
      case call: NewInstance if call.cls == classOf[GenericArrayData] =>
        present(call.arguments.head)(sqlArray(_, call.dataType))
      case call: NewInstance if call.outerPointer.isEmpty =>
        withArguments(call)(crossing.call(methodFor(call.cls, "<init>", call.arguments), _: _*))
      case _ => Gap(s"its encoder's ${expression.prettyName} is not supported")
    })

    private def present(value: Expression)(write: Value => Value): Value =
      unlessNull(apply(value))(write)

    private def within(variable: LambdaVariable, body: Expression)(value: Value): Value =
      new Evaluation(inputs, variables.updated(variable.id, value))(body)

    /** A call gives null for a null argument if it says so, or if the parameter is a primitive. */
    private def withArguments(call: InvokeLike)(write: Seq[Value] => Value): Value = {
      def from(left: List[Expression], done: Vector[Value]): Value = left match {
        case Nil => write(done)
        case next :: rest if call.propagateNull || CodeGenerator.isPrimitiveType(next.dataType) =>
          present(next)(value => from(rest, done :+ value))
        case next :: rest => from(rest, done :+ apply(next))
      }
      from(call.arguments.toList, Vector.empty)
    }

    private def invoke(call: Invoke): Value =
      (call.targetObject, call.targetObject.dataType, call.functionName) match {
        case (items: MapObjects, ArrayType(of, _), name) if items.customCollectionCls.isEmpty =>
          val cls = if (name == "array") boxedClass(of) else CodeGenerator.javaClass(of)
          present(items.inputData)(
            crossing.javaArray(_, items.loopVar.dataType, cls)(
              within(items.loopVar, items.lambdaFunction)))
        case (made: NewInstance, _, "deserialize")
            if classOf[UserDefinedType[_]].isAssignableFrom(made.cls) =>
          present(call.arguments.head)(converters.toVector(_, userType(made)))
        case (made: NewInstance, _, "serialize")
            if classOf[UserDefinedType[_]].isAssignableFrom(made.cls) =>
          present(call.arguments.head)(converters.fromVector(_, userType(made)))
        case (target, _: StringType, "toString") => apply(target)
        case (target, _: DecimalType, "toJavaBigDecimal") => apply(target)
        case (target, _: DecimalType, "toBigDecimal") => present(target)(convert("toBigDecimal", _))
        case (target, schema: StructType, "isNullAt") =>
          val index = call.arguments.head.eval().asInstanceOf[Int]
          present(target)(struct =>
            heap.box(crossing.isNull(crossing.field(struct, schema, index)), Type.BOOLEAN_TYPE))
        case (target, ObjectType(cls), name) =>
          val encoded = scala.reflect.NameTransformer.encode(name)
          present(target) { self =>
            withArguments(call)(arguments =>
              crossing.call(methodFor(cls, encoded, call.arguments), self +: arguments: _*))
          }
        case (_, other, name) =>
          Gap(s"its encoder's $name for ${other.simpleString} is not supported")
      }

    private def invokeStatic(call: StaticInvoke): Value = withArguments(call) { arguments =>
      val owner = call.staticObject
      (owner.getSimpleName.stripSuffix("$"), call.functionName) match {
        case _ if !owner.getName.startsWith("org.apache.spark.") =>
          val method = methodFor(owner, call.functionName, call.arguments)
          val module =
            Option.unless(method.isStatic)(snapshot.static(Classes.of(owner).static("MODULE$").get))
          crossing.call(method, module ++: arguments: _*)
        case ("UTF8String", "fromString") => arguments.head
        case ("Decimal", "apply" | "fromDecimal") => convert("fromDecimal", arguments.head)
        case ("UnsafeArrayData", "fromPrimitiveArray") | ("ArrayData", "toArrayData") =>
          sqlArray(arguments.head, call.dataType)
        case ("DateTimeUtils", name) if Classes.of(Conversions.getClass).byName(name).nonEmpty =>
          convert(name, arguments: _*)
        case (_, name) => Gap(s"its encoder's $name is not supported")
      }
    }

    private def sqlArray(items: Value, dataType: DataType): Value = {
      val ArrayType(of, nullable) = dataType: @unchecked
      crossing.array(convert("itemsOf", items, Value.truth(false)), of, nullable)(identity)
    }

    private def collection(items: MapObjects, input: Value): Value = {
      val each = within(items.loopVar, items.lambdaFunction) _
      (items.inputData.dataType, items.customCollectionCls, items.dataType) match {
        case (ObjectType(declared), None, ArrayType(of, nullable)) =>
          crossing.array(
            convert("itemsOf", heap.cast(input, declared), Value.truth(false)),
            of,
            nullable)(each)
        case (ArrayType(of, _), Some(cls), _) =>
          wrapperOf(cls) match {
            case Some(wrapper) =>
              val item = items.lambdaFunction
              val itemClass =
                if (item.nullable) boxedClass(item.dataType)
                else CodeGenerator.javaClass(item.dataType)
              ask(cls, wrapper, crossing.javaArray(input, of, itemClass)(each))
            case None => build(cls, input)(index => each(crossing.item(input, of, index)))
          }
        case (other, _, _) =>
          Gap(s"its encoder's collection of ${other.simpleString} is not supported")
      }
    }

    private def scalaMap(map: CatalystToExternalMap, input: Value): Value = {
      val (keys, values) = (crossing.keys(input), crossing.values(input))
      build(map.collClass, keys) { index =>
        val key = within(map.keyLoopVar, map.keyLambdaFunction)(
          crossing.item(keys, map.keyLoopVar.dataType, index))
        convert(
          "pair",
          key,
          within(map.valueLoopVar, map.valueLambdaFunction)(
            crossing.item(values, map.valueLoopVar.dataType, index)))
      }
    }

    /** A collection with an item for each of an array's, made as Spark makes one of that class. */
    private def build(cls: Class[_], array: Value)(item: Value => Value): Value = {
      def fill(add: Value => Value): Unit =
        machine.repeat(crossing.count(array))(index => add(apart("item")(item(index))))
      if (cls == classOf[java.util.List[_]]) {
        val list = crossing.call(crossing.method(classOf[java.util.ArrayList[_]], "<init>", 0))
        fill(send(list, classOf[java.util.Collection[_]], "add", _))
        list
      } else {
        val (builder, owner) = (ask(cls, "newBuilder"), classOf[mutable.Builder[_, _]])
        val hint = crossing.method(owner, "sizeHint", 1, _.parameters == Seq(Type.INT_TYPE))
        crossing.call(hint, builder, crossing.count(array))
        fill(send(builder, owner, "$plus$eq", _))
        send(builder, owner, "result")
      }
    }

    /** A setter is not called with null. */
    private def filled(bean: InitializeJavaBean, instance: Value): Value = {
      for ((setter, value) <- bean.setters) {
        unlessNull(apply(value))(
          crossing.call(methodFor(boxedClass(bean.dataType), setter, Seq(value)), instance, _))
      }
      instance
    }
  }

  private def companionOf(cls: Class[_]): Class[_] =
    Classes.load(s"${Type.getInternalName(cls)}$$", cls)

  /** Calls a method of a collection's companion. */
  private def ask(cls: Class[_], name: String, arguments: Value*): Value = {
    val companion = companionOf(cls)
    send(
      snapshot.static(Classes.of(companion).static("MODULE$").get),
      companion,
      name,
      arguments: _*)
  }

  /** For a collection that only wraps an array, the method of its companion that does so. */
  private def wrapperOf(cls: Class[_]): Option[String] =
    if (!cls.getName.startsWith("scala.")) None
    else Seq("make", "unsafeWrapArray").find(Classes.of(companionOf(cls)).byName(_).nonEmpty)

  private def userType(made: NewInstance): UserDefinedType[_] =
    made.cls.getConstructor().newInstance().asInstanceOf[UserDefinedType[_]]

  private def boxedClass(dataType: DataType): Class[_] = CodeGenerator.javaClass(dataType) match {
    case primitive if primitive.isPrimitive => Value.boxOf(Type.getType(primitive))
    case other => other
  }

  /** The overload whose parameters are just the arguments' types, or else one that takes them. */
  private def methodFor(owner: Class[_], name: String, arguments: Seq[Expression]): Method = {
    def takes(test: (Class[_], DataType) => Boolean)(method: Method) =
      method.parameters.size == arguments.size &&
        method.parameters.zip(arguments).forall { case (wanted, passed) =>
          test(Classes.load(wanted, owner), passed.dataType)
        }
    Classes.of(owner).find(name, takes(_ == CodeGenerator.javaClass(_))).getOrElse {
      crossing.method(
        owner,
        name,
        arguments.size,
        takes((wanted, passed) =>
          wanted == CodeGenerator.javaClass(passed) || wanted.isAssignableFrom(boxedClass(passed))))
    }
  }
}
