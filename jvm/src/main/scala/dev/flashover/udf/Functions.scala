package dev.flashover.udf

/**
 * A rewrite that composes operations on whole columns. It is called once, as the query is planned,
 * and all its operations become part of one kernel.
 */
trait ColumnarFunction {
  def evaluate(arguments: Array[Column]): Column
}

/** A rewrite that hands each batch to a library of its own, on the device where it lies. */
trait ArrowFunction {

  /**
   * Each parameter is the address of an `ArrowDeviceArray`. The caller releases all three.
   *
   * @param arguments a struct, with a child for each argument
   * @param values    to fill in, with a value of the UDF's type for each row
   * @param deferred  may be filled in with booleans, true where the original must answer
   */
  def evaluate(arguments: Long, values: Long, deferred: Long): Unit
}
