package dev.flashover.exec

import scala.util.control.NonFatal

import org.apache.spark.TaskContext
import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types.{ByteType, DataType}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{BatchIterator, Devices, Operator, OperatorMetrics}
import dev.flashover.describe.Describe
import dev.flashover.describe.Describe.{list, quote}
import dev.flashover.lift.Callee
import dev.flashover.python.CompiledUdf
import dev.flashover.rewrite._

/** Puts accepted rewrites in the place of a segment's UDFs. */
private[flashover] object Rewriting {

  /** `plain` gives the legs of a stretch in which no rewrite needs an operator of its own. */
  def legs(segment: Segment)(plain: Segment => Vector[Leg]): Vector[Leg] =
    around(segment.mapExpressions(mark(_, isAlwaysComputed = true)), plain)

  /** Of a segment that is already marked, with no help from Spark. */
  def descriptions(segment: Segment): Seq[String] =
    around(segment, part => Vector(Compiled(part))).map(_.description)

  private def mark(value: Expression, isAlwaysComputed: Boolean): Expression = {
    val call = value.mapChildren(mark(_, isAlwaysComputed = false))
    val found = call match {
      case udf: CompiledUdf => udf.call.rewrite
      case _ if Callee.isUdf(call) && call.deterministic => Rewrites.ofJvm(call)
      case _ => None
    }
    found.map(Rewritten(call.children, Nil, Rewritten.Call(call), _)).fold(call) { rewritten =>
      if (rewritten.awaitsAnswer && !isAlwaysComputed && call.children.exists(Errors.canRaise)) {
        val why = "it needs its arguments for every row, and here computing them could fail"
        Rewrites.giveWay(rewritten.applied.rewrite, why)
        call
      } else rewritten
    }
  }

  /** Cuts `segment` before each step that awaits an answer. */
  private def around(segment: Segment, plain: Segment => Vector[Leg]): Vector[Leg] = {
    def awaiting(part: Segment) =
      (part.steps.map(_.expressions) :+ part.outputs).map(_.flatMap(_.collect {
        case call: Rewritten if call.awaitsAnswer => call
      }))
    val first = awaiting(segment).indexWhere(_.nonEmpty)
    if (first < 0) plain(segment)
    else {
      val (before, rest) = segment.splitAt(first)
      val innermost = awaiting(rest).head.last
      val (ready, positions) = before.withKeys(innermost.arguments)
      val leg = RewriteLeg(ready.outputTypes, positions, innermost.applied)
      val wider = rest.withMoreInputs(ready.outputTypes.drop(rest.inputs.size) ++ leg.added)
      val answer = Segment.columns(wider.inputs).takeRight(leg.added.size)
      val answered = wider.mapExpressions(_.transformUp {
        case call: Rewritten if call == innermost => call.copy(answer = answer)
      })
      Vector(ready).filterNot(_.isIdentity).flatMap(plain) ++ (leg +: around(answered, plain))
    }
  }
}

/** Adds a rewrite's values, and whether the original must answer instead; see src/exec/rewrite.h. */
private final case class RewriteLeg(inputs: Seq[DataType], arguments: Seq[Int], applied: Applied)
    extends Leg {
  private def rewrite = applied.rewrite

  def added: Seq[DataType] = Seq(rewrite.result, ByteType)

  override def description: String = list(
    if (applied.body == Kernel) "kernel" else "columnar",
    Describe.types(inputs),
    list("columns", arguments),
    list("result", Describe.dataType(rewrite.result)),
    list("devices", rewrite.devices.map(quote)),
    Option.when(rewrite.kind == "cuda")(list("cuda")),
    Option.when(applied.body == Kernel)(list("source", quote(rewrite.source)))
  )

  override def runner(reasons: ReplayReasons): Leg.Runner = (context, batches) =>
    new RewriteIterator(context.open(description), applied, batches)
}

private final class RewriteIterator(
    operator: Operator,
    applied: Applied,
    batches: Iterator[ColumnarBatch]
) extends BatchIterator(operator, batches) {

  /** After so many, the task stops calling the function. */
  private val MaxFailures = 3
  private var failures = 0

  override protected def output(): ColumnarBatch = {
    for ((why, _) <- operator.takeReasons()) Rewrites.giveWay(applied.rewrite, why)
    super.output()
  }

  override protected def replay(): Unit = {
    val tickets = applied.body match {
      case Columnar(function) if failures < MaxFailures => attempt(function)
      case _ => Array.emptyByteArray
    }
    operator.giveBytes(tickets, tickets.length, operator.count)
  }

  private def attempt(function: ColumnarHost): Array[Byte] = {
    val isOnCard = applied.rewrite.devices.contains(Devices.Gpu) &&
      operator.total(OperatorMetrics.GpuBatches) > 0
    try function.answer(operator.bytes(), operator.count, isOnCard)
    catch {
      case failure @ (NonFatal(_) | _: LinkageError | _: StackOverflowError) =>
        Shim.throwIfKilled(TaskContext.get())
        failures += 1
        Rewrites.giveWay(applied.rewrite, Option(failure.getMessage).getOrElse(failure.toString))
        Array.emptyByteArray
    }
  }
}
