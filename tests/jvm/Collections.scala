package cases

import scala.collection.mutable

import org.apache.spark.sql.functions.udf

object Collections {
  private val Stop = Set("a", "the", "b", "ab", "0", "key", "é")
  private val Bands = Vector(0 -> "low", 5 -> "middle", 100 -> "high")

  def folds = udf((xs: Seq[Int]) =>
    Seq(
      xs.sum,
      xs.product,
      xs.foldLeft(0)(_ * 3 + _),
      xs.foldRight(1)(_ - _),
      xs.count(_ > 2),
      xs.indexOf(3),
      xs.reduceOption(_ max _).getOrElse(0),
      xs.lastIndexWhere(_ < 0)))
  def transforms = udf((xs: Seq[Int], n: Int) =>
    xs.map(_ + 1).filter(_ % 2 == 0).flatMap(x => Seq(x, -x)).take(n) ++ xs.drop(n).reverse :+ n)
  def partitions = udf((xs: Seq[String]) => {
    val (short, long) = xs.partition(_.length < 3);
    (short.zipWithIndex, long.span(_ < "b")._1, xs.headOption)
  })
  def sorting = udf((xs: Seq[String], ys: Seq[Double]) =>
    (
      xs.sorted,
      xs.sortBy(-_.length),
      ys.sortWith(_.toInt > _.toInt).map(_.toLong),
      xs.minBy(_.length)))
  def distinct = udf((xs: Seq[String], ys: Seq[String]) =>
    (xs.distinct, xs.intersect(ys), xs.diff(ys), xs == ys))
  def windows = udf((xs: Seq[Long]) =>
    xs.sliding(2).collect { case Seq(a, b) => b - a }.toSeq)
  def groups = udf((xs: Seq[Long]) => xs.grouped(3).map(_.sum).toSeq)
  def listPatterns = udf((xs: List[Int]) =>
    xs match {
      case Nil => "none"; case x :: Nil => s"one $x";
      case a :: b :: rest => (b :: a :: rest.takeRight(2)).toString
    })
  def arrays = udf((xs: Array[String], ns: Array[Int]) =>
    (xs.filter(_ != null).map(_.length) ++ ns.sorted).distinct.drop(1) :+ xs.indexOf("a"))
  def ranges = udf((n: Int) =>
    ((1 to n % 50).map(x => x * x).filter(_ % 3 == 1) :+ (0 until n % 9).sum).reverse)
  def vectors = udf((xs: Seq[Int], n: Int) =>
    (n +: xs.toVector).updated(0, 9).zip(Bands).toString + Bands.reverse.find(_._1 <= n).map(_._2))
  def buffers = udf { (xs: Seq[Int]) =>
    val (array, list) = (mutable.ArrayBuffer.empty[Int], mutable.ListBuffer.empty[Int])
    for (x <- xs)
      if (x > 3) array += x else if (array.nonEmpty) list += array.remove(array.size - 1)
    (array ++= list).toSeq
  }
  def stacks = udf { (s: String) =>
    val (stack, queue) = (new mutable.Stack[Char], mutable.Queue.empty[Char])
    s.foreach(c => if (c != ' ') stack.push(c) else if (stack.nonEmpty) queue.enqueue(stack.pop()))
    queue.mkString
  }
  def sets = udf((xs: Seq[String], ys: Seq[String]) =>
    (xs.toSet & ys.toSet).size.toDouble / (xs.toSet | ys.toSet).size)
  def setOrder = udf((xs: Seq[Int]) => (xs.toSet - 3).map((_: Int) / 2).toSeq)
  def constantSet = udf((xs: Seq[String]) => xs.filterNot(Stop) ++ Stop.take(2))
  def mapsIn = udf((m: Map[String, Int], key: String) =>
    (m.getOrElse(key, -1), m.values.sum, m.keys.toSeq, m.contains("a")))
  def mapsOut =
    udf((m: Map[Int, String]) => m.filter(_._1 > 0).map { case (k, v) => (v + k, k) } + ("x" -> 0))
  def grouping =
    udf((xs: Seq[String]) => xs.groupBy(_.length).map { case (n, all) => n -> all.size })
  def zipToMap = udf((xs: Seq[String], ys: Seq[Int]) => xs.zip(ys).toMap.toString)
  def mutableMaps = udf { (xs: Seq[String]) =>
    val (counts, seen) =
      (mutable.Map.empty[String, Int].withDefaultValue(0), mutable.LinkedHashSet.empty[Int])
    xs.foreach { x => counts(x) += 1; seen += x.length }
    counts.toSeq.map(_.toString) :+ seen.mkString
  }
  def iterators = udf((s: String) =>
    s.iterator.zipWithIndex
      .filter(_._2 % 2 == 0)
      .map(_._1)
      .takeWhile(_ != ',')
      .toList
      .mkString + Iterator.from(1).map(_ * 3).find(_ > s.length))
  def flattening = udf((xss: Seq[Seq[Int]]) => xss.flatten.map(Option(_).filter(_ > 1)).flatten)
}
