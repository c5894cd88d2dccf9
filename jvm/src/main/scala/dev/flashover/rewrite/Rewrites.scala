package dev.flashover.rewrite

import java.time.ZoneId

import scala.util.control.NonFatal

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.util.DateTimeUtils
import org.apache.spark.sql.flashover.PickledChain
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.{DataType, TimestampType}

import dev.flashover.{Log, Settings}
import dev.flashover.describe.{Describe, Options, Unsupported}
import dev.flashover.describe.Unsupported.requireSupported
import dev.flashover.exec.{Rewriting, Segment}
import dev.flashover.python.Lifter

/** Finds, on the driver, the rewrite of a call. Where it cannot be used, the original runs. */
private[flashover] object Rewrites {

  /** `plain` compiles a function in Python's source, as a call of the given values. */
  def ofPython(udf: PythonUDF, chain: PickledChain)(
      plain: (String, Seq[Expression]) => Expression
  ): Option[Applied] = find(udf, isPython = true, Lifter.fingerprint(chain)) { rewrite =>
    rewrite.kind match {
      case "python" => Formula(plain(rewrite.source, placeholders(rewrite)))
      case "columns" => Columnar(new PythonColumns(rewrite, chain))
      case _ => inAnyJob(rewrite)
    }
  }

  /** Says why any rewrite of this UDF is not used. */
  def passOver(udf: PickledChain, why: String): Unit =
    for (rewrite <- available if rewrite.isOfPython; print <- Lifter.fingerprint(udf)) {
      if (rewrite.fingerprints.exists(print.digests)) giveWay(rewrite, why)
    }

  def ofJvm(udf: Expression): Option[Applied] =
    find(udf, isPython = false, Reach.of(udf).map(_.fingerprint))(inAnyJob)

  def giveWay(rewrite: Rewrite, why: String): Unit = {
    Candidate.note(why)
    Log.warnOnce(s"Flashover leaves the rewrite ${rewrite.name} aside, and the UDF runs: $why")
  }

  private def available: Seq[Rewrite] =
    Candidate.current.fold(Settings.rewrites(SQLConf.get).toSeq.flatMap(Folder.read))(Seq(_))

  private def find(call: Expression, isPython: Boolean, identify: => Option[Fingerprint])(
      body: Rewrite => Body
  ): Option[Applied] = {
    val all = available.filter(_.isOfPython == isPython)
    val called = Rewrite.signature(call.children.map(_.dataType), call.dataType)
    def signature(one: Rewrite) = Rewrite.signature(one.arguments.map(_.dataType), one.result)
    (if (all.isEmpty) None else identify).flatMap { print =>
      val same = all.filter(_.fingerprints.exists(print.digests))
      val fitting = same.filter(signature(_) == called)
      if (same.isEmpty) all.filter(_.knownAs == print.knownAs).foreach { stale =>
        giveWay(stale, s"${print.knownAs} has changed since the rewrite was verified")
      }
      else if (fitting.isEmpty) same.foreach { other =>
        giveWay(other, s"it is for ${signature(other)}, and this call is $called")
      }
      fitting.view.flatMap(checked(_, body)).headOption
    }
  }

  private def checked(rewrite: Rewrite, body: Rewrite => Body): Option[Applied] =
    try {
      val applied =
        Applied(rewrite, rewrite.where.map(Formulas.condition(rewrite, _)), body(rewrite))
      requireOneZone(applied)
      val call = Rewritten(
        placeholders(rewrite),
        Nil,
        Rewritten.Call(Literal(null, rewrite.result)),
        applied)
      val alone = Segment(rewrite.arguments.map(_.dataType), Vector.empty, Vector(call))
      Rewriting.descriptions(alone).foreach(requireSupported)
      Some(applied)
    } catch {
      case failure @ (NonFatal(_) | _: LinkageError | _: StackOverflowError) =>
        giveWay(rewrite, Option(failure.getMessage).getOrElse(failure.toString))
        None
    }

  private def inAnyJob(rewrite: Rewrite): Body = rewrite.kind match {
    case "sql" => Formula(Formulas.value(rewrite))
    case "java" => JavaRewrite.body(rewrite)
    case "c" | "cuda" => Kernel
    case _ => refuse("it is in Python, and the UDF is not")
  }

  /** A UDF sees times in the machine's zone, and SQL in the session's. */
  private def requireOneZone(applied: Applied): Unit = {
    def isTime(dataType: DataType) = Describe.holds(dataType)(_ == TimestampType)
    val formulas = applied.where.toSeq ++ Some(applied.body).collect { case Formula(all) => all }
    val usesZone = isTime(applied.rewrite.arguments) || isTime(applied.rewrite.result) ||
      formulas.exists(_.exists(Options.usesZone))
    val (session, machine) =
      (DateTimeUtils.getZoneId(SQLConf.get.sessionLocalTimeZone), ZoneId.systemDefault)
    if (usesZone && session.getRules != machine.getRules) {
      refuse(s"the session's time zone, $session, is not the machine's, $machine")
    }
  }

  private def placeholders(rewrite: Rewrite) = Segment.columns(rewrite.arguments.map(_.dataType))

  private def refuse(why: String): Nothing = throw new Unsupported(why)
}

/** `digests` are equal for two UDFs only if they run the same code on the same constants. */
private[flashover] final case class Fingerprint(knownAs: String, digests: Set[String])
