// A Scala job that needs only Flashover's jar. Nothing in it but the last line knows of Flashover.
//
//   spark-shell --jars "$(flashover jar-path)" --conf spark.plugins=dev.flashover.SQLPlugin \
//     --conf spark.flashover.minInputBytes=0 < examples/Orders.scala

import scala.util.Try

case class Order(id: Long, reference: String, cents: Long)

val Reference = """([A-Z]{2})-(\d+)""".r
val regions = spark.sparkContext.broadcast(Map("DE" -> "Europe", "FR" -> "Europe", "JP" -> "Asia"))

val regionOf = {
  val (pattern, known) = (Reference, regions) // so that the function does not capture the shell
  udf { (reference: String) =>
    reference.trim.toUpperCase match {
      case pattern(country, number) if Try(number.toInt).isSuccess => known.value.get(country)
      case _ => None
    }
  }
}

val orders = spark.range(1000000).map { id =>
  Order(id, s"${Seq("de", "FR", "jp", "us")((id % 4).toInt)}-$id", id * 37 % 10000)
}

val totals = orders.filter(_.cents >= 500).groupBy(regionOf($"reference").as("region")).sum("cents")

totals.orderBy("region").show()
println(dev.flashover.Flashover.explain(totals))
