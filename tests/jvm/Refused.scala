package cases

import scala.collection.mutable

import org.apache.spark.sql.functions.udf

/** None of these may compile. test_functions.py has the reasons. */
object Refused {
  private var threshold = 3
  private var calls = 0
  private val cache = mutable.Map("a" -> 1)
  private val seen = new Array[Int](4)
  private lazy val settings = scala.io.Source.fromFile("settings").mkString

  def raise(to: Int): Unit = threshold = to

  def readsVariable = udf((n: Int) => n > threshold)
  def writesVariable = udf((n: Int) => { calls = n; n })
  def fillsCache = udf((s: String) => cache.getOrElseUpdate(s, s.length))
  def writesArray = udf((n: Int) => { seen(n & 3) += 1; seen(0) })
  def writesCaptured = {
    var total = 0
    udf((n: Int) => { total += n; total })
  }
  def prints = udf((s: String) => { if (s == null) println("null"); s })
  def readsFile = udf((s: String) => s + settings)
  def reflects = udf((s: String) => Class.forName(s).getName)
  def readsClock = udf((n: Long) => System.currentTimeMillis() - n)
  def draws = udf((n: Int) => scala.util.Random.nextInt(n))
  def variablePattern = udf((s: String, pattern: String) => s.matches(pattern))
}
