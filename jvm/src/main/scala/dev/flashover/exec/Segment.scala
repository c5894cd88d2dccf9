package dev.flashover.exec

import scala.collection.mutable

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.types.DataType

import dev.flashover.describe._
import dev.flashover.describe.Unsupported.requireSupported

/**
 * A run of filters and projections, as the steps that C compiles and Spark replays.
 *
 * The steps evaluate just what Spark's whole-stage code would, and in its order, since that decides
 * which errors a query raises. So an output stays an expression until something needs its value.
 * Stored expressions refer to the inputs and then the `Let` values; the expressions that methods
 * take refer to the current outputs.
 */
final case class Segment(
    inputs: Seq[DataType],
    steps: Vector[Segment.Step],
    outputs: Vector[Expression]
) {
  import Segment._

  def outputTypes: Seq[DataType] = outputs.map(_.dataType)

  def isIdentity: Boolean = this == Segment(inputs)

  /** The number of inputs and `Let` values. */
  def width: Int = inputs.size + steps.collect { case Let(values) => values.size }.sum

  def columnTypes: Seq[DataType] =
    inputs.toVector ++ steps.collect { case Let(values) => values.map(_.dataType) }.flatten

  /** Computes these outputs now, for every row that has come this far. */
  def evaluate(positions: Seq[Int]): Segment = {
    val pending = positions.distinct.sorted.filterNot(position => isValue(outputs(position)))
    val columns = pending.zip(Iterator.from(width).take(pending.size).toList)
    if (pending.isEmpty) this
    else
      copy(
        steps = steps :+ Let(pending.map(outputs)),
        outputs = columns.foldLeft(outputs) { case (current, (position, index)) =>
          current.updated(position, column(index, outputs(position).dataType))
        }
      )
  }

  def evaluateAll: Segment = evaluate(outputs.indices)

  def keep(condition: Expression): Segment = {
    val ready = evaluate(uses(condition))
    ready.copy(steps = ready.steps :+ Keep(ready.inline(condition)))
  }

  /** Spark computes first, for every row, what `values` have in common. That shows only if it fails. */
  def evaluateCommon(values: Seq[Expression]): Segment = evaluateAhead(commonParts(values))

  /** Computes `values` for their errors alone. */
  def evaluateAhead(values: Seq[Expression]): Segment = {
    val risky = values.filter(Errors.canRaise)
    val ready = evaluate(risky.flatMap(uses))
    if (risky.isEmpty) ready
    else ready.copy(steps = ready.steps :+ Let(risky.map(ready.inline).toVector))
  }

  /** Replaces the outputs. One that is used once is computed where it is used, if at all. */
  def project(values: Seq[Expression]): Segment = {
    val used = values.flatMap(uses)
    val ready = evaluate(used.diff(used.distinct))
    ready.copy(outputs = values.map(ready.inline).toVector)
  }

  def take(count: Int): Segment = copy(outputs = outputs.take(count))

  /** Adds those of `keys` that are not outputs yet, and gives the position of each key. */
  def withKeys(keys: Seq[Expression]): (Segment, Seq[Int]) = {
    val ready = evaluateAll
    val values = keys.map(ready.inline)
    val extended = ready.outputs ++ values.distinct.filterNot(ready.outputs.contains)
    (ready.copy(outputs = extended), values.map(extended.indexOf))
  }

  /** Whether an earlier step has dropped every row where `value` is null. */
  def isNeverNull(value: Expression): Boolean = steps.contains(Keep(IsNotNull(inline(value))))

  /** Call it once the subqueries have run. */
  def withSubqueryResults: Segment = mapExpressions(_.transformDown {
    case subquery @ SubqueryValue() => Literal(subquery.eval(), subquery.dataType)
  })

  /** Changes the stored expressions. */
  def mapExpressions(change: Expression => Expression): Segment = {
    val changed = steps.map {
      case Keep(condition) => Keep(change(condition))
      case Let(values) => Let(values.map(change))
    }
    Segment(inputs, changed, outputs.map(change))
  }

  /** The first `count` steps, which give just the columns that the rest reads, and the rest. */
  def splitAt(count: Int): (Segment, Segment) = {
    val (first, rest) = (copy(steps = steps.take(count)), steps.drop(count))
    val known = first.columnTypes
    val read = (rest.flatMap(_.expressions) ++ outputs).flatMap(uses)
    val live = read.filter(_ < known.size).distinct.sorted
    val positions = live.zipWithIndex.toMap
    (
      first.copy(outputs = live.map(index => column(index, known(index)))),
      Segment(live.map(known), rest, outputs)
        .renumber(index => positions.getOrElse(index, index - known.size + live.size))
    )
  }

  def withMoreInputs(added: Seq[DataType]): Segment = copy(inputs = inputs ++ added)
    .renumber(index => if (index < inputs.size) index else index + added.size)

  def callsPython: Boolean = PythonReplay.udfs(this).exists(_.nonEmpty)

  /** The description, or why C cannot run it. */
  def checked: Either[String, String] =
    try scala.Right(requireSupported(description))
    catch { case refused: Unsupported => scala.Left(refused.reason) }

  /** Made once, since a segment is first checked and then compiled or run. */
  @transient lazy val description: String = {
    val describer = new ExpressionDescriber
    val described = steps.flatMap {
      case Keep(condition) => Seq(Describe.list("keep", describer.describe(condition)))
      case Let(values) => values.map(value => Describe.list("let", describer.describe(value)))
    }
    val output = Describe.list("output", outputs.map(describer.describe))
    val gathers = Option.when(callsPython)(Describe.list("gathers"))
    Describe.list("segment", Describe.types(inputs), described, output, gathers)
  }

  private def renumber(position: Int => Int): Segment = mapExpressions(_.transformUp {
    case reference: BoundReference => reference.copy(ordinal = position(reference.ordinal))
  })

  private def inline(expression: Expression): Expression = expression.transformUp {
    case reference: BoundReference => outputs(reference.ordinal)
    case alias: Alias => alias.child
    case variable @ SparkClass("VariableReference", _) => // its catalog cannot be sent
      Literal(variable.eval(), variable.dataType)
    case tagged: TaggingExpression => tagged.child
  }
}

object Segment extends PredicateHelper {
  sealed trait Step extends Product with Serializable {
    def expressions: Seq[Expression]
  }

  final case class Keep(condition: Expression) extends Step {
    override def expressions: Seq[Expression] = Seq(condition)
  }

  /** Adds columns, none of which depends on another. */
  final case class Let(expressions: Seq[Expression]) extends Step

  /** The segment that changes nothing. */
  def apply(inputs: Seq[DataType]): Segment = Segment(inputs, Vector.empty, columns(inputs))

  def isDescribedBy(description: String): Boolean = description.startsWith("(segment ")

  def column(index: Int, dataType: DataType): Expression =
    BoundReference(index, dataType, nullable = true)

  def columns(dataTypes: Seq[DataType]): Vector[Expression] =
    dataTypes.zipWithIndex.map { case (dataType, index) => column(index, dataType) }.toVector

  def bind(expressions: Seq[Expression], input: Seq[Attribute]): Seq[Expression] =
    BindReferences.bindReferences(expressions, input).toVector

  /**
   * The tests of a filter in whole-stage code, which checks a column for null just before the first
   * test that reads it, and leaves other null checks to the end.
   */
  def testsInOrder(condition: Expression): Seq[Expression] = {
    val (nullChecks, others) = splitConjunctivePredicates(condition).partition(isNullCheck)
    val required = AttributeSet(nullChecks.flatMap(_.references))
    val checked = mutable.Set.empty[ExprId]
    val tests = others.flatMap { test =>
      val first = test.references.toSeq.filter(read => required.contains(read))
      first.filter(read => checked.add(read.exprId)).map(IsNotNull) :+ test
    }
    tests ++ nullChecks.filter {
      case IsNotNull(read: Attribute) => !checked(read.exprId)
      case _ => true
    }
  }

  def isNullCheck(test: Expression): Boolean = test match {
    case IsNotNull(value) => isNullIntolerant(value)
    case _ => false
  }

  def commonParts(values: Seq[Expression]): Seq[Expression] = {
    val equivalent = new EquivalentExpressions
    values.foreach(equivalent.addExprTree(_))
    equivalent.getCommonSubexpressions
  }

  def uses(expression: Expression): Seq[Int] =
    expression.collect { case reference: BoundReference => reference.ordinal }

  private def isValue(expression: Expression): Boolean = expression match {
    case _: BoundReference | _: Literal | SubqueryValue() => true
    case _ => false
  }
}
