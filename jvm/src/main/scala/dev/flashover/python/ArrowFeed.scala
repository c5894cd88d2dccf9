package dev.flashover.python

import java.io.DataOutputStream
import java.nio.{ByteBuffer, ByteOrder}
import java.nio.channels.Channels

import scala.jdk.CollectionConverters._
import scala.util.Using

import org.apache.arrow.memory.BufferAllocator
import org.apache.arrow.vector.ipc.WriteChannel
import org.apache.arrow.vector.ipc.message.{ArrowFieldNode, ArrowRecordBatch, MessageSerializer}

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{Operator, OperatorIterator}

/**
 * A Python worker's input in one task: Arrow's batches from a `to-arrow` operator, and where that
 * gives none, `rows` for Spark to write.
 *
 * @param keepsRows
 *   Spark joins each row to its result, so `rows` has them all
 */
final class ArrowFeed(
    cutter: Operator,
    batches: Iterator[ColumnarBatch],
    toRows: ColumnarBatch => Iterator[InternalRow],
    keepsRows: Boolean
) {
  private var message = Array.emptyByteArray

  val rows: Iterator[InternalRow] = new OperatorIterator[Iterator[InternalRow]](cutter) {
    override protected def input(): Unit = operator.giveNext(batches)

    override protected def output(): Iterator[InternalRow] = {
      message = operator.bytes()
      if (message.isEmpty || keepsRows) toRows(operator.batch()) else Iterator(InternalRow.empty)
    }
  }.flatMap(identity)

  /** False if the rest is for Spark to write. `seen` is `rows`, as Spark has wrapped them. */
  def writeNext(
      seen: Iterator[InternalRow],
      out: DataOutputStream,
      memory: BufferAllocator): Boolean =
    seen.hasNext && message.nonEmpty && {
      val count = write(out, memory)
      for (_ <- 0 until (if (keepsRows) count else 1)) seen.next()
      true
    }

  /** The nodes are `fo_array_node`s. The first is a struct, which a UDF's arguments are not in. */
  private def write(out: DataOutputStream, memory: BufferAllocator): Int = {
    val bytes = ByteBuffer.wrap(message).order(ByteOrder.nativeOrder)
    val all = Vector.fill(bytes.getLong.toInt)(Vector.fill(ArrowFeed.NodeWords)(bytes.getLong))
    val nodes = if (keepsRows) all.tail else all
    val starts = nodes.flatMap(node => node.slice(4, 4 + node(3).toInt))
    val edges = (starts :+ bytes.remaining.toLong).distinct.sorted
    val ends = edges.zip(edges.tail).toMap
    Using.resource(memory.buffer(bytes.remaining)) { body =>
      body.setBytes(0, message, bytes.position, bytes.remaining)
      val buffers =
        starts.map(at => body.slice(at.max(0), if (at < 0) 0 else ends.getOrElse(at, at) - at))
      val fields = nodes.map(node => new ArrowFieldNode(node(0), node(1)))
      Using.resource(new ArrowRecordBatch(all.head.head.toInt, fields.asJava, buffers.asJava)) {
        batch =>
          MessageSerializer.serialize(new WriteChannel(Channels.newChannel(out)), batch)
          batch.getLength
      }
    }
  }
}

private object ArrowFeed {
  private val NodeWords = 7
}
