package dev.flashover.exec.aggregate

import java.nio.{ByteBuffer, ByteOrder}

import org.apache.spark.sql.catalyst.expressions.{Expression, IsNotNull, XxHash64}
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.catalyst.util.HyperLogLogPlusPlusHelper._
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.{BinaryType, LongType}

import dev.flashover.SparkRelease
import dev.flashover.describe.Describe.{list, quote}
import dev.flashover.exec.Totals
import dev.flashover.exec.aggregate.Family._

/** The Bloom filters of runtime filtering, and `approx_count_distinct`. */
private[exec] final class Sketches(totals: Totals) extends Family {
  override def buffer: Cases[Seq[Expression]] = {
    case (function: BloomFilterAggregate, source) => Seq(bloom(function, source, None))
    case (function: HyperLogLogPlusPlus, source) => registers(function, source, None)
  }

  override def result: Cases[Expression] = {
    case (function: BloomFilterAggregate, source) => bloom(function, source, Some("result"))
    case (function: HyperLogLogPlusPlus, source) =>
      registers(function, source, Some(list("result", biases(indexBits(function))))).head
  }

  private def bloom(function: BloomFilterAggregate, source: Source, result: Option[String]) = {
    if (totals.hasKeys) refuse("a Bloom filter for each group is not supported")
    def capped(size: Expression, most: Long) = size.eval().asInstanceOf[Number].longValue.min(most)
    val conf = SQLConf.get
    val items = capped(function.second, conf.getConf(SQLConf.RUNTIME_BLOOM_FILTER_MAX_NUM_ITEMS))
    val bits = capped(function.third, conf.getConf(SQLConf.RUNTIME_BLOOM_FILTER_MAX_NUM_BITS))
    val probes = math.round(bits.toDouble / items * math.log(2)).max(1)
    val version = if (SparkRelease.since("4.1.0")) 2 else 1
    val shape =
      Seq(list("probes", probes), list("words", (bits + 63) / 64), list("version", version))
    val (inputs, merge) = source.inputs(Seq(function.child))
    totals.column("bloom", inputs, merge, shape, result)(BinaryType)
  }

  private def registers(function: HyperLogLogPlusPlus, source: Source, result: Option[String]) = {
    val hash = when(IsNotNull(function.child), XxHash64(Seq(function.child), 42L))
    val (inputs, merge) = source.inputs(Seq(hash))
    totals.columns("registers", inputs, merge, list("index-bits", indexBits(function)), result)(
      Seq.fill(if (result.isEmpty) function.aggBufferAttributes.size else 1)(LongType)
    )
  }

  private def indexBits(function: HyperLogLogPlusPlus): Int =
    math.ceil(2 * math.log(1.106 / function.relativeSD) / math.log(2)).toInt

  /** Spark's own tables, which start at 4 bits. */
  private def biases(indexBits: Int): String = {
    val row = (indexBits - 4).min(THRESHOLDS.length - 1)
    val table = THRESHOLDS(row) +: (RAW_ESTIMATE_DATA(row) ++ BIAS_DATA(row))
    val bytes = ByteBuffer.allocate(8 * table.length).order(ByteOrder.nativeOrder)
    bytes.asDoubleBuffer.put(table)
    quote(bytes.array)
  }
}
