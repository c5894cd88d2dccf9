package cases

import scala.beans.BeanProperty

import org.apache.spark.api.java.function.{FilterFunction, MapFunction}
import org.apache.spark.sql.{DataFrame, Encoders, Row}
import org.apache.spark.sql.functions.{col, udf}

case class Sale(id: Long, item: String, count: Option[Int])
case class Priced(item: String, cents: BigDecimal, tags: Seq[String], first: Sale)

class Label extends Serializable {
  @BeanProperty var id: Int = 0
  @BeanProperty var item: String = _
}

/** Queries for tests/spark/test_jvm_udfs.py, on a table of `id int, item string, count int`. */
object Jobs {
  private val prices = scala.collection.mutable.Map("tea" -> 1)

  /** In a task, whose class loader has a copy of this object of its own. */
  def setPrice(table: DataFrame, price: Int): Unit =
    table.foreach((_: Row) => prices("tea") = price)

  def caseClasses(table: DataFrame): DataFrame = {
    import table.sparkSession.implicits._
    table
      .as[Sale]
      .filter(_.item != null)
      .map(sale =>
        Priced(sale.item.trim, BigDecimal(sale.id) / 4, sale.item.split(' ').toSeq, sale))
      .filter(_.tags.size < 3)
      .toDF()
  }

  def tuplesAndPrimitives(table: DataFrame): DataFrame = {
    import table.sparkSession.implicits._
    table
      .select("id", "item")
      .as[(Int, String)]
      .map { case (id, item) => id + Option(item).size }
      .filter(_ % 3 > 0)
      .map(_ * 0.5)
      .groupBy()
      .sum()
  }

  def filtered(table: DataFrame): DataFrame =
    table.filter((row: Row) => !row.isNullAt(2) && row.getAs[Int]("id") % 4 == 0)

  def beans(table: DataFrame): DataFrame = {
    val isOdd: FilterFunction[Label] = _.getId % 2 == 1
    val renamed: MapFunction[Label, Label] = { label => label.setItem(s"${label.getItem}!"); label }
    table
      .as(Encoders.bean(classOf[Label]))
      .filter(isOdd)
      .map(renamed, Encoders.bean(classOf[Label]))
      .toDF()
  }

  def broadcast(table: DataFrame): DataFrame = {
    val names =
      table.sparkSession.sparkContext.broadcast((0 until 3000 by 2).map(n => n -> s"#$n").toMap)
    table.select(udf((id: Int) => names.value.get(id)).apply(col("id")).as("name"))
  }

  def priced(table: DataFrame): DataFrame =
    table.select(udf((item: String) => prices.getOrElse(item, 0)).apply(col("item")).as("price"))

  def counted(table: DataFrame): DataFrame = {
    var calls = 0
    table
      .coalesce(1)
      .select(udf((id: Int) => { calls += 1; id + calls }).withName("counter").apply(col("id")))
  }

  def printing(table: DataFrame): DataFrame = {
    import table.sparkSession.implicits._
    table.as[Sale].map { sale => if (sale.id < 0) println(sale); sale.id }.toDF()
  }

  def flatMapped(table: DataFrame): DataFrame = {
    import table.sparkSession.implicits._
    table.as[Sale].flatMap(_.count).toDF()
  }

  def failingUdf(table: DataFrame): DataFrame =
    table.select(udf((item: String) => item.length).apply(col("item")))

  def failingMap(table: DataFrame): DataFrame = {
    import table.sparkSession.implicits._
    table.as[Sale].map(_.count.get).toDF()
  }
}
