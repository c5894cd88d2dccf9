package dev.flashover.plan

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.execution.{ProjectExec, SparkPlan}
import org.apache.spark.sql.execution.python.{
  ArrowEvalPythonExec,
  BatchEvalPythonExec,
  EvalPythonExec
}
import org.apache.spark.sql.flashover.KeywordArgument
import org.apache.spark.sql.types.{ArrayType, BinaryType, MapType, StructType, UserDefinedType}

import dev.flashover.Settings
import dev.flashover.python.ScannedBatches

/**
 * Gives the Python UDFs that compile a node of their own, where Spark has put them with one that
 * does not. Ours goes above Spark's, which reads ahead and would meet errors behind a LIMIT.
 */
private object SplitUdfs {
  private type Call = (PythonUDF, Attribute)

  def apply(plan: SparkPlan): SparkPlan = plan.transformUp {
    case node: EvalPythonExec
        if node.udfs.size > 1 && isOn(node) && !ScannedBatches.reach(node) &&
          Replacements.refusal(node).nonEmpty =>
      val calls = node.udfs.zip(node.resultAttrs)
      val (ours, sparks) = calls.partition { call =>
        !sharesObject(call._1, node.udfs) &&
        making(node, Seq(call), node.child).exists(Replacements.refusal(_).isEmpty)
      }
      val split =
        if (ours.isEmpty || sparks.isEmpty) None
        else making(node, sparks, node.child).flatMap(making(node, ours, _))
      split.fold[SparkPlan](node) { both =>
        if (both.output == node.output) both else ProjectExec(node.output, both)
      }
  }

  private def isOn(node: SparkPlan): Boolean = {
    val settings = Settings(node.conf)
    settings.enabled && !settings.explainOnly && !node.logicalLink.exists(_.isStreaming)
  }

  private def making(
      like: EvalPythonExec,
      calls: Seq[Call],
      child: SparkPlan): Option[SparkPlan] = {
    val (udfs, results) = calls.unzip
    val made = Some(like).collect {
      case node: BatchEvalPythonExec => node.copy(udfs, results, child)
      case node: ArrowEvalPythonExec => node.copy(udfs, results, child)
    }
    for (node <- made; link <- like.logicalLink) node.setLogicalLink(link)
    made
  }

  /** Spark passes one object for equal arguments, and either UDF might change it. */
  private def sharesObject(udf: PythonUDF, all: Seq[PythonUDF]): Boolean = {
    val elsewhere = ExpressionSet(all.filterNot(_ eq udf).flatMap(arguments))
    arguments(udf).filter(elsewhere.contains).map(_.dataType).exists {
      case _: ArrayType | _: MapType | _: StructType | _: UserDefinedType[_] | BinaryType => true
      case _ => false
    }
  }

  private def arguments(value: Expression): Seq[Expression] = value match {
    case _: PythonUDF | KeywordArgument(_, _) => value.children.flatMap(arguments)
    case _ => Seq(value)
  }
}
