package dev.flashover.lift.models

import java.sql.{Date, Timestamp}
import java.time.{Instant, LocalDate, LocalDateTime, ZoneOffset}

import org.apache.hadoop.io._
import org.apache.spark.sql.Row

/**
 * Spark's conversions between its own values and the user's, by the names that Spark has for them.
 * A value of a class that Spark would reject defers.
 */
object Conversions {
  def toJavaDate(days: Int): AnyRef = SqlDates.ofDay(days.toLong)
  def daysToLocalDate(days: Int): LocalDate = LocalDate.ofEpochDay(days.toLong)
  def fromJavaDate(date: Date): Int = Planned.defaultZone.dayOf(date.getTime).toInt
  def localDateToDays(date: LocalDate): Int = Math.toIntExact(date.toEpochDay)

  def anyToDays(value: AnyRef): Int = value match {
    case date: LocalDate => localDateToDays(date)
    case _ => fromJavaDate(value.asInstanceOf[Date])
  }

  def microsToInstant(micros: Long): Instant =
    Instant.ofEpochSecond(Math.floorDiv(micros, 1000000L), Math.floorMod(micros, 1000000L) * 1000)

  def toJavaTimestamp(micros: Long): AnyRef = {
    val seconds = Planned.defaultZone.checked(Math.floorDiv(micros, 1000000L))
    new SqlTimestamp(seconds * 1000).withNanos(Math.floorMod(micros, 1000000L).toInt * 1000)
  }

  def microsToLocalDateTime(micros: Long): LocalDateTime =
    LocalDateTime.ofEpochSecond(
      Math.floorDiv(micros, 1000000L),
      Math.floorMod(micros, 1000000L).toInt * 1000,
      ZoneOffset.UTC)

  def instantToMicros(instant: Instant): Long = micros(instant.getEpochSecond, instant.getNano)
  def localDateTimeToMicros(local: LocalDateTime): Long =
    micros(local.toEpochSecond(ZoneOffset.UTC), local.getNano)

  def fromJavaTimestamp(time: Timestamp): Long =
    micros(Planned.defaultZone.checked(Math.floorDiv(time.getTime, 1000L)), time.getNanos)

  def anyToMicros(value: AnyRef): Long = value match {
    case instant: Instant => instantToMicros(instant)
    case _ => fromJavaTimestamp(value.asInstanceOf[Timestamp])
  }

  def fromDecimal(value: AnyRef): java.math.BigDecimal = value match {
    case number: BigDecimal => number.bigDecimal
    case _ => value.asInstanceOf[java.math.BigDecimal]
  }

  def toBigDecimal(number: java.math.BigDecimal): BigDecimal = if (number.precision > 34)
    Routines.defer()
  else new BigDecimal(number, BigDecimal.defaultMathContext)
  def wrapOption(value: AnyRef): Option[AnyRef] = Option(value)
  def unwrapOption(value: Option[AnyRef]): AnyRef = value.orNull

  def withoutOption(value: AnyRef): AnyRef = value match {
    case option: Option[AnyRef @unchecked] =>
      if (option.isEmpty) null else java.util.Objects.requireNonNull(option.get)
    case _ => value
  }

  def toSeq(items: Array[AnyRef]): AnyRef = ScalaLibrary.wrapped(items)
  def toList(items: Array[AnyRef]): java.util.List[AnyRef] =
    new java.util.ArrayList(java.util.Arrays.asList(items: _*))
  def pair(key: AnyRef, value: AnyRef): (AnyRef, AnyRef) = (key, value)

  /** Spark's own loop, whose order of entries is not that of `toMap`. */
  def toMap(keys: Array[AnyRef], values: Array[AnyRef]): Map[AnyRef, AnyRef] = {
    val builder = Map.newBuilder[AnyRef, AnyRef]
    for (at <- keys.indices) builder += keys(at) -> values(at)
    builder.result()
  }

  def itemsOf(collection: AnyRef, takesAny: Boolean): Array[AnyRef] = collection match {
    case array: Array[AnyRef] => array
    case array: Array[_] => drawn(Iterator.tabulate(array.length)(array(_)))
    case items: scala.collection.Seq[_] => drawn(items.iterator)
    case items: java.util.List[_] => items.toArray
    case items: java.util.Collection[_] if takesAny => items.toArray
    case _ => Routines.defer()
  }

  def keysOf(map: AnyRef): Array[AnyRef] = map match {
    case entries: scala.collection.Map[_, _] => drawn(entries.iterator.map(_._1))
    case _ => map.asInstanceOf[java.util.Map[_, _]].keySet.toArray
  }

  def valuesOf(map: AnyRef): Array[AnyRef] = map match {
    case entries: scala.collection.Map[_, _] => drawn(entries.iterator.map(_._2))
    case _ => map.asInstanceOf[java.util.Map[_, _]].values.toArray
  }

  def fieldOf(struct: AnyRef, index: Int, count: Int): Any = struct match {
    case row: Row => if (row.length == count) row.get(index) else Routines.defer()
    case _ => struct.asInstanceOf[Product].productElement(index)
  }

  /** The Java object for a Writable. */
  def fromWritable(value: AnyRef): Any = value match {
    case text: Text => text.toString
    case number: IntWritable => number.get
    case number: LongWritable => number.get
    case number: FloatWritable => number.get
    case number: DoubleWritable => number.get
    case truth: BooleanWritable => truth.get
    case _ => Routines.defer()
  }

  private def micros(seconds: Long, nanos: Int): Long =
    if (Math.abs(seconds) > (1L << 42)) Routines.defer() else seconds * 1000000 + nanos / 1000

  private def drawn(items: Iterator[Any]): Array[AnyRef] = {
    val all = new ItemBuffer
    while (items.hasNext) all.add(items.next())
    all.items
  }
}
