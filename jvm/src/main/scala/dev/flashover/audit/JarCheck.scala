package dev.flashover.audit

import java.io.File
import java.net.URLClassLoader

import scala.jdk.CollectionConverters._
import scala.util.control.NonFatal

import com.fasterxml.jackson.databind.ObjectMapper
import org.apache.spark.sql.types.DataType

import dev.flashover.describe.Unsupported
import dev.flashover.exec.Segment

/** For `flashover qualify --udfs`: `JarCheck OUT.json JAR...` says which of the jars' UDFs compile. */
object JarCheck {
  def main(arguments: Array[String]): Unit = {
    sys.props -= "spark.master" // so that a class which starts a session as it loads fails instead
    val jars = arguments.tail
    val loader = new URLClassLoader(jars.map(new File(_).toURI.toURL), getClass.getClassLoader)
    Thread.currentThread.setContextClassLoader(loader)
    val verdicts = jars.flatMap(new JarUdfs(loader).in).map { udf =>
      val (compiles, reason) = judge(udf)
      Map(
        "names" -> udf.names.asJava,
        "compiles" -> compiles.orNull,
        "reason" -> reason.fold("")(why => s"in ${udf.place}: $why")).asJava
    }
    new ObjectMapper().writeValue(new File(arguments.head), verdicts)
  }

  /** None if the jar does not settle it. */
  private[flashover] def judge(udf: JarUdf): (Option[java.lang.Boolean], Option[String]) =
    try {
      def known(dataType: Option[DataType]) =
        dataType.getOrElse(throw new Unsupported("a jar does not say which SQL types it has"))
      val (arguments, result) = udf.sqlTypes
      val inputs = arguments.map(known)
      val call = udf.call(Segment.columns(inputs), known(result))
      val why = Segment(inputs, Vector.empty, Vector(call)).checked.left.toOption
      (Some(why.isEmpty), why)
    } catch {
      case unknown: Unsupported => (None, Some(unknown.reason))
      case failure @ (NonFatal(_) | _: LinkageError) =>
        (None, Some(s"loading it failed (${Option(failure.getCause).getOrElse(failure)})"))
    }
}
