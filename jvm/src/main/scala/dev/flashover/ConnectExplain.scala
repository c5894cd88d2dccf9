package dev.flashover

import org.apache.spark.SparkContext
import org.apache.spark.sql.{SparkSession, SparkSessionExtensions}
import org.apache.spark.sql.catalyst.FunctionIdentifier
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.flashover.ConnectShim
import org.apache.spark.sql.types.BooleanType
import org.sparkproject.guava.cache.CacheBuilder

import dev.flashover.plan.Explanation

/**
 * `flashover.explain` for Spark Connect, whose clients reach the JVM only through queries. The server
 * keeps no DataFrame, so what there is to say of a run is noted as it ends.
 */
private object ConnectExplain {
  private val Function = "flashover_explain"
  private val MaxRemembered = 1000

  /** By session, and the query's semantic hash. */
  private lazy val runs =
    CacheBuilder.newBuilder().maximumSize(MaxRemembered).build[(String, Int), String]()

  def noteRuns(spark: SparkContext): Unit = ConnectShim.listen(spark) { query =>
    runs.put(
      (ConnectShim.sessionId(query), query.analyzed.semanticHash()),
      Explanation.all(query.executedPlan, withSubqueries = true)
    )
  }

  def register(extensions: SparkSessionExtensions): Unit = extensions.injectFunction(
    (FunctionIdentifier(Function), new ExpressionInfo(getClass.getName, Function), answer)
  )

  private def answer(arguments: Seq[Expression]): Expression = arguments match {
    case Seq(StringLiteral(view), IntegerLiteral(hash), Literal(code: Boolean, BooleanType)) =>
      val session = SparkSession.active
      ConnectShim.awaitListeners(session.sparkContext)
      val frame = session.table(view)
      val key = (ConnectShim.sessionId(frame.queryExecution), hash)
      val run = Option(runs.getIfPresent(key)).filter(_.nonEmpty)
      Literal(if (code) Flashover.show(frame) else Flashover.explain(frame, run))
    case _ => throw new IllegalArgumentException(s"$Function is for flashover.explain to call")
  }
}
