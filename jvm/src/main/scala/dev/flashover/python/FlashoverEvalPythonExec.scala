package dev.flashover.python

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.python.{ArrowEvalPythonExec, EvalPythonExec}
import org.apache.spark.sql.flashover.PythonShim
import org.apache.spark.sql.types._

import dev.flashover.describe.Unsupported
import dev.flashover.exec.{RowWiseExec, Segment}

/** Adds the results of compiled Python UDFs to its child's columns. */
final case class FlashoverEvalPythonExec(
    udfs: Seq[PythonUDF],
    resultAttrs: Seq[Attribute],
    isArrow: Boolean,
    child: SparkPlan
) extends RowWiseExec {
  import FlashoverEvalPythonExec._

  override def output: Seq[Attribute] = child.output ++ resultAttrs
  override def producedAttributes: AttributeSet = AttributeSet(resultAttrs)

  /** Spark computes every column, and makes every call, for every row. */
  override def wholeStage: Boolean = false

  @transient private lazy val passed: Seq[Expression] = udfs.flatMap(argumentsOf).map(_._1)
  @transient private lazy val inputs: Seq[Expression] = passed.distinctBy(_.canonicalized).toVector

  @transient private lazy val calls: Seq[UdfCall] = {
    val takesBinary = inputs.exists(input => holds(input.dataType)(_ == BinaryType))
    for (setting <- PythonShim.obstacle(conf, isArrow, takesBinary)) {
      throw new Unsupported(s"the UDF ${udfs.head.name} is not compiled, because of $setting")
    }
    val python = new PythonShim(conf, isArrow)
    udfs.map(call(python, _)).toVector
  }

  private def call(python: PythonShim, udf: PythonUDF): UdfCall = {
    val chain = chainOf(udf).map(_.copy(children = Nil))
    val (values, keywords) = argumentsOf(udf).toVector.unzip
    for (link <- chain.find(!_.udfDeterministic)) {
      throw new Unsupported(s"the UDF ${link.name} is not deterministic")
    }
    if (chain.size > 1 && keywords.flatten.nonEmpty) {
      throw new Unsupported(s"the UDF ${udf.name} takes the result of one with keyword arguments")
    }
    val needsZone = (udf +: values).exists(value => holds(value.dataType)(_ == TimestampType))
    new UdfCall(
      python,
      chain,
      values.map(value => inputs.indexWhere(_.semanticEquals(value))).zip(keywords),
      shared = values.indices.filter(at => passed.count(_.semanticEquals(values(at))) > 1),
      Lifter.lift(python, chain, needsZone)
    )
  }

  override protected def extend(segment: Segment): Segment = {
    val carried = Segment.columns(segment.outputTypes)
    val ready = segment.project(carried ++ Segment.bind(inputs, child.output)).evaluateAll
    val values = Segment.columns(ready.outputTypes).drop(carried.size)
    ready.project(
      carried ++ calls.map(call => CompiledUdf(call, call.arguments.map(_._1).map(values))))
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

object FlashoverEvalPythonExec {

  /** Throws [[Unsupported]]. */
  def replacing(node: EvalPythonExec): FlashoverEvalPythonExec = {
    if (!PythonShim.isRowWise(node)) {
      throw new Unsupported(
        s"the UDF ${node.udfs.head.name} takes pandas series or Arrow arrays, which do not compile"
      )
    }
    val isArrow = node.isInstanceOf[ArrowEvalPythonExec]
    FlashoverEvalPythonExec(node.udfs, node.resultAttrs, isArrow, node.child)
  }

  /** Innermost first. */
  private def chainOf(udf: PythonUDF): Vector[PythonUDF] = udf.children match {
    case Seq(inner: PythonUDF) => chainOf(inner) :+ udf
    case _ => Vector(udf)
  }

  private def argumentsOf(udf: PythonUDF): Seq[(Expression, Option[String])] =
    chainOf(udf).head.children.map {
      case NamedArgumentExpression(keyword, value) => (value, Some(keyword))
      case value => (value, None)
    }

  private def holds(dataType: DataType)(test: DataType => Boolean): Boolean = dataType match {
    case ArrayType(item, _) => holds(item)(test)
    case MapType(key, value, _) => holds(key)(test) || holds(value)(test)
    case StructType(fields) => fields.exists(field => holds(field.dataType)(test))
    case _ => test(dataType)
  }
}
