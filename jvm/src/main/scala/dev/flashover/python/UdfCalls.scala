package dev.flashover.python

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.flashover.{KeywordArgument, PickledChain, PythonShim}
import org.apache.spark.sql.types._

import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.rewrite.{Applied, Formula, Rewrites}

/** The calls that one of Spark's nodes makes. Throws [[Unsupported]]. */
private[flashover] final class UdfCalls(udfs: Seq[PythonUDF], evalType: Int, node: SparkPlan) {
  import UdfCalls._

  private val kind = UdfKind(evalType)
  private val passed: Seq[Expression] = udfs.flatMap(argumentsOf).map(_._1)

  /** The distinct arguments. */
  val inputs: Seq[Expression] = passed.distinctBy(_.canonicalized).toVector

  for (why <- kind.obstacle(node.conf, inputs.exists(holds(_)(_ == BinaryType)))) {
    refuse(udfs.head, why)
  }

  private val python = new PythonShim(
    node,
    evalType,
    udfs.map(linksOf).toVector,
    udfs.map(placesOf).toVector,
    inputs.map(_.dataType)
  )

  val calls: Seq[UdfCall] = udfs.map(call).toVector

  private def linksOf(udf: PythonUDF) = chainOf(udf).map(_.copy(children = Nil))

  private def placesOf(udf: PythonUDF) = argumentsOf(udf).toVector.map { case (value, keyword) =>
    (inputs.indexWhere(_.semanticEquals(value)), keyword)
  }

  private def call(udf: PythonUDF): UdfCall = {
    val chain = linksOf(udf)
    val (values, keywords) = argumentsOf(udf).toVector.unzip
    def crosses(test: DataType => Boolean) = (udf +: values).exists(holds(_)(test))
    for (link <- chain.find(!_.udfDeterministic)) refuse(link, "is not deterministic")
    if (chain.size > 1 && keywords.flatten.nonEmpty) {
      refuse(udf, "takes the result of one with keyword arguments")
    }
    if (crosses(of => of.isInstanceOf[UserDefinedType[_]] && !Describe.isVector(of))) {
      refuse(udf, "has a user-defined type other than the vector of pyspark.ml")
    }
    val pickled = new PickledChain(chain, node.conf)
    val shared = values.indices.filter(at => passed.count(_.semanticEquals(values(at))) > 1)
    val ofRows = Lifter.ofRows(crosses(_ == TimestampType), crosses(Describe.isVector))
    def calling(kind: UdfKind, lifted: Lifted, rewrite: Option[Applied]) =
      new UdfCall(python, kind, pickled, udf.dataType, placesOf(udf), shared, lifted, rewrite)

    def plainRewrite(source: String, arguments: Seq[Expression]) = {
      val lifted = Lifter.lift(pickled, Seq("rewrite", source) ++ ofRows.tail)
      CompiledUdf(calling(UdfKind(PythonShim.Pickled), lifted, None), arguments)
    }
    val rewrite =
      if (chain.size == 1 && keywords.flatten.isEmpty) Rewrites.ofPython(udf, pickled)(plainRewrite)
      else {
        val why = "the call has keywords, or takes or gives the result of another Python UDF"
        chain.foreach(link => Rewrites.passOver(new PickledChain(Seq(link), node.conf), why))
        None
      }
    def request = kind.seriesForm
      .fold(ofRows)(Lifter.ofSeries(_, values, keywords.flatten, udf.dataType, node.conf))
    val lifted = rewrite.map(_.body) match {
      case None => Lifter.lift(pickled, request)
      case Some(Formula(plain: CompiledUdf)) => plain.call.lifted
      case Some(_) => new Lifted(unit = "", watched = None, facts = Map.empty)
    }
    calling(kind, lifted, rewrite)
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
      case KeywordArgument(keyword, value) => (value, Some(keyword))
      case value => (value, None)
    }

  private def holds(value: Expression)(test: DataType => Boolean): Boolean =
    Describe.holds(value.dataType)(test)
}
