package dev.flashover.python

import java.nio.file.Paths

import scala.util.control.NonFatal

import org.apache.spark.sql.catalyst.expressions.PythonUDF
import org.apache.spark.sql.flashover.PythonShim
import org.sparkproject.guava.cache.{Cache, CacheBuilder}

import dev.flashover.Log
import dev.flashover.describe.Unsupported

/**
 * A chain of UDFs in the neutral form.
 *
 * @param unit  which only the driver needs
 * @param facts what the unit assumes of the machine that runs it, and what the driver found of each
 */
private[flashover] final class Lifted(
    @transient val unit: String,
    val facts: Map[String, String]
) extends Serializable

/** Talks to `python/flashover/worker.py`, and remembers its answers. */
private[flashover] object Lifter {

  /** Spark's daemon runs only modules whose names start with "pyspark". */
  private val Module = "pyspark_flashover.worker"
  private val MaxRememberedBytes = 256L << 20
  private val LeastWeight = 1 << 20 // a key holds a pickled command, which may be this large

  private lazy val path =
    Paths.get(getClass.getProtectionDomain.getCodeSource.getLocation.toURI) + "/python"

  private val answers: Cache[AnyRef, Either[String, Seq[String]]] = CacheBuilder
    .newBuilder()
    .concurrencyLevel(1)
    .maximumWeight(MaxRememberedBytes)
    .weigher[AnyRef, Either[String, Seq[String]]] { (_, answer) =>
      answer.fold(_.length, _.map(_.length).sum).max(LeastWeight)
    }
    .build()

  /** `needsZone` if timestamps cross. Throws [[Unsupported]]. */
  def lift(python: PythonShim, chain: Seq[PythonUDF], needsZone: Boolean): Lifted =
    ask(python, chain, "lift" +: Seq("zone").filter(_ => needsZone)) match {
      case Left(why) => throw new Unsupported(s"the UDF ${chain.last.name} was not read: $why")
      case Right(words) => new Lifted(words.head, pairs(words.tail) + javaFact)
    }

  /** Whether this executor has the modules, time zone and Java that the unit was made for. */
  def holdsHere(python: PythonShim, chain: Seq[PythonUDF], lifted: Lifted): Boolean =
    PythonShim.isDriver || {
      val names = (lifted.facts.keySet - javaFact._1).toSeq.sorted
      val found = if (names.isEmpty) Right(Nil) else ask(python, chain, "check" +: names)
      val difference = found.map(words => lifted.facts.toSet -- (pairs(words) + javaFact)) match {
        case Left(why) => Some(why)
        case Right(facts) => facts.headOption.map(fact => s"its ${fact._1} is not the driver's")
      }
      for (why <- difference) {
        Log.warnOnce(s"Python runs the UDF ${chain.last.name} on this executor: $why")
      }
      difference.isEmpty
    }

  /** How a map is ordered changed in Java 19. */
  def javaFact: (String, String) = "Java" -> (if (Runtime.version.feature < 19) "17" else "19")

  private def pairs(words: Seq[String]) = words.grouped(2).map(pair => pair(0) -> pair(1)).toMap

  private def ask(python: PythonShim, chain: Seq[PythonUDF], words: Seq[String]) =
    answers.get(
      (words, python.identity(chain)),
      () =>
        try {
          val answer = python.ask(Module, path, words, chain)
          Either.cond(answer.head.isEmpty, answer.tail, answer.head)
        } catch {
          case NonFatal(failure) =>
            Log.warnOnce(s"Flashover's Python worker failed: $failure")
            Left("the Python worker that reads it stopped, or ran out of time")
        }
    )
}
