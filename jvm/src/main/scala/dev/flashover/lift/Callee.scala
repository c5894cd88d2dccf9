package dev.flashover.lift

import org.apache.spark.api.java.function.FilterFunction
import org.apache.spark.sql.catalyst.encoders.ExpressionEncoder
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.objects.{Invoke, LambdaVariable}
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types._

/** One kind of call into the user's code, as the lifter needs it. */
private[flashover] trait Callee {

  /** The values that Spark passes. */
  def arguments: Seq[Expression]
  def resultType: DataType

  /** The user's objects. Tasks get a serialized copy, and so does `prepare`. */
  private[lift] def captured: AnyRef

  /** All else that the code depends on, by value. */
  private[lift] def key: Any

  /** Given the copy, writes the call on each walk. */
  private[lift] def prepare(copy: AnyRef): (Crossing, Seq[Value]) => Value
}

private[flashover] object Callee {
  def unapply(expression: Expression): Option[Callee] = Some(expression).collect {
    case udf: ScalaUDF => new ScalaCallee(udf)
    case typed: TypedCall =>
      new TypedCallee(typed.children, typed.steps, Some(typed.serializer), typed.dataType)
    case filter: Invoke if isTypedFilter(filter) =>
      val (inputs, test) = TypedCall.separate(filter)
      new TypedCallee(inputs, Seq(TypedCall.Step(test, isFilter = false)), None, BooleanType)
    case hive if HiveCallee.Names(hive.getClass.getName) => new HiveCallee(hive)
  }

  /** As opposed to a Dataset's function. */
  def isUdf(expression: Expression): Boolean =
    expression.isInstanceOf[ScalaUDF] || HiveCallee.Names(expression.getClass.getName)

  private def isTypedFilter(call: Invoke): Boolean = call.targetObject match {
    case Literal(_: Function1[_, _] | _: FilterFunction[_], _: ObjectType) =>
      call.dataType == BooleanType && call.arguments.size == 1
    case _ => false
  }
}

/** A Scala or Java UDF. Spark wraps one of Java's in a Scala function. */
private final class ScalaCallee(udf: ScalaUDF) extends Callee {
  private val hasJavaTime = SQLConf.get.datetimeJava8ApiEnabled

  override def arguments: Seq[Expression] = udf.children
  override def resultType: DataType = udf.dataType
  override private[lift] def captured: AnyRef = udf.function

  override private[lift] def key: Any =
    (
      udf.inputEncoders.map(_.map(encoder => renumbered(encoder.deserializer))),
      udf.outputEncoder.map(encoder => renumbered(encoder.objSerializer)),
      udf.nullable,
      hasJavaTime)

  override private[lift] def prepare(function: AnyRef): (Crossing, Seq[Value]) => Value =
    (crossing, values) => {
      val (encoders, converters) = (new Encoders(crossing), new Converters(crossing, hasJavaTime))
      val passed = values.indices.map { at =>
        val dataType = arguments(at).dataType
        crossing.apart(at)(
          udf.inputEncoders.lift(at).flatten.filterNot(_ => udf.inputPrimitives(at)) match {
            case Some(encoder) =>
              encoders(encoder.deserializer, fieldsOf(crossing, encoder, values(at), dataType))
            case _ => converters.toScala(values(at), dataType)
          })
      }
      val owner = Classes.load(s"scala/Function${values.size}", classOf[Function0[_]])
      val result =
        crossing.send(crossing.machine.snapshot.constant(function), owner, "apply", passed: _*)
      val converted = crossing.apart("result")(udf.outputEncoder match {
        case Some(encoder) =>
          crossing.unlessNull(result)(value => encoders(encoder.objSerializer, Seq(value)))
        case None => converters.toCatalyst(result, resultType)
      })
      if (udf.nullable) converted else crossing.machine.heap.notNull(converted)
    }

  /** Each query has new numbers for the variables of an encoder's loops. */
  private def renumbered(expression: Expression): Expression = {
    val ids = expression.collect { case variable: LambdaVariable => variable.id }
    expression.transformUp { case variable: LambdaVariable =>
      variable.copy(id = ids.indexOf(variable.id).toLong)
    }
  }

  /** An encoder of a struct reads its fields as columns, and fails on a null one. */
  private def fieldsOf(
      crossing: Crossing,
      encoder: ExpressionEncoder[_],
      value: Value,
      dataType: DataType): Seq[Value] = {
    val isValueClass =
      encoder.isSerializedAsStruct && encoder.schema.map(_.dataType) == Seq(dataType)
    dataType match {
      case schema: StructType if encoder.isSerializedAsStructForTopLevel && !isValueClass =>
        val struct = crossing.machine.heap.notNull(value)
        schema.indices.map(crossing.field(struct, schema, _))
      case _ => Seq(value)
    }
  }
}

/** The functions of a Dataset. Without a serializer, the last step's value is the result. */
private final class TypedCallee(
    override val arguments: Seq[Expression],
    steps: Seq[TypedCall.Step],
    serializer: Option[Expression],
    override val resultType: DataType
) extends Callee {
  private val expressions = steps.map(_.value) ++ serializer
  private val objects = expressions
    .flatMap(_.collect { case found @ Literal(_: AnyRef, _: ObjectType) => found })
    .distinct

  override private[lift] def captured: AnyRef = objects.map(_.value).toList
  override private[lift] def key: Any =
    (steps.map(_.isFilter), replacing(objects.indices.map(Literal(_))))

  override private[lift] def prepare(copy: AnyRef): (Crossing, Seq[Value]) => Value = {
    val own = replacing(copy.asInstanceOf[List[Any]].zip(objects).map { case (value, like) =>
      Literal(value, like.dataType)
    })
    (crossing, values) => {
      val encoders = new Encoders(crossing)
      def from(at: Int, inputs: Seq[Value]): Value =
        if (at == own.size) inputs.head
        else if (!steps.lift(at).exists(_.isFilter)) from(at + 1, Seq(encoders(own(at), inputs)))
        else
          crossing.unlessNull(encoders(own(at), inputs)) { isKept =>
            crossing.machine.branch(crossing.unbox(isKept, 'I'))(from(at + 1, inputs))(Value.Null)
          }
      from(0, values)
    }
  }

  private def replacing(others: Seq[Expression]): Seq[Expression] = expressions.map(_.transformUp {
    case found: Literal if objects.contains(found) => others(objects.indexOf(found))
  })
}
