package dev.flashover

import scala.collection.mutable
import scala.util.matching.Regex

/** The methods of Scala 2.13 that the plugin uses, for the packages below on Scala 2.12. */
trait Backports {
  import Backports._
  import scala.language.implicitConversions

  implicit def backportOption(option: Option.type): Options.type = Options
  implicit def backportIterator[A](items: Iterator[A]): Iterators[A] = new Iterators(items)
  implicit def backportIterable[A](items: Iterable[A]): Iterables[A] = new Iterables(items)
  implicit def backportSeq[A](items: Seq[A]): Seqs[A] = new Seqs(items)
  implicit def backportProduct(product: Product): Products = new Products(product)
  implicit def backportRegex(regex: Regex): Regexes = new Regexes(regex)
}

object Backports {
  object Options {
    def when[A](condition: Boolean)(value: => A): Option[A] = if (condition) Some(value) else None
    def unless[A](condition: Boolean)(value: => A): Option[A] = when(!condition)(value)
  }

  final class Iterators[A](items: Iterator[A]) {
    def nextOption(): Option[A] = Options.when(items.hasNext)(items.next())
    def distinct: Iterator[A] = items.filter(mutable.Set.empty[A].add)
  }

  final class Iterables[A](items: Iterable[A]) {
    def maxOption(implicit order: Ordering[A]): Option[A] = Options.when(items.nonEmpty)(items.max)
  }

  final class Seqs[A](items: Seq[A]) {
    def findLast(test: A => Boolean): Option[A] = items.reverseIterator.find(test)

    def distinctBy[K](key: A => K): Seq[A] = {
      val seen = mutable.Set.empty[K]
      items.toVector.filter(item => seen.add(key(item)))
    }

    def groupMap[K, V](key: A => K)(value: A => V): Map[K, Seq[V]] =
      items.groupBy(key).map { case (name, group) => name -> group.map(value) }
  }

  final class Products(product: Product) {
    def productElementNames: Iterator[String] = parametersOfCopy.get(product.getClass).iterator
  }

  private val parametersOfCopy = new ClassValue[Seq[String]] {
    override def computeValue(caseClass: Class[_]): Seq[String] = caseClass.getMethods.toList
      .filter(_.getName == "copy")
      .map(_.getParameters.toList.map(_.getName))
      .foldLeft(List.empty[String])((most, names) => if (names.size > most.size) names else most)
  }

  final class Regexes(regex: Regex) {
    def matches(text: CharSequence): Boolean = regex.pattern.matcher(text).matches
  }
}

package object audit extends Backports
package object compare extends Backports
package object describe extends Backports
package object exec extends Backports
package object lift extends Backports
package object ml extends Backports
package object plan extends Backports
package object python extends Backports
package object scan extends Backports
package object shuffle extends Backports
package object write extends Backports

package exec {
  package object aggregate extends Backports
  package object join extends Backports
}

package plan {
  package object rules extends Backports
}

package scan {
  package object parquet extends Backports
  package object tables extends Backports
  package object text extends Backports
}
