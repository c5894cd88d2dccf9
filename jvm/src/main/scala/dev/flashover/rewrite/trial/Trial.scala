package dev.flashover.rewrite.trial

import scala.util.control.NonFatal

import com.fasterxml.jackson.databind.ObjectMapper
import org.apache.spark.sql.SparkSessionExtensions
import org.apache.spark.sql.catalyst.{FunctionIdentifier, InternalRow}
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback
import org.apache.spark.sql.types.{BooleanType, DataType, StringType, StructType}
import org.apache.spark.unsafe.types.UTF8String

import dev.flashover.describe.SelfDescribing
import dev.flashover.rewrite.{Candidate, Rewrite}

/** For `flashover verify`, whose Spark is local: tries a rewrite that nobody has accepted. */
object Trial {
  def begin(fields: String, source: String): Unit =
    Candidate.begin(Rewrite("candidate", new ObjectMapper().readTree(fields), source, "on trial"))

  /** Gives the reasons for which the rewrite gave way, a line each. */
  def end(): String = Candidate.end().mkString("\n")
}

/** The SQL functions of that session. */
final class TrialFunctions extends (SparkSessionExtensions => Unit) {
  override def apply(extensions: SparkSessionExtensions): Unit = {
    def add(name: String)(build: Seq[Expression] => Expression) = extensions.injectFunction(
      (FunctionIdentifier(name), new ExpressionInfo(getClass.getName, name), build)
    )
    add("flashover_attempt")(arguments => Attempt(arguments.head))
    add("flashover_is_compiled")(_ => IsCompiled())
    add("flashover_original")(arguments => JarOriginals.chosen.call(arguments))
  }
}

/** The child's value, or the error that it raises. */
private final case class Attempt(child: Expression) extends UnaryExpression with CodegenFallback {
  override def nullable: Boolean = false
  override def foldable: Boolean = false

  override def dataType: DataType =
    new StructType().add("value", child.dataType).add("error", StringType)

  override def eval(input: InternalRow): Any =
    try InternalRow(child.eval(input), null)
    catch {
      case failure @ (NonFatal(_) | _: StackOverflowError | _: OutOfMemoryError) =>
        val cause = Option(failure.getCause).getOrElse(failure)
        InternalRow(null, UTF8String.fromString(cause.toString))
    }

  override protected def withNewChildInternal(newChild: Expression): Expression = copy(newChild)
}

/** True in compiled code, and so false for a row that was deferred. */
private final case class IsCompiled()
    extends LeafExpression
    with CodegenFallback
    with SelfDescribing {
  override def nullable: Boolean = false
  override def dataType: DataType = BooleanType
  override def eval(input: InternalRow): Any = false
  override def describedName: String = "IsCompiled"
  override def describedOptions: String = "(with)"
}
