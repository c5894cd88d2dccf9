package dev.flashover.python

import java.nio.file.Paths

import scala.util.control.NonFatal

import org.apache.spark.sql.catalyst.expressions.{Expression, PythonUDF}
import org.apache.spark.sql.flashover.PythonShim
import org.apache.spark.sql.types.{DataType, StructField, StructType}
import org.sparkproject.guava.cache.{Cache, CacheBuilder}

import dev.flashover.Log
import dev.flashover.describe.Unsupported

/**
 * A chain of UDFs in the neutral form.
 *
 * @param unit  which only the driver needs
 * @param watched for a pandas UDF that needs Spark's batches, the arguments whose nulls it must know
 * @param facts what the unit assumes of the machine that runs it, and what the driver found of each
 */
private[flashover] final class Lifted(
    @transient val unit: String,
    val watched: Option[Seq[Int]],
    val facts: Map[String, String]
) extends Serializable

/** Talks to `python/flashover/worker.py`, and remembers its answers. */
private[flashover] object Lifter {

  /** Spark's daemon runs only modules whose names start with "pyspark". */
  private val Module = "pyspark_flashover.worker"
  private val MaxRememberedBytes = 256L << 20
  private val LeastWeight = 1 << 20 // a key holds a pickled command, which may be this large

  private lazy val path =
    s"${Paths.get(getClass.getProtectionDomain.getCodeSource.getLocation.toURI)}/python"

  private val answers: Cache[AnyRef, Either[String, Seq[String]]] = CacheBuilder
    .newBuilder()
    .concurrencyLevel(1)
    .maximumWeight(MaxRememberedBytes)
    .weigher[AnyRef, Either[String, Seq[String]]] { (_, answer) =>
      answer.fold(_.length, _.map(_.length).sum).max(LeastWeight)
    }
    .build()

  /** The request for a UDF that takes a row at a time. */
  def ofRows(hasTimestamps: Boolean, hasVectors: Boolean): Seq[String] =
    Seq("lift") ++ Option.when(hasTimestamps)("zone") ++ Option.when(hasVectors)("vectors")

  def ofSeries(
      python: PythonShim,
      arguments: Seq[Expression],
      keywords: Seq[String],
      result: DataType
  ): Seq[String] = {
    val types = StructType(arguments.map(value => StructField("", value.dataType, value.nullable)))
    val form = if (python.takesIterator) "iterator" else "series"
    Seq(form, types.json, result.json, python.zoneName) ++ keywords
  }

  /** Throws [[Unsupported]]. */
  def lift(python: PythonShim, chain: Seq[PythonUDF], request: Seq[String]): Lifted =
    ask(python, chain, request) match {
      case Left(why) => throw new Unsupported(s"the UDF ${chain.last.name} was not read: $why")
      case Right(words) =>
        val watched = Option.when(words(1).nonEmpty)(words(1).split(' ').toVector.tail.map(_.toInt))
        new Lifted(words.head, watched, pairs(words.drop(2)) + javaFact)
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
