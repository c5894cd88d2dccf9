package dev.flashover.shuffle

import java.nio.{ByteBuffer, ByteOrder}

import org.apache.spark.TaskContext
import org.apache.spark.sql.flashover.ShuffleShim
import org.apache.spark.sql.vectorized.ColumnarBatch

import dev.flashover.bridge.{Library, Operator, OperatorIterator, Parcel}

/** The blocks of a map task. What it has stored comes last, and is no record. */
private[flashover] final class MapOutput(partitioner: Operator, batches: Iterator[ColumnarBatch])
    extends ShuffleShim.Records {
  private var stored: Option[(Long, Array[Long])] = None
  private var hasFiles = false

  private val records = new OperatorIterator[Iterator[ShuffleShim.Record]](partitioner) {
    override protected def input(): Unit = operator.giveNext(batches)

    override protected def output(): Iterator[ShuffleShim.Record] =
      if (operator.tag >= 0) {
        hasFiles = true
        Iterator.single((operator.tag.toInt, Parcel.of(operator)))
      } else {
        val sizes = new Array[Long](operator.size / java.lang.Long.BYTES)
        ByteBuffer.wrap(operator.bytes()).order(ByteOrder.nativeOrder).asLongBuffer.get(sizes)
        stored = Some((-operator.tag, sizes))
        TaskContext.get().addTaskCompletionListener[Unit](_ => dropUnsettled())
        Iterator.empty
      }
  }.flatMap(identity)

  override def hasNext: Boolean = records.hasNext
  override def next(): ShuffleShim.Record = records.next()

  override def settle(shuffleId: Int, mapId: Long): Option[ShuffleShim.Elsewhere] =
    stored.map { case (number, sizes) =>
      val store = Store.current
      store.add(shuffleId, mapId, Output(store.executor, number, sizes.sum, hasFiles))
      stored = None
      ShuffleShim.Elsewhere(sizes, isAll = !hasFiles)
    }

  private def dropUnsettled(): Unit = for ((number, _) <- stored) Library.dropStored(number)
}
