package cases

import java.util.Locale
import java.util.regex.Pattern

import scala.util.Try

import org.apache.spark.sql.functions.udf

object Texts {
  private val Pair = """(\w+)[=:](\d+)?""".r
  private val Kinds = Seq("digits" -> """\d+""".r, "word" -> "(?i)[a-z]+".r)
  private val Named = Pattern.compile("(?<first>[A-Z])(?<rest>\\w*)", Pattern.CASE_INSENSITIVE)

  private def each(parts: (() => Any)*): String =
    parts.map(part => Try(part()).getOrElse("!")).mkString("|")

  def indexes = udf((s: String, n: Int) =>
    s"${s.length} ${s.hashCode} ${s.indexOf('a')} ${s.indexOf("b", n)} ${s.lastIndexOf('a', n)} ${s.lastIndexOf(
        "a")} ${s.lastIndexOf("", n)} ${s.indexOf("", n)} ${s.codePointCount(0, s.length)}")
  def slices = udf((s: String, a: Int, b: Int) =>
    each(
      () => s.substring(a),
      () => s.substring(a, b),
      () => s.charAt(a),
      () => s.codePointAt(b),
      () => s.slice(a, b),
      () => s.takeRight(a)))
  def comparing = udf((a: String, b: String) =>
    s"${a.compareTo(b)} ${a == b} ${a.equalsIgnoreCase(b)} ${a.compareToIgnoreCase(b)} ${a
        .startsWith(b)} ${a.endsWith(b)} ${a.contains(b)} ${a < b}")
  def trimming = udf((s: String) =>
    s"[${s.trim}][${s.stripPrefix("a").stripSuffix(",")}]")
  def cases = udf((s: String) => s.toUpperCase + s.toLowerCase(Locale.ROOT) + s.capitalize)
  def replacing =
    udf((s: String, a: String) => s.replace('a', 'é').replace(a, "<>").replace("", "-") + a * 2)
  def characters = udf((s: String) =>
    s.map(c =>
      if (c.isDigit) ('0' + c.asDigit).toChar
      else if (c.isLetter) c.toUpper
      else if (c.isWhitespace) '_'
      else c)
      .filterNot(_.isLower) + s.count(_.isUpper))
  def reversing = udf((s: String) =>
    s.reverse + new StringBuilder(s).reverse.toString + new java.lang.StringBuilder(s).reverse)
  def builders = udf { (s: String, n: Int) =>
    val out = new java.lang.StringBuilder(s)
    val before = out.append(n).append(n > 1).append('é').toString
    out.insert(1, "ab").deleteCharAt(0).append(null: String).setLength(out.length - 2)
    out.setCharAt(2, '#')
    before + out.delete(1, n % 5 + 1) + (before + "x") + (before + "y")
  }
  def bytes =
    udf((s: String) => s.getBytes("UTF-8").map(b => f"$b%02x").mkString + new String(s.getBytes))
  def splitting = udf((s: String, n: Int) =>
    Seq(
      s.split(","),
      s.split(",", n),
      s.split("\\s+"),
      s.split("\\W", n),
      s.split('.'),
      s.split("\\|")).map(_.mkString("/", "/", "$")))
  def splitEmpty =
    udf((s: String, n: Int) => s.split("", n) ++ s.split("(?=[a-f])") ++ s.split("x*"))
  def parsing = udf((s: String) =>
    each(
      () => s.toInt,
      () => s.toLong,
      () => s.toByte,
      () => Integer.parseInt(s, 16),
      () => s.toBoolean))
  def parsingReals =
    udf((s: String) => Try(s.toDouble).getOrElse(-1.0) + Try(s.toFloat).getOrElse(-1f))
  def printing = udf((n: Long, x: Double, f: Float) =>
    s"$n $x $f ${n.toHexString} ${n.toInt.toBinaryString} ${java.lang.Long.toString(n, 36)}")
  def formats = udf((n: Int, x: Double, s: String) =>
    f"$n%05d $n%,d $n%+4d $n%X $x%.2f $x%,10.0f $s%-6s $s%.2s%%" + "%2$s%n%1$b".format(s, n))
  def extractors = udf((s: String) =>
    s match {
      case Pair(key, null) => key; case Pair(key, value) => key + value.length;
      case _ => Pair.findFirstIn(s).getOrElse("-")
    })
  def finding = udf((s: String) =>
    Pair.findAllMatchIn(s).map(m => s"${m.group(1)}@${m.start}-${m.end}").toList ++ "\\d".r
      .findAllIn(s))
  def patternList =
    udf((s: String) => Kinds.collectFirst { case (kind, regex) if regex.unapplySeq(s).nonEmpty => kind })
  def regexReplace = udf((s: String, r: String) =>
    each(
      () => s.replaceAll("\\s+", " "),
      () => s.replaceFirst("(a)(b)?", "$2\\$$1"),
      () => s.replaceAll("(\\d)", r),
      () => s.matches("[a-z ]*")))
  def replacingByFunction =
    udf((s: String) => "[a-z]+".r.replaceAllIn(s, m => m.matched.toUpperCase))
  def matchers = udf { (s: String) =>
    val (matcher, out) = (Named.matcher(s), new StringBuffer)
    while (matcher.find()) matcher.appendReplacement(out, "${rest}" + matcher.group("first"))
    matcher.appendTail(out).append(matcher.reset().lookingAt()).toString
  }
  def padding = udf((s: String, n: Int) =>
    s.padTo(n % 20, '.').grouped(3).mkString(" ") + s.distinct.sorted + s
      .dropWhile(_ != ' ')
      .linesIterator
      .size)
  def editDistance = udf { (a: String, b: String) =>
    a.foldLeft((0 to b.length).toList) { (above, x) =>
      above.zip(above.tail).zip(b).scanLeft(above.head + 1) { case (left, ((diagonal, up), y)) =>
        (left + 1).min(up + 1).min(diagonal + (if (x == y) 0 else 1))
      }
    }.last
  }
}
