package bench

import java.time.LocalDateTime
import java.time.format.DateTimeFormatter
import java.util.Locale

import scala.util.Try

import org.apache.spark.sql.expressions.UserDefinedFunction
import org.apache.spark.sql.functions.udf

case class Hit(section: String, browser: String, hour: Int, size: Long)

/** The UDFs of workloads.py, as a user would write them in Scala. */
object Udfs {
  private val Line = """(\S+) \S+ \S+ \[(\S+) [^\]]+\] "(\w+) (\S+)[^"]*" (\d{3}) (\S+) (.*)""".r
  private val Time = DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss", Locale.US)
  private val Browsers =
    Seq("bot" -> "robot", "firefox" -> "Firefox", "chrome" -> "Chrome", "msie" -> "IE")

  private def browser(agent: String): String = {
    val lower = agent.toLowerCase
    Browsers.find { case (needle, _) => lower.contains(needle) }.map(_._2).getOrElse("other")
  }

  val parse: UserDefinedFunction = udf { (line: String) =>
    line match {
      case Line(_, time, _, url, _, size, agent) =>
        val section = url.takeWhile(_ != '?').split("/").find(_.nonEmpty).getOrElse("home")
        val hour = LocalDateTime.parse(time, Time).getHour
        Some(Hit(section, browser(agent), hour, Try(size.toLong).getOrElse(0L)))
      case _ => None
    }
  }

  val kilometres: UserDefinedFunction = udf {
    (lat1: Double, lon1: Double, lat2: Double, lon2: Double) =>
      val (phi1, phi2) = (lat1.toRadians, lat2.toRadians)
      val (lambda1, lambda2) = (lon1.toRadians, lon2.toRadians)
      val a = math.pow(math.sin((phi2 - phi1) / 2), 2) +
        math.cos(phi1) * math.cos(phi2) * math.pow(math.sin((lambda2 - lambda1) / 2), 2)
      2 * 6371.0 * math.asin(math.sqrt(a))
  }

  val editDistance: UserDefinedFunction = udf { (a: String, b: String) =>
    var previous = Array.range(0, b.length + 1)
    for (i <- 1 to a.length) {
      val current = new Array[Int](b.length + 1)
      current(0) = i
      for (j <- 1 to b.length) {
        val replaced = previous(j - 1) + (if (a(i - 1) == b(j - 1)) 0 else 1)
        current(j) = math.min(math.min(previous(j) + 1, current(j - 1) + 1), replaced)
      }
      previous = current
    }
    previous.last
  }
}
