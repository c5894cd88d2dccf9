package dev.flashover.bridge

import java.nio.{ByteBuffer, ByteOrder}

import scala.util.{Failure, Random, Success, Try}

import org.apache.spark.sql.Encoder
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.encoders.encoderFor
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.expressions.UserDefinedFunction
import org.apache.spark.sql.types._
import org.apache.spark.unsafe.Platform

import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.exec.Segment

/**
 * Runs functions both compiled and in this JVM, on generated rows, without a Spark session.
 *
 * Its arguments are a device, a pattern for the cases' names, and the classes that have the cases.
 * It prints a line for each: its name, its outcome and a detail, with tabs between.
 */
object Differential {
  private val Rows = 1500

  def main(arguments: Array[String]): Unit = {
    val Array(device, wanted, suites @ _*) = arguments: @unchecked
    for ((name, value) <- sys.props if name.startsWith("flashover.")) {
      Library.configure(name.stripPrefix("flashover."), value)
    }
    val chosen = suites.flatMap(casesOf).filter(one => wanted.r.findFirstIn(one._1).nonEmpty)
    // Most of the time goes in waiting for the C compiler.
    java.util.stream.IntStream.range(0, chosen.size).parallel().forEach { at =>
      val (name, make) = chosen(at)
      val (outcome, detail) = Try(check(device, name, synchronized(make()))) match {
        case Success(found) => found
        case Failure(refused: Unsupported) => ("refused", refused.reason)
        case Failure(other) =>
          ("broken", s"$other at ${other.getStackTrace.take(3).mkString(", ")}")
      }
      println(s"$name\t$outcome\t${detail.replace('\n', ' ')}")
    }
    Library.trim()
  }

  /** A case is a method without parameters that gives a UDF, or a Java function with its types. */
  private def casesOf(suite: String): Seq[(String, () => Expression)] = {
    val cls = Class.forName(suite)
    val methods = cls.getDeclaredMethods.filter(_.getParameterCount == 0).sortBy(_.getName).toSeq
    methods.collect {
      case method if method.getReturnType == classOf[UserDefinedFunction] =>
        s"${cls.getSimpleName}.${method.getName}" -> (() => scalaCall(method.invoke(null)))
      case method if method.getReturnType == classOf[Array[AnyRef]] =>
        s"${cls.getSimpleName}.${method.getName}" -> (() => javaCall(method.invoke(null)))
    }
  }

  private def scalaCall(made: AnyRef): Expression = {
    def part[T](name: String) = made.getClass.getMethod(name).invoke(made).asInstanceOf[T]
    val encoders =
      part[Seq[Option[Encoder[Any]]]]("inputEncoders").flatten.map(encoderFor(_).resolveAndBind())
    val inputs = encoders.zipWithIndex.map { case (encoder, at) =>
      val isStruct = encoder.isSerializedAsStructForTopLevel
      val dataType = if (isStruct) encoder.schema else encoder.schema.head.dataType
      BoundReference(at, dataType, isStruct || encoder.schema.head.nullable)
    }
    val output = part[Option[Encoder[Any]]]("outputEncoder").map(encoderFor(_).resolveAndBind())
    ScalaUDF(
      part[AnyRef]("f"),
      part[DataType]("dataType"),
      inputs,
      encoders.map(Some(_)),
      output,
      nullable = part[Boolean]("nullable"))
  }

  private def javaCall(made: AnyRef): Expression = {
    import org.apache.spark.sql.api.java._
    val Array(parameters: String, result: String, function) =
      made.asInstanceOf[Array[AnyRef]]: @unchecked
    val inputs = Segment.columns(StructType.fromDDL(parameters).map(_.dataType))
    val wrapped: AnyRef = function match {
      case f: UDF1[Any @unchecked, _] => f.call(_: Any)
      case f: UDF2[Any @unchecked, Any @unchecked, _] => f.call(_: Any, _: Any)
      case f: UDF3[Any @unchecked, Any @unchecked, Any @unchecked, _] =>
        f.call(_: Any, _: Any, _: Any)
      case hive: Class[_] => hive
    }
    wrapped match {
      case hive: Class[_] =>
        org.apache.spark.sql.hive.HiveUDFExpressionBuilder.makeExpression("hive", hive, inputs)
      case _ => ScalaUDF(wrapped, DataType.fromDDL(result), inputs)
    }
  }

  private def check(device: String, name: String, call: Expression): (String, String) = {
    val types = call.children.map(_.dataType)
    val began = System.nanoTime()
    val segment = Segment(types, Vector.empty, Vector(call, Literal(true)))
    val description = Unsupported.requireSupported(segment.description)
    val (millis, size) =
      ((System.nanoTime() - began) / 1000000, Library.uncompiledSize(device, description))
    if (sys.props.contains("show")) println(Library.show(description))

    val values = new Values(new Random(name.hashCode))
    val pack = UnsafeProjection.create(types.toArray)
    val rows = Vector.fill(Rows)(
      pack(InternalRow.fromSeq(call.children.map(in => values(in.dataType, in.nullable)))).copy())
    val spark = UnsafeProjection.create(Seq(call, Literal(true)))
    val (answers, reasons) = run(device, description, segment, rows)
    val outcomes = rows.zip(answers).map { case (row, got) => (row, Try(spark(row).copy()), got) }

    def show(row: InternalRow, of: Seq[DataType]) =
      of.indices
        .map(at => Cast(BoundReference(at, of(at), true), StringType, Some("UTC")).eval(row))
        .mkString("[", "|", "]")
    val wrong = outcomes.collect {
      case (row, expected, got)
          if got.getBoolean(1) && !expected.toOption.exists(isSame(_, got, call.dataType)) =>
        val wanted =
          expected.fold(failure => String.valueOf(failure.getCause), show(_, Seq(call.dataType)))
        s"${show(row, types)} gave ${show(got, Seq(call.dataType))}, not $wanted"
    }
    val (native, deferred) = outcomes.filter(_._2.isSuccess).partition(_._3.getBoolean(1))
    if (wrong.nonEmpty)
      ("wrong", s"${wrong.size} rows: ${wrong.distinct.sortBy(_.length).take(3).mkString("; ")}")
    else
      (
        "same",
        s"${native.size} ${deferred.size} ($size instructions in $millis ms) ${reasons.mkString("; ")}")
  }

  /** The last bits of a transcendental function may differ, and so may a NaN's. */
  private def isSame(expected: UnsafeRow, got: UnsafeRow, dataType: DataType): Boolean =
    expected == got || !expected.isNullAt(0) && !got.isNullAt(0) && (dataType match {
      case DoubleType => java.lang.Double.compare(expected.getDouble(0), got.getDouble(0)) == 0
      case FloatType => java.lang.Float.compare(expected.getFloat(0), got.getFloat(0)) == 0
      case _ => false
    })

  /** A deferred row is answered with a null and false. Also gives the commonest reasons. */
  private def run(
      device: String,
      description: String,
      segment: Segment,
      rows: Seq[UnsafeRow]): (Seq[UnsafeRow], Seq[String]) = {
    val native = Library.native
    val task = native.openTask(Native.encode(device))
    val operators = List(
      Describe.list("to-rows", Describe.types(segment.outputTypes)),
      description,
      Describe.list("from-rows", Describe.types(segment.inputs))
    ).map(text => native.open(task, Native.encode(text)))
    val unanswered = UnsafeProjection
      .create((segment.outputTypes :+ BooleanType).toArray)
      .apply(InternalRow(null, false, false))
    val outcome = new Array[Long](5 + OperatorMetrics.Count)
    var (waiting, reasons) = (rows, Seq.empty[String])

    def give(operator: Long, rows: Seq[UnsafeRow]): Unit = {
      val bytes =
        ByteBuffer.allocate(rows.map(_.getSizeInBytes + 8).sum).order(ByteOrder.LITTLE_ENDIAN)
      rows.foreach(row => bytes.putLong(row.getSizeInBytes.toLong).put(row.getBytes))
      val address = native.giveBytes(operator, bytes.capacity.toLong, rows.size.toLong)
      Platform.copyMemory(
        bytes.array,
        Platform.BYTE_ARRAY_OFFSET.toLong,
        null,
        address,
        bytes.capacity.toLong)
    }

    def pull(chain: List[Long]): Boolean = {
      Option(native.step(chain.head, outcome)).foreach(warning => sys.error(Native.decode(warning)))
      val event = outcome(0).toInt
      if (event == Operator.Done || event == Operator.Output) event == Operator.Output
      else {
        if (event == Operator.Replay) {
          reasons ++= Native.decode(native.takeReasons(chain.head)).linesIterator
          give(chain.head, Seq.fill(outcome(1).toInt)(unanswered))
        } else if (chain.tail.nonEmpty && pull(chain.tail))
          native.giveBatch(chain.head, chain.tail.head)
        else if (chain.tail.nonEmpty || waiting.isEmpty) native.giveEnd(chain.head)
        else {
          give(chain.head, waiting)
          waiting = Nil
        }
        pull(chain)
      }
    }

    val results = Vector.newBuilder[UnsafeRow]
    try
      while (pull(operators)) {
        var at = outcome(3)
        for (_ <- 0L until outcome(1)) {
          val row = new UnsafeRow(2)
          row.pointTo(null, at + 8, Platform.getLong(null, at).toInt)
          results += row.copy()
          at += 8L + row.getSizeInBytes
        }
      }
    finally {
      operators.foreach(native.close)
      native.closeTask(task)
    }
    (results.result(), reasons.sortBy(-_.takeWhile(_.isDigit).toInt).take(2))
  }
}
