package dev.flashover.lift.models

import java.math.BigDecimal

/**
 * The routines of `src/runtime/jvm`, which `src/front/jvm/routines.c` lists in snake case. A null
 * argument throws before the call. A routine that fails throws what it declares here.
 *
 * Nothing in this package runs in the JVM, except to make constants. Its bytecode is compiled into
 * kernels, in place of the library code that `Library` names.
 */
object Routines {

  /** Leaves the row to Spark. */
  def defer(): Nothing = throw new UnsupportedOperationException("only compiled code can defer")

  /** Whether the lifter knows every string that this may be, as `Planned` needs. */
  @native def isAmongConstants(text: String): Boolean

  /** Calls a method that has no parameters, and that Scala would not let a model call. */
  @native def callProtected(self: Any, name: String): AnyRef

  @native def length(self: String): Int
  @native def length(scaled: BigDecimal): Int
  @native def doubleBits(x: Double): Long
  @native def doubleOf(bits: Long): Double
  @native def floatBits(x: Float): Int
  @native def floatOf(bits: Int): Float

  @native @throws[StringIndexOutOfBoundsException]
  def charAt(self: String, at: Int): Char
  @native @throws[StringIndexOutOfBoundsException]
  def slice(self: String, from: Int, to: Int): String
  @native def trim(self: String): String
  @native def concat(self: String, more: String): String
  @native def appendUnit(self: String, unit: Char): String
  @native def equalStrings(self: String, other: String): Boolean
  @native def compareStrings(self: String, other: String): Int
  @native def hashString(self: String): Int
  @native def occursAt(self: String, part: String, at: Int): Boolean
  @native def search(self: String, part: String, from: Int, step: Int): Int
  @native def findUnit(self: String, unit: Int, from: Int): Int
  @native def recase(self: String, first: Char, shifts: Array[Int]): String
  @native def property(table: Array[Int], point: Int): Int
  @native def find(pattern: Expression, text: String, from: Int, spans: Array[Int]): Boolean

  /** Each of these two may give the memory that it was given. */
  @native def toUtf8(self: String): Array[Byte]
  @native def fromUtf8(bytes: Array[Byte]): String

  @native def digest(bytes: Array[Byte], words: Int): Array[Byte]
  @native def crc32After(bytes: Array[Byte], earlier: Int): Int

  @native def printLong(x: Long): String
  @native def printReal(x: Double, bits: Int): String
  @native @throws[NumberFormatException]
  def parseLong(text: String, radix: Int, least: Long): Long
  @native @throws[NumberFormatException]
  def parseReal(text: String, bits: Int): Double

  @native def decimal(unscaled: Long, scale: Int): BigDecimal
  @native def precision(x: BigDecimal): Int
  @native def signum(x: BigDecimal): Int
  @native def withScale(x: BigDecimal, scale: Long): BigDecimal
  @native def stripZeros(x: BigDecimal, leastScale: Int): BigDecimal
  @native def add(a: BigDecimal, b: BigDecimal, sign: Int): BigDecimal
  @native def compareDecimals(a: BigDecimal, b: BigDecimal): Int
  @native def lowBits(x: BigDecimal): Long
  @native def decimalToReal(x: BigDecimal, bits: Int): Double
  @native def printDigits(x: BigDecimal): String
  @native @throws[NumberFormatException]
  def parseDecimal(text: String): BigDecimal
  @native @throws[ArithmeticException]
  def setScale(x: BigDecimal, scale: Int, mode: Int): BigDecimal
  @native @throws[ArithmeticException]
  def multiply(a: BigDecimal, b: BigDecimal, precision: Int, mode: Int): BigDecimal
  @native @throws[ArithmeticException]
  def divide(a: BigDecimal, b: BigDecimal, precision: Int, mode: Int): BigDecimal
  @native @throws[ArithmeticException]
  def divideToScale(a: BigDecimal, b: BigDecimal, scale: Int, mode: Int): BigDecimal

  @native def rankOf(hashCode: Int): Int
  @native def firstOfRank(ranks: Array[Int], count: Int, rank: Int): Int
  @native def sortByRank(
      ranks: Array[Int],
      keys: Array[AnyRef],
      values: Array[AnyRef],
      count: Int): Boolean
  @native def trieOrder(ranks: Array[Int], count: Int, isTrie: Boolean): Array[Long]

  @native def offsetAt(changes: Array[Long], instant: Long): Long
  @native def offsetOfLocal(changes: Array[Long], local: Long): Long
}
