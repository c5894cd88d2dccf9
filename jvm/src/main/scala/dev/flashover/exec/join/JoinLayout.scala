package dev.flashover.exec.join

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.flashover.Shim
import org.apache.spark.sql.vectorized.ColumnarBatch

/** Which partitions of a join's two sides meet in a task. */
sealed trait JoinLayout extends Product with Serializable {
  def pair(probes: RDD[ColumnarBatch], builds: RDD[ColumnarBatch])(
      join: (Iterator[ColumnarBatch], Iterator[ColumnarBatch]) => Iterator[ColumnarBatch]
  ): RDD[ColumnarBatch] =
    if (this != JoinLayout.Cartesian) Shim.zipPartitions(probes, builds)(join)
    else {
      def whole(side: RDD[ColumnarBatch]) = Shim.mapPartitions(side)(Iterator.single)
      Shim.mapPartitions(whole(probes).cartesian(whole(builds)))(_.flatMap(join.tupled))
    }
}

object JoinLayout {
  case object Shuffled extends JoinLayout
  case object Broadcast extends JoinLayout
  case object Cartesian extends JoinLayout
}
