package dev.flashover.exec

import java.nio.{ByteBuffer, ByteOrder}
import java.util.Random

import org.apache.spark.util.random.{BernoulliCellSampler, PoissonSampler, RandomSampler}

import dev.flashover.bridge.Operator

/** The parameters of Spark's `Sample`. */
final case class Draws(lower: Double, upper: Double, withReplacement: Boolean, seed: Long) {
  private[exec] def of(partition: Int): DrawnRows = {
    val sampler =
      if (withReplacement) new PoissonSampler[Unit](upper - lower, useGapSamplingIfPossible = false)
      else new BernoulliCellSampler[Unit](lower, upper)
    val seeds = new Random(seed)
    sampler.setSeed(
      if (withReplacement) Iterator.continually(seeds.nextLong()).drop(partition).next()
      else seed + partition
    )
    new DrawnRows(sampler)
  }
}

/** The numbers of the drawn rows of one batch after another, a bounded piece at a time. */
private final class DrawnRows(sampler: RandomSampler[Unit, Unit]) {
  private val numbers = ByteBuffer.allocate(1 << 18).order(ByteOrder.nativeOrder)
  private var rows, passed, copiesLeft = 0

  def start(batchRows: Int): Unit = {
    rows = batchRows
    passed = 0
  }

  def hasNext: Boolean = passed < rows || copiesLeft > 0

  def giveNext(operator: Operator): Unit = {
    numbers.clear()
    while (hasNext && numbers.hasRemaining) {
      if (copiesLeft == 0) {
        copiesLeft = sampler.sample()
        passed += 1
      } else {
        numbers.putInt(passed - 1)
        copiesLeft -= 1
      }
    }
    operator.giveBytes(numbers.array, numbers.position, count = 0)
  }
}
