package cases

import scala.annotation.tailrec
import scala.util.{Failure, Success, Try}
import scala.util.control.Breaks

import org.apache.spark.ml.linalg.{DenseVector, Vector, Vectors}
import org.apache.spark.sql.functions.udf

case class Point(x: Int, y: Double, label: Option[String])
case class Route(name: String, stops: Seq[Point], costs: Map[String, Long])

sealed trait Shape { def area: Double }
case class Circle(radius: Double) extends Shape { def area: Double = 3 * radius * radius }
case class Square(side: Double) extends Shape { def area: Double = side * side }
case object Dot extends Shape { def area: Double = 0 }

final class Chain(val value: Int, var next: Chain)
final class TooLong(val by: Int) extends RuntimeException(s"too long by $by")

object Colour extends Enumeration { val Red, Green, Blue = Value }

trait Limits { val most: Int = 7 }

object Language extends Limits {
  private val Primes = Array(2, 3, 5, 7, 11, 13)
  private val Steps = Map[String, Int => Int]("a" -> (_ + 1), "b" -> (_ * 2), "ab" -> (x => x * x))
  private lazy val Squares = (0 until 50).map(x => x -> s"#${x * x}").toMap

  @tailrec private def gcd(a: Long, b: Long): Long = if (b == 0) a else gcd(b, a % b)
  private def fibonacci(n: Int): Long = if (n < 2) n.toLong else fibonacci(n - 1) + fibonacci(n - 2)
  private def spelled(n: Int): String = if (n < 10) s"<$n>" else spelled(n / 10) + spelled(n % 10)

  private def firstLong(words: Seq[String]): String = {
    words.foreach(word => if (word.length > 3) return word)
    "none"
  }

  def ints = udf((a: Int, b: Int) =>
    Seq(
      a + b,
      a - b,
      a * b,
      -a,
      a << b,
      a >> b,
      a >>> b,
      a & b,
      a | b,
      a ^ b,
      a.toByte.toInt,
      a.toChar.toInt,
      a.toShort.toInt,
      a.abs,
      a.max(b)))
  def longs = udf((a: Long, b: Long) =>
    Seq(
      a + b,
      a - b,
      a * b,
      -a,
      a << b.toInt,
      a >> b.toInt,
      a >>> b.toInt,
      a.toInt.toLong,
      a.compare(b).toLong,
      java.lang.Long.bitCount(a).toLong))
  def division = udf((a: Int, b: Int, c: Long) =>
    try s"${a / b} ${a % b} ${c / b} ${c % b} ${Math.floorMod(a, b)} ${Math.floorDiv(c, b.toLong)}"
    catch { case _: ArithmeticException => "zero" })
  def reals = udf((a: Double, b: Float) =>
    s"${a.toInt} ${a.toLong} ${b.toInt} ${a < b} ${a >= b} ${a == b} ${math.round(a)} ${math.round(
        b)} ${a.compare(b.toDouble)} ${(a % b).isNaN} ${a.##}")
  def rounding = udf((a: Double, b: Double) =>
    math.floor(a) + math.ceil(b) * math.rint(a) - math.sqrt(a.abs) / math.max(a, b) + math.signum(
      a) + a % b + math.toRadians(a))
  def floats = udf((a: Float, b: Float, n: Long) => a * b + a / 3 - n)
  def exact = udf((a: Int, b: Long) =>
    Try(Math.addExact(Math.multiplyExact(a, a), Math.toIntExact(b))).getOrElse(-1))
  def loops = udf { (n: Int) =>
    var (steps, x) = (0, (n % 1000).abs + 1L)
    while (x != 1) { x = if (x % 2 == 0) x / 2 else 3 * x + 1; steps += 1 }
    for (i <- 1 to n % 10; j <- i until 12 by 3 if (i + j) % 2 == 0) steps += i * j
    steps
  }
  def swapping = udf { (n: Int) =>
    var (a, b, i) = (0L, 1L, 0)
    while (i < n % 100) { val t = a; a = b; b = t + b; i += 1 }
    a
  }
  def switches = udf((n: Int, s: String) =>
    (n match {
      case 1 | 2 => "low"; case 5 => "five"; case 1000 => "k"; case _ => "?"
    }) + (s match { case "a" => 1; case "fox" | "Fox" => 2; case null => 3; case _ => 4 }))
  def tailCalls = udf((a: Long, b: Long) => gcd(a, b))
  def recursion = udf((n: Int) => s"${fibonacci(n % 15)} ${spelled(n.abs)}")
  def earlyReturn = udf((words: Seq[String]) => firstLong(words))
  def breaking = udf { (xs: Seq[Int]) =>
    var sum = 0
    Breaks.breakable(for (x <- xs) { if (x < 0) Breaks.break(); sum += x })
    sum
  }
  def tryFinally = udf { (s: String, n: Int) =>
    var log = ""
    try
      try log += s.charAt(n)
      finally log += "!"
    catch {
      case _: NullPointerException => log += "null";
      case _: IndexOutOfBoundsException => log += "range"
    }
    log
  }
  def ownException = udf((s: String) =>
    try { if (s.length > 5) throw new TooLong(s.length - 5); 0 }
    catch { case e: TooLong => e.by })
  def tries = udf((a: String, b: Int) =>
    Try(a.trim.toInt).map(_ / b).recover { case _: ArithmeticException => 0 } match {
      case Success(n) => s"ok $n"; case Failure(_: NumberFormatException) => "format";
      case Failure(_) => "other"
    })
  def eithers = udf((s: String) =>
    Option(s)
      .toRight("none")
      .flatMap(text => Try(text.toInt).toOption.toRight("bad"))
      .fold(identity, n => (n * 2).toString))
  def options = udf((a: Option[Int], b: Option[String]) =>
    for (x <- a if x > 0; y <- b.orElse(Some("?"))) yield y.length * x)
  def boxes = udf((a: Integer, b: java.lang.Double) =>
    if (a == null || b == null) null else java.lang.Long.valueOf(a.longValue + b.hashCode))
  def virtualCalls = udf { (n: Int, size: Double) =>
    val shapes = Seq[Shape](Circle(size), Square(size + 1), Dot).drop(n % 3)
    shapes.map { case Circle(r) if r > 10 => -1.0; case other => other.area }.sum
  }
  def linkedObjects = udf { (xs: Seq[Int]) =>
    var (head, last) = (new Chain(0, null), null: Chain)
    for (x <- xs) { last = head; head = new Chain(x, head); if (x == 3) last.next = null }
    Iterator.iterate(head)(_.next).takeWhile(_ != null).map(_.value).mkString(",")
  }
  def olderInstance = udf { (xs: Seq[Int]) =>
    var best = (0, "none")
    xs.foreach { x =>
      val next = (x, s"#$x"); if (next._1 > best._1) best = next
    }
    best
  }
  def constants =
    udf((n: Int, s: String) => Primes(n.abs % Primes.length) + Steps.get(s).fold(most)(_(n)))
  def lazyTable = udf((n: Int) => Squares.getOrElse(n, "?"))
  def captured = {
    val (offset, names, table) = (5, List("x", "é", "z"), Array.tabulate(4, 3)(_ * _))
    udf((n: Int) => names(n.abs % 3) + (table(n & 3)(1) + offset))
  }
  def enumerations = udf((n: Int) =>
    (if (n > 3) Colour.Red else Colour.Blue) match { case Colour.Red => 1; case other => other.id })
  def matrices = udf { (n: Int, m: Int) =>
    val grid = Array.ofDim[Int](n % 6, m % 5)
    for (i <- grid.indices; j <- grid(i).indices) grid(i)(j) = i * 10 + j
    grid.map(_.sum)
  }
  def caseClasses = udf((p: Point) =>
    if (p == Point(1, p.y, None)) null
    else p.copy(x = p.x + p.label.size, label = p.label.map(_ + "!")))
  def printedCase = udf((n: Int, s: String) => Point(n, 1.5, Option(s)).toString + (n, s).hashCode)
  def nested = udf((r: Route) =>
    Route(r.name, r.stops.filter(_.x > 2).reverse, r.costs.map { case (k, v) => (k, v + 1) }))
  def bytes = udf((b: Array[Byte]) => { if (b.nonEmpty) b(0) = 65; b.reverse })
  def nestedBytes = udf((a: Option[Array[Byte]], b: Seq[Array[Byte]]) => {
    b.filter(_ != null).foreach(java.util.Arrays.fill(_, 1.toByte)); b ++ a
  })
  def primitiveArrays =
    udf((xs: Array[Double], ns: Array[Int]) => xs.zip(ns).map { case (x, n) => (x * n).toLong })
  def vectorsIn =
    udf((v: Vector, n: Int) => v(n.abs % v.size) + v.toArray.sum + v.argmax + Vectors.norm(v, 1))
  def vectorsOut = udf((v: Vector) =>
    v match {
      case dense: DenseVector => Vectors.dense(dense.values.map(_ * 2)); case sparse => sparse
    })
}
