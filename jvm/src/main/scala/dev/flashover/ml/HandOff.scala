package dev.flashover.ml

import java.util.{List => JavaList}
import java.util.concurrent.ThreadLocalRandom

import scala.jdk.CollectionConverters._

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{DataFrame, Dataset}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.flashover.{FrameShim, Shim}
import org.apache.spark.sql.types.{BinaryType, StructType}
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.{Flashover, Settings}
import dev.flashover.bridge._
import dev.flashover.describe.Describe
import dev.flashover.describe.Describe.list
import dev.flashover.exec.{Rows, RowsOfBatches}

/** The next `columns` columns of a query, as one matrix of "float" or "double". */
final case class Matrix(columns: Int, numbers: String)

/**
 * Runs a query and shares its batches; `flashover.ml` calls this. Columns that no matrix takes
 * follow as they are.
 */
final class HandOff private[ml] (query: Dataset[_], matrices: Seq[Matrix], onHost: Boolean) {

  /** Pricing would count on a conversion to rows, which never happens. */
  private lazy val frame = FrameShim.withSetting(query, "spark.flashover.minInputBytes", "0")
  private val owner = ThreadLocalRandom.current.nextLong()

  private val fields: String = {
    val starts = matrices.scanLeft(0)(_ + _.columns)
    val joined = matrices.zip(starts).map { case (matrix, first) =>
      val columns = first until first + matrix.columns
      list(
        "matrix",
        matrix.numbers,
        columns.map(c => list(c.toString, Describe.quote(query.columns(c)))))
    }
    val types = Describe.types(query.schema.map(_.dataType))
    val all = list("fields", joined, starts.last until query.columns.length)
    if (onHost) s"$types $all (host)" else s"$types $all"
  }

  /** Why this cannot be used, or null. */
  def obstacle: String =
    Flashover.obstacle(query).orElse(Library.refusal(list("share", fields))).orNull

  def arrowSchema: Array[Byte] =
    FrameShim.arrowSchema(query.schema, Shim.conf(query).sessionLocalTimeZone)

  /** Whether `toPandas` would gain, and get the Arrow types that it expects. */
  def suitsCollecting: Boolean = {
    val (conf, plan) = (Shim.conf(query), query.queryExecution.optimizedPlan)
    def isLarge = plan.collectLeaves().map(_.stats.sizeInBytes).sum >= Settings(conf).minInputBytes
    !FrameShim.usesLargeVarTypes(conf) && isLarge && Flashover.endsInBatches(frame)
  }

  def usesCard: Boolean = Devices.usable(Settings(Shim.conf(query)).device).contains(Devices.Gpu)

  private lazy val result: RDD[InternalRow] =
    FrameShim.asQuery(frame, "flashover.ml")(Shim.executedPlan(frame).execute())

  /** Whether Spark runs the end of the query, so that its rows must be copied into batches. */
  def endsInRows: Boolean = !result.isInstanceOf[RowsOfBatches]

  def partitions: Int = result.getNumPartitions

  /** `owner` is worked out in each task. */
  private def shared(owner: () => Long): RDD[SharedBatch] = {
    val (described, types) = (fields, query.schema.map(_.dataType))
    val (context, batches) = result match {
      case ours: RowsOfBatches => (ours.operators, ours.source)
      case rows =>
        val plain = OperatorContext(Settings(Shim.conf(frame)).device, OperatorMetrics(Map.empty))
        (plain, Shim.mapPartitions(rows)(Rows.toBatches(plain, types, _)))
    }
    Shim.mapPartitions[ColumnarBatch, SharedBatch](batches) { input =>
      new Sharing(context.open(list("share", described, list("owner", owner()))), input)
    }
  }

  private lazy val forDriver: RDD[Array[Byte]] = {
    val number = owner
    Shim.mapPartitions(shared(() => number))(_.map(_.ticket))
  }

  /** In local mode: the tickets of these partitions, end to end. They are good until `close`. */
  def run(first: Int, end: Int): Array[Byte] = {
    val tickets = forDriver
    FrameShim.asQuery(frame, "flashover.ml") {
      tickets.context.runJob(tickets, HandOff.join _, first until end).flatten
    }
  }

  def close(): Unit = Library.withdrawBatches(owner)

  private[ml] def withinTasks: RDD[SharedBatch] = shared(() => Library.ownerUntilTaskEnds())

  /** For a Python function that runs in the same tasks. */
  def tickets: DataFrame = FrameShim.ofRows(
    query,
    Shim.mapPartitions(withinTasks)(_.map(batch => InternalRow(batch.ticket))),
    new StructType().add("ticket", BinaryType)
  )
}

object HandOff {
  def of(query: Dataset[_], matrices: JavaList[Matrix], onHost: Boolean): HandOff =
    new HandOff(query, matrices.asScala.toVector, onHost)

  private def join(tickets: Iterator[Array[Byte]]): Array[Byte] = Array.concat(tickets.toSeq: _*)
}

private final class Sharing(sharer: Operator, batches: Iterator[ColumnarBatch])
    extends OperatorIterator[SharedBatch](sharer) {
  override protected def input(): Unit = operator.giveNext(batches)
  override protected def output(): SharedBatch = new SharedBatch(operator.bytes(), operator.count)
}
