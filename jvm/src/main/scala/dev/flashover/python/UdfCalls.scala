package dev.flashover.python

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.flashover.PythonShim
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types._

import dev.flashover.describe.{Describe, Unsupported}

/** The calls that one of Spark's nodes makes. Throws [[Unsupported]]. */
private[flashover] final class UdfCalls(udfs: Seq[PythonUDF], evalType: Int, conf: SQLConf) {
  import UdfCalls._

  private val python = new PythonShim(conf, evalType)
  private val passed: Seq[Expression] = udfs.flatMap(argumentsOf).map(_._1)

  /** The distinct arguments. */
  val inputs: Seq[Expression] = passed.distinctBy(_.canonicalized).toVector

  if (python.takesArrowArrays) refuse(udfs.head, "takes Arrow arrays, which do not compile")
  for (setting <- PythonShim.obstacle(conf, evalType, inputs.exists(holds(_)(_ == BinaryType)))) {
    refuse(udfs.head, s"is not compiled, because of $setting")
  }

  val calls: Seq[UdfCall] = udfs.map(call).toVector

  private def call(udf: PythonUDF): UdfCall = {
    val chain = chainOf(udf).map(_.copy(children = Nil))
    val (values, keywords) = argumentsOf(udf).toVector.unzip
    def crosses(test: DataType => Boolean) = (udf +: values).exists(holds(_)(test))
    for (link <- chain.find(!_.udfDeterministic)) refuse(link, "is not deterministic")
    if (chain.size > 1 && keywords.flatten.nonEmpty) {
      refuse(udf, "takes the result of one with keyword arguments")
    }
    if (crosses(kind => kind.isInstanceOf[UserDefinedType[_]] && !Describe.isVector(kind))) {
      refuse(udf, "has a user-defined type other than the vector of pyspark.ml")
    }
    val request =
      if (python.takesSeries) Lifter.ofSeries(python, values, keywords.flatten, udf.dataType)
      else Lifter.ofRows(crosses(_ == TimestampType), crosses(Describe.isVector))
    new UdfCall(
      python,
      chain,
      values.map(value => inputs.indexWhere(_.semanticEquals(value))).zip(keywords),
      shared = values.indices.filter(at => passed.count(_.semanticEquals(values(at))) > 1),
      Lifter.lift(python, chain, request)
    )
  }
}

private[flashover] object UdfCalls {
  private def refuse(udf: PythonUDF, why: String): Nothing =
    throw new Unsupported(s"the UDF ${udf.name} $why")

  /** Innermost first. */
  private def chainOf(udf: PythonUDF): Vector[PythonUDF] = udf.children match {
    case Seq(inner: PythonUDF) => chainOf(inner) :+ udf
    case _ => Vector(udf)
  }

  def argumentsOf(udf: PythonUDF): Seq[(Expression, Option[String])] =
    chainOf(udf).head.children.map {
      case NamedArgumentExpression(keyword, value) => (value, Some(keyword))
      case value => (value, None)
    }

  private def holds(value: Expression)(test: DataType => Boolean): Boolean =
    Describe.holds(value.dataType)(test)
}
