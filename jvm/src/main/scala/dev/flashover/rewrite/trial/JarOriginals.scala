package dev.flashover.rewrite.trial

import scala.jdk.CollectionConverters._
import scala.util.control.NonFatal

import com.fasterxml.jackson.databind.ObjectMapper
import org.apache.spark.sql.Dataset
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types.DataType

import dev.flashover.audit.{JarCheck, JarUdf, JarUdfs}
import dev.flashover.describe.Unsupported
import dev.flashover.exec.Segment
import dev.flashover.rewrite.Reach

/** One UDF of a jar, as `flashover_original` calls it. */
private final class JarOriginal(val jar: String, val udf: JarUdf, val result: DataType) {

  /** Spark gives null for a null where the function takes a primitive. */
  def call(arguments: Seq[Expression]): Expression = {
    val plain = udf.call(arguments, result)
    val primitives =
      arguments.zip(udf.takesPrimitive).collect { case (value, true) => IsNull(value): Expression }
    primitives.reduceOption(Or).fold(plain)(If(_, Literal(null, plain.dataType), plain))
  }
}

/** For `flashover verify` and `migrate`: the UDFs of jars on the class path. Answers are JSON. */
object JarOriginals {
  @volatile private[trial] var chosen: JarOriginal = _

  def list(jar: String): String = json(in(jar, loader).map(describe).asJava)

  /** Makes it the original. Throws an exception whose message is for the user. */
  def choose(jar: String, name: String, result: String): Unit =
    chosen = new JarOriginal(jar, find(jar, name, loader), DataType.fromDDL(result))

  /** Which of its branches the rows of `frame` reach. */
  def coverage(frame: Dataset[_]): String = {
    val arguments = Segment.columns(frame.schema.map(_.dataType))
    val probed = new Coverage(loader, Reach.of(chosen.udf.call(arguments, chosen.result)).get.code)
    val (thread, before) = (Thread.currentThread, loader)
    val rows = Shim.executedPlan(frame).executeCollect()
    thread.setContextClassLoader(probed) // which is how Hive's are found
    try {
      val copy = new JarOriginal(chosen.jar, find(chosen.jar, chosen.udf.id, probed), chosen.result)
      val attempt = Attempt(copy.call(arguments))
      rows.foreach(attempt.eval)
    } finally thread.setContextClassLoader(before)
    json(probed.report)
  }

  private def loader: ClassLoader = Thread.currentThread.getContextClassLoader

  private def in(jar: String, from: ClassLoader): Seq[JarUdf] = new JarUdfs(from).all(jar)

  private def find(jar: String, name: String, from: ClassLoader): JarUdf =
    in(jar, from).find(_.id == name).getOrElse(throw new Unsupported(s"$jar has no UDF $name"))

  private def describe(udf: JarUdf): java.util.Map[String, Any] = {
    val (compiles, reason) = JarCheck.judge(udf)
    val known = Map[String, Any](
      "id" -> udf.id,
      "names" -> udf.names.asJava,
      "compiles" -> compiles.orNull,
      "reason" -> reason.getOrElse("")
    )
    val more =
      try details(udf)
      catch { case NonFatal(_) | _: LinkageError => Map.empty[String, Any] }
    (known ++ more).asJava
  }

  private def details(udf: JarUdf): Map[String, Any] = {
    val reach = Reach.of(udf.anyCall).get
    val (arguments, result) = udf.sqlTypes
    Map(
      "arguments" -> arguments.map(_.map(_.catalogString).orNull).asJava,
      "returns" -> result.map(_.catalogString).orNull,
      "known_as" -> reach.fingerprint.knownAs,
      "fingerprints" -> reach.fingerprint.digests.asJava,
      "classes" -> reach.code.classNames.asJava,
      "uses" -> reach.code.libraryCalls.asJava,
      "constants" -> reach.code.constants
        .collect { case plain @ (_: String | _: Number) => plain }
        .toSeq
        .asJava
    )
  }

  private def json(value: AnyRef): String = new ObjectMapper().writeValueAsString(value)
}
