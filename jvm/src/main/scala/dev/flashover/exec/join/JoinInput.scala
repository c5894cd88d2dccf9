package dev.flashover.exec.join

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.types.DataType

import dev.flashover.describe.Describe
import dev.flashover.exec.{Errors, Pipeline, Segment}

/**
 * One side of a join: the columns that it is given, of all the `columns` that `source` has.
 *
 * Where Spark `postpones` a value that can fail until its row has a match, the join carries what
 * that value is made of, and the next segment computes it.
 */
private final class JoinInput(
    source: Pipeline,
    columns: Seq[Attribute],
    keys: Seq[Expression],
    condition: Option[Expression],
    result: Seq[Attribute],
    postpones: Boolean
) {
  private def among(attributes: AttributeSet) = columns.filter(attributes.contains).distinct

  /** What the condition reads. */
  val tested: Seq[Attribute] = among(AttributeSet(condition))
  private val wanted = among(AttributeSet(result))

  private val segment = source.segment.evaluate(columns.indices.filter { index =>
    !postpones || !Errors.canRaise(source.segment.outputs(index)) ||
    (keys ++ condition).exists(_.references.contains(columns(index)))
  })

  private def values(of: Seq[Expression]) = segment.project(Segment.bind(of, columns)).outputs

  private val passed = values(wanted).flatMap(parts).distinct
  private val outputs = (passed ++ values(tested) ++ values(keys)).distinct

  private def parts(value: Expression): Seq[Expression] =
    if (Errors.canRaise(value)) value.collect { case part: BoundReference => part }
    else Seq(value)

  def pipeline: Pipeline = source.map(_ => segment.copy(outputs = outputs))

  def givenTypes: Seq[DataType] = passed.map(_.dataType)

  /** The wanted columns' values, where the join's result has this side's from `first` on. */
  def results(first: Int): Seq[(Attribute, Expression)] = wanted.zip(values(wanted).map { value =>
    def moved(part: Expression) = Segment.column(first + passed.indexOf(part), part.dataType)
    if (!Errors.canRaise(value)) moved(value)
    else value.transformUp { case part: BoundReference => moved(part) }
  })

  def description(name: String, role: JoinRole): String = Describe.list(
    name,
    role.name,
    Describe.types(outputs.map(_.dataType)),
    Describe.list("keys", values(keys).map(outputs.indexOf)),
    Describe.list("tested", values(tested).map(outputs.indexOf)),
    Describe.list("given", passed.indices)
  )
}
