package org.apache.spark.sql.flashover

import java.nio.ByteBuffer

import org.apache.spark.{SparkEnv, TaskContext}
import org.apache.spark.io.CompressionCodec
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.{SparkPlan, UnsafeRowSerializer}
import org.apache.spark.util.io.{ChunkedByteBuffer, ChunkedByteBufferOutputStream}

/**
 * Collects a node's rows, compressed, by a job that has no closure. For each of its own, Spark's
 * cleaner parses two of its largest class files, which takes longer than a small stage does.
 */
trait QuickCollect extends SparkPlan {
  import QuickCollect._

  override def executeCollect(): Array[InternalRow] = executeCollectIterator()._2.toArray

  override private[spark] def executeCollectIterator(): (Long, Iterator[InternalRow]) = {
    val (rows, packer) = (execute(), new Packer(output.size))
    val packs = new Array[Pack](rows.getNumPartitions)
    sparkContext.runJob(rows, packer, packs.indices, (at: Int, pack: Pack) => packs(at) = pack)
    (packs.map(_._1).sum, packs.iterator.flatMap(packer.unpack))
  }
}

private object QuickCollect {

  /** With the number of its rows. */
  type Pack = (Long, ChunkedByteBuffer)

  private val ChunkBytes = 1 << 16

  final class Packer(fields: Int)
      extends ((TaskContext, Iterator[InternalRow]) => Pack)
      with Serializable {
    private def codec = CompressionCodec.createCodec(SparkEnv.get.conf)
    private def serializer = new UnsafeRowSerializer(fields).newInstance()

    override def apply(task: TaskContext, rows: Iterator[InternalRow]): Pack = {
      val bytes = new ChunkedByteBufferOutputStream(ChunkBytes, ByteBuffer.allocate)
      val out = serializer.serializeStream(codec.compressedOutputStream(bytes))
      val count = rows.foldLeft(0L) { (before, row) =>
        out.writeValue(row)
        before + 1
      }
      out.close()
      (count, bytes.toChunkedByteBuffer)
    }

    def unpack(pack: Pack): Iterator[InternalRow] = serializer
      .deserializeStream(codec.compressedInputStream(pack._2.toInputStream()))
      .asKeyValueIterator
      .map(_._2.asInstanceOf[InternalRow].copy())
  }
}
