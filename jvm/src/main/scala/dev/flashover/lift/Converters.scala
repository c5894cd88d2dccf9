package dev.flashover.lift

import org.apache.spark.sql.types._

import dev.flashover.describe.Describe

/** What Spark's `CatalystTypeConverters` do, for a UDF that has no encoders; and ML vectors. */
private[lift] final class Converters(crossing: Crossing, hasJavaTime: Boolean) {
  import crossing.{apart, convert, machine, send, unlessNull}
  import machine.heap

  def toScala(value: Value, dataType: DataType): Value = {
    def items(array: Value, of: DataType) =
      crossing.javaArray(array, of, classOf[Object])(toScala(_, of))
    def by(conversion: String) = unlessNull(value)(convert(conversion, _))
    dataType match {
      case DateType => by(if (hasJavaTime) "daysToLocalDate" else "toJavaDate")
      case TimestampType => by(if (hasJavaTime) "microsToInstant" else "toJavaTimestamp")
      case TimestampNTZType => by("microsToLocalDateTime")
      case ArrayType(of, _) => unlessNull(value)(array => convert("toSeq", items(array, of)))
      case MapType(keyType, valueType, _) =>
        unlessNull(value) { map =>
          val keys = apart("keys")(items(crossing.keys(map), keyType))
          convert("toMap", keys, apart("values")(items(crossing.values(map), valueType)))
        }
      case schema: StructType =>
        unlessNull(value) { struct =>
          crossing.row(
            schema,
            schema.indices.map(at =>
              apart(at)(toScala(crossing.field(struct, schema, at), schema(at).dataType))))
        }
      case vector: UserDefinedType[_] => unlessNull(value)(toVector(_, vector))
      case _ => value
    }
  }

  def toCatalyst(result: Value, dataType: DataType): Value =
    unlessNull(convert("withoutOption", result)) { value =>
      dataType match {
        case DateType => convert("anyToDays", value)
        case TimestampType => convert("anyToMicros", value)
        case TimestampNTZType => convert("localDateTimeToMicros", value)
        case _: DecimalType => convert("fromDecimal", value)
        case ArrayType(of, nullable) =>
          crossing.array(convert("itemsOf", value, Value.truth(true)), of, nullable)(
            toCatalyst(_, of))
        case map: MapType =>
          crossing.map(value, map)(toCatalyst(_, map.keyType), toCatalyst(_, map.valueType))
        case schema: StructType =>
          val fields = schema.indices.map { at =>
            apart(at)(
              toCatalyst(
                convert("fieldOf", value, Value.int(at), Value.int(schema.size)),
                schema(at).dataType))
          }
          crossing.struct(schema, fields)
        case vector: UserDefinedType[_] => fromVector(value, vector)
        case _ => value
      }
    }

  /** A vector's struct has its kind, which is 1 if it is dense, and its size, indices and values. */
  def toVector(struct: Value, vector: UserDefinedType[_]): Value = {
    val schema = schemaOf(vector)
    def numbers(at: Int, of: DataType, cls: Class[_]) =
      apart(at)(
        crossing.javaArray(heap.notNull(crossing.field(struct, schema, at)), of, cls)(identity))
    val values = numbers(3, DoubleType, classOf[Double])
    machine.branch(crossing.unbox(crossing.field(struct, schema, 0), 'I')) {
      crossing.call(crossing.method(dense, "<init>", 1), values)
    } {
      val size = crossing.field(struct, schema, 1)
      crossing.call(
        crossing.method(sparse, "<init>", 3),
        size,
        numbers(2, IntegerType, classOf[Int]),
        values)
    }
  }

  def fromVector(value: Value, vector: UserDefinedType[_]): Value = {
    val schema = schemaOf(vector)
    def numbers(cls: Class[_], name: String, of: DataType) =
      apart(cls -> name)(
        crossing.array(heap.notNull(send(value, cls, name)), of, nullable = false)(identity))
    def kind(number: Byte) = Const(Byte.box(number))
    machine.branch(heap.isInstance(value, dense)) {
      crossing.struct(
        schema,
        Seq(kind(1), Value.Null, Value.Null, numbers(dense, "values", DoubleType)))
    } {
      val size = send(value, sparse, "size")
      crossing.struct(
        schema,
        Seq(
          kind(0),
          size,
          numbers(sparse, "indices", IntegerType),
          numbers(sparse, "values", DoubleType)))
    }
  }

  private def schemaOf(vector: UserDefinedType[_]): StructType =
    if (Describe.isVector(vector)) vector.sqlType.asInstanceOf[StructType]
    else Gap(s"the type ${vector.simpleString} is not supported in a UDF")

  private def dense: Class[_] =
    Classes.load("org/apache/spark/ml/linalg/DenseVector", classOf[DataType])
  private def sparse: Class[_] =
    Classes.load("org/apache/spark/ml/linalg/SparseVector", classOf[DataType])
}
