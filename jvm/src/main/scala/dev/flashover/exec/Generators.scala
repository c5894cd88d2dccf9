package dev.flashover.exec

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{SparkPlan, UnaryExecNode}
import org.apache.spark.sql.types._

import dev.flashover.describe.{Describe, Unsupported}
import dev.flashover.describe.Describe.list

/** An operator that makes several rows of each: a segment computes `values`, which it reads. */
private[exec] abstract class Multiplier(child: SparkPlan, values: Seq[Expression]) {
  private val bound = Segment.bind(values, child.output)

  /** Whole-stage code computes all the columns that the node refers to before anything else. */
  val input: Pipeline = Pipeline.of(child).map { segment =>
    segment.evaluate(bound.flatMap(Segment.uses)).project(bound)
  }

  def description: String
  def outputTypes: Seq[DataType]

  /** Makes the node's columns of the operator's. */
  def finish(segment: Segment): Segment = segment
}

sealed trait MultiplyingExec extends FusedExec with UnaryExecNode {
  private[exec] def work: Multiplier

  final override def descriptions: Seq[String] = work.input.descriptions :+ work.description

  final override def pipeline: Pipeline = Pipeline
    .from(work.outputTypes)(runOperator(work.input.run(this), work.description))
    .through(this)
    .map(work.finish)
}

private final class Expansion(
    child: SparkPlan,
    projections: Seq[Seq[Expression]],
    output: Seq[Attribute],
    anyOrder: Boolean
) extends Multiplier(child, Expansion.computed(projections)) {
  override def outputTypes: Seq[DataType] = output.map(_.dataType)

  override val description: String = {
    val positions = Expansion.computed(projections).zipWithIndex.toMap
    val described = projections.map { projection =>
      val describer = new ExpressionDescriber
      val sources = projection.zip(outputTypes).map {
        case (Literal(value, _), dataType) => Literal(value, dataType)
        case (value, dataType) => Segment.column(positions(value), dataType)
      }
      list("row", sources.map(describer.describe))
    }
    val order = Option.when(anyOrder)("any-order")
    list("expand", Describe.types(input.types), list("projections", described), order)
  }
}

private object Expansion {
  def computed(projections: Seq[Seq[Expression]]): Seq[Expression] = {
    val values = projections.flatten.filterNot(_.isInstanceOf[Literal]).distinct
    if (values.forall(_.deterministic)) values
    else throw new Unsupported("one of its expressions is not deterministic")
  }
}

/**
 * Grouping sets, several distinct aggregates, unpivot and sliding time windows.
 *
 * @param anyOrder the projections need not take turns, so no column is copied
 */
final case class FlashoverExpandExec(
    projections: Seq[Seq[Expression]],
    output: Seq[Attribute],
    anyOrder: Boolean,
    override val outputPartitioning: Partitioning,
    child: SparkPlan
) extends MultiplyingExec {
  @transient override lazy val references: AttributeSet = AttributeSet(projections.flatten)

  @transient override private[exec] lazy val work: Multiplier =
    new Expansion(child, projections, output, anyOrder)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}

/** `explode` and its like, `stack`, and the copies that INTERSECT ALL and EXCEPT ALL make. */
final case class FlashoverGenerateExec(
    generator: Generator,
    requiredChildOutput: Seq[Attribute],
    outer: Boolean,
    generatorOutput: Seq[Attribute],
    child: SparkPlan
) extends MultiplyingExec {
  override def output: Seq[Attribute] = requiredChildOutput ++ generatorOutput
  override def producedAttributes: AttributeSet = AttributeSet(generatorOutput)
  override def outputPartitioning: Partitioning = child.outputPartitioning

  @transient override private[exec] lazy val work: Multiplier = generator match {
    case explode: ExplodeBase => new Items(explode.child, explode.position)
    case Inline(structs) => new Fields(structs, outer)
    case JsonTuple(arguments) => new Fields(JsonTupleRows(arguments), keepsEmpty = true)
    case Stack(IntegerLiteral(rows) +: values) => stack(rows, values)
    case ReplicateRows(count +: values) if !outer => new Copies(count, values)
    case _ => throw new Unsupported(s"the generator ${generator.prettyName} is not supported")
  }

  private def stack(rows: Int, values: Seq[Expression]): Multiplier = {
    val width = generatorOutput.size
    if (rows > values.size) throw new Unsupported("stack has more rows than values")
    val projections = Seq.tabulate(rows, width) { (row, column) =>
      values.lift(row * width + column).getOrElse(Literal(null))
    }
    new Expansion(child, projections.map(requiredChildOutput ++ _), output, anyOrder = false)
  }

  /** The operator copies `carried` for each item of `source`, and adds the item's `members`. */
  private abstract class Generation(carried: Seq[Expression], source: Expression)
      extends Multiplier(child, carried :+ source) {
    protected def members: Seq[DataType]
    protected def position: Boolean = false
    protected def keepsEmpty: Boolean = outer

    override def outputTypes: Seq[DataType] =
      carried.map(_.dataType) ++ Option.when(position)(IntegerType) ++ members

    override def description: String = list(
      "generate",
      Describe.types(input.types),
      list("carry", carried.size),
      list("source", carried.size),
      list("members", members.map(Describe.dataType)),
      Option.when(keepsEmpty)("outer"),
      Option.when(position)("position")
    )
  }

  private class Items(source: Expression, override protected val position: Boolean)
      extends Generation(requiredChildOutput, source) {
    override protected def members: Seq[DataType] = source.dataType match {
      case MapType(key, value, _) => Seq(key, value)
      case array => Seq(array.asInstanceOf[ArrayType].elementType)
    }
  }

  private final class Fields(structs: Expression, override protected val keepsEmpty: Boolean)
      extends Items(structs, position = false) {
    override def finish(segment: Segment): Segment = {
      val columns = Segment.columns(segment.outputTypes)
      segment.project(columns.init ++ generatorOutput.indices.map(GetStructField(columns.last, _)))
    }
  }

  private final class Copies(count: Expression, values: Seq[Expression])
      extends Generation(requiredChildOutput ++ values, count) {
    override protected def members: Seq[DataType] = Nil
  }

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
