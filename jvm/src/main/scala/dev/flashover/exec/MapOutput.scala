package dev.flashover.exec

import java.nio.{ByteBuffer, ByteOrder}

import org.apache.spark.TaskContext
import org.apache.spark.sql.flashover.ShuffleShim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{Library, Operator, OperatorIterator}

/** The blocks of a map task. What it has stored comes last, and is no record. */
private final class MapOutput(partitioner: Operator, batches: Iterator[ColumnarBatch])
    extends ShuffleShim.Records {
  private var stored: Option[(Long, Array[Long])] = None

  private val records = new OperatorIterator[Option[ShuffleShim.Record]](partitioner) {
    override protected def input(): Unit = operator.giveNext(batches)

    override protected def output(): Option[ShuffleShim.Record] =
      if (operator.tag >= 0) Some((operator.tag.toInt, Parcel.of(operator)))
      else {
        val sizes = new Array[Long](operator.size / java.lang.Long.BYTES)
        ByteBuffer.wrap(operator.bytes()).order(ByteOrder.nativeOrder).asLongBuffer.get(sizes)
        stored = Some((-operator.tag, sizes))
        TaskContext
          .get()
          .addTaskCompletionListener[Unit](_ =>
            stored.foreach(unsettled => Library.dropStored(unsettled._1)))
        None
      }
  }.flatten

  override def hasNext: Boolean = records.hasNext
  override def next(): ShuffleShim.Record = records.next()

  override def settle(shuffleId: Int, mapId: Long, wroteFiles: Boolean): Option[Array[Long]] =
    stored.map { case (number, sizes) =>
      ShuffleStore.add(shuffleId, mapId, ShuffleStore.Output(number, sizes.sum, wroteFiles))
      stored = None
      sizes
    }
}
