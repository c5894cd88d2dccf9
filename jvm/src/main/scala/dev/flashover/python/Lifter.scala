package dev.flashover.python

import java.nio.charset.StandardCharsets.UTF_8

import scala.util.Properties
import scala.util.control.NonFatal

import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.flashover.{PickledChain, PythonShim}
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.{DataType, StructField, StructType}
import org.sparkproject.guava.cache.{Cache, CacheBuilder}

import dev.flashover.Log
import dev.flashover.describe.Unsupported
import dev.flashover.rewrite.Fingerprint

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

/** Has a worker lift UDFs, and remembers its answers. */
private[flashover] object Lifter {
  private val OldestPython = 10
  private val MaxNanos = 30000000000L
  private val MaxBroadcastBytes = 64 << 20
  private val MaxRememberedBytes = 256L << 20
  private val LeastWeight = 1 << 20 // a key holds a pickled command, which may be this large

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
      form: String,
      arguments: Seq[Expression],
      keywords: Seq[String],
      result: DataType,
      conf: SQLConf
  ): Seq[String] = {
    val types = StructType(arguments.map(value => StructField("", value.dataType, value.nullable)))
    val casts = if (conf.arrowSafeTypeConversion) "safe" else "unsafe"
    Seq(form, types.json, result.json, conf.sessionLocalTimeZone, casts) ++ keywords
  }

  /** Throws [[Unsupported]]. */
  def lift(chain: PickledChain, request: Seq[String]): Lifted = ask(chain, request) match {
    case Left(why) => throw new Unsupported(s"the UDF ${chain.name} was not read: $why")
    case Right(words) =>
      val watched = Option.when(words(1).nonEmpty)(words(1).split(' ').toVector.tail.map(_.toInt))
      new Lifted(words.head, watched, pairs(words.drop(2)) + javaFact)
  }

  /** Of a single UDF. */
  def fingerprint(udf: PickledChain): Option[Fingerprint] = ask(udf, Seq("fingerprint")) match {
    case Right(words) => Some(Fingerprint(words.head, words.tail.toSet))
    case Left(why) =>
      Log.warnOnce(s"Flashover cannot tell whether the UDF ${udf.name} has a rewrite: $why")
      None
  }

  /** Whether this executor has the modules, time zone and Java that the unit was made for. */
  def holdsHere(chain: PickledChain, lifted: Lifted): Boolean = PythonShim.isDriver || {
    val names = (lifted.facts.keySet - javaFact._1).toList.sorted
    val found = if (names.isEmpty) Right(Nil) else ask(chain, "check" +: names)
    val difference = found.map(words => lifted.facts.toSet -- (pairs(words) + javaFact)) match {
      case Left(why) => Some(why)
      case Right(facts) => facts.headOption.map(fact => s"its ${fact._1} is not the driver's")
    }
    for (why <- difference) {
      Log.warnOnce(s"Python runs the UDF ${chain.name} on this executor: $why")
    }
    difference.isEmpty
  }

  /** How a map is ordered changed in Java 19. */
  def javaFact: (String, String) = "Java" -> (if (Properties.isJavaAtLeast("19")) "19" else "17")

  private def pairs(words: Seq[String]) = words.grouped(2).map(pair => pair(0) -> pair(1)).toMap

  private def ask(chain: PickledChain, words: Seq[String]): Either[String, Seq[String]] =
    answers.get((words, chain.identity), () => askWorker(chain, words))

  private def askWorker(chain: PickledChain, words: Seq[String]): Either[String, Seq[String]] =
    try {
      if (chain.pythonVersion.split('.')(1).toInt < OldestPython) {
        Left(s"that needs Python 3.$OldestPython or later")
      } else if (chain.broadcastBytes > MaxBroadcastBytes) {
        Left(s"its broadcast variables take more than ${MaxBroadcastBytes >> 20} MB")
      } else {
        val request = Seq(
          Workers.encoded(words),
          Workers.places(chain),
          Workers.encoded(chain.broadcastIds),
          chain.broadcasts,
          chain.commands)
        val began = System.nanoTime()
        val answer = Workers.Lifting
          .ask(chain, request)(System.nanoTime() - began > MaxNanos)
          .map(new String(_, UTF_8))
        Either.cond(answer.head.isEmpty, answer.tail, answer.head)
      }
    } catch {
      case NonFatal(failure) =>
        Log.warnOnce(s"Flashover's Python worker failed: $failure")
        Left("the Python worker that reads it stopped, or ran out of time")
    }
}
