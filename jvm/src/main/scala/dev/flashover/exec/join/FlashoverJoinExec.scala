package dev.flashover.exec.join

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{BinaryExecNode, SparkPlan}
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.types.BooleanType
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.OperatorMetrics.{InputRows, OutputRows}
import dev.flashover.describe.Describe
import dev.flashover.exec._

/** Any of Spark's joins; see docs/joins.md. `output` may leave out columns that nobody reads. */
final case class FlashoverJoinExec(
    leftKeys: Seq[Expression],
    rightKeys: Seq[Expression],
    shape: JoinShape,
    condition: Option[Expression],
    output: Seq[Attribute],
    left: SparkPlan,
    right: SparkPlan
)(override val outputPartitioning: Partitioning, override val outputOrdering: Seq[SortOrder])
    extends FusedExec
    with BinaryExecNode {

  override def nodeName: String =
    s"Flashover${shape.layout}${if (leftKeys.isEmpty) "NestedLoop" else "Hash"}Join"

  override def producedAttributes: AttributeSet = outputSet -- inputSet

  def narrowedTo(columns: AttributeSet): FlashoverJoinExec = {
    val narrowed =
      copy(output = output.filter(columns.contains))(outputPartitioning, outputOrdering)
    narrowed.copyTagsFrom(this)
    narrowed
  }

  override def descriptions: Seq[String] =
    work.probe.pipeline.descriptions ++ work.build.pipeline.descriptions ++
      work.judgement.toSeq.flatMap(Leg.of).map(_.description) :+ work.description

  override def pipeline: Pipeline =
    Pipeline.from(work.resultTypes)(work.run()).through(this).map(_.project(work.results))

  @transient private lazy val work = new Work

  private final class Work {
    private val (probeChild, buildChild) = shape.probeFirst(left, right)
    private val (probeKeys, buildKeys) = shape.probeFirst(leftKeys, rightKeys)
    private val isBroadcast = shape.layout == JoinLayout.Broadcast

    /** Most nodes are made only to be checked or priced, and need no metrics. */
    private def quietContext = operatorContext.without(InputRows, OutputRows)

    val probe =
      new JoinInput(
        Pipeline.of(probeChild),
        probeChild.output,
        probeKeys,
        condition,
        output,
        shape.postpones)
    val build = new JoinInput(buildSource, buildChild.output, buildKeys, condition, output, false)

    private def buildSource: Pipeline =
      if (!isBroadcast) Pipeline.of(buildChild)
      else
        Pipeline.from(buildChild.output.map(_.dataType)) {
          val read = BroadcastReader(buildChild, quietContext)
          val tasks = probeBatches.getNumPartitions
          if (tasks == 0) sparkContext.emptyRDD[ColumnarBatch]
          else Shim.mapPartitions(sparkContext.parallelize(Seq.empty[Int], tasks))(_ => read())
        }

    private def hasExists = shape.left == JoinRole.Exists

    def resultTypes = probe.givenTypes ++ build.givenTypes ++ Option.when(hasExists)(BooleanType)

    def results: Seq[Expression] = {
      val known = AttributeMap(probe.results(0) ++ build.results(probe.givenTypes.size))
      output.map(known.getOrElse(_, Segment.column(resultTypes.size - 1, BooleanType)))
    }

    /** A probe row that has no pair comes with one that is not real, and must not be judged. */
    def judgement: Option[Segment] = condition.map { test =>
      val real =
        Option.when(shape.probe == JoinRole.Outer)(AttributeReference("real", BooleanType)())
      val columns = probe.tested ++ build.tested ++ real
      Segment(columns.map(_.dataType))
        .project(Segment.bind(Seq(real.fold(test)(And(_, test))), columns))
    }

    def description: String = {
      def flag(name: String, isSet: Boolean) = Option.when(isSet)(Describe.list(name))
      // The rows of Spark's broadcast already come in its table's order.
      val isInSparksOrder = isBroadcast && BroadcastReader.ours(buildChild).isEmpty
      Describe.list(
        "join",
        probe.description("probe", shape.probe),
        build.description("build", shape.build),
        flag("condition", condition.nonEmpty),
        flag("reversed", shape.reversed && !isInSparksOrder),
        flag("null-aware", shape.nullAware),
        flag("may-reorder", shape.mayReorder && !shape.nullAware)
      )
    }

    /** Only a task that sees every probe row can tell that a broadcast row has no match. */
    private lazy val probeBatches: RDD[ColumnarBatch] = {
      val batches = probe.pipeline.run(FlashoverJoinExec.this)
      val needsAll = isBroadcast && shape.build != JoinRole.Inner && shape.build != JoinRole.Unseen
      if (needsAll) CoalesceBatchesExec.coalesce(batches, 1) else batches
    }

    def run(): RDD[ColumnarBatch] = {
      val (probes, builds) = (probeBatches, build.pipeline.run(FlashoverJoinExec.this))
      val (context, quiet, described) = (operatorContext, quietContext, description)
      val judges = judgement.toSeq
        .flatMap(test => Leg.of(test.withSubqueryResults))
        .map(_.runner(replayReasons))
      shape.layout.pair(probes, builds) { (probe, build) =>
        new JoinIterator(
          context.open(described),
          probe,
          build,
          judges.foldLeft(_)((pairs, judge) => judge(quiet, pairs)))
      }
    }
  }

  override protected def otherCopyArgs: Seq[AnyRef] = Seq(outputPartitioning, outputOrdering)

  override protected def stringArgs: Iterator[Any] = Iterator(leftKeys, rightKeys, shape, condition)

  override protected def withNewChildrenInternal(
      newLeft: SparkPlan,
      newRight: SparkPlan
  ): SparkPlan = copy(left = newLeft, right = newRight)(outputPartitioning, outputOrdering)
}
