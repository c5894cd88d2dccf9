package dev.flashover.plan

import scala.util.Try

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec
import org.apache.spark.sql.execution.datasources.WriteFilesExec
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec
import org.apache.spark.sql.execution.exchange.Exchange
import org.apache.spark.sql.execution.joins.BaseJoinExec
import org.apache.spark.sql.execution.window.WindowExecBase
import org.apache.spark.sql.types._

import dev.flashover.bridge.{Devices, Speeds}
import dev.flashover.lift.Callee
import dev.flashover.scan.text.{CsvFormat, JsonFormat, LineFormat, TextFormat}

/**
 * Nanoseconds: of one core for Spark, for our CPU code and beside a card, and of the whole card. What
 * cards differ most in is counted apart: bytes on the bus, and operations on doubles.
 */
private final case class Cost(
    spark: Double,
    cpu: Double,
    host: Double,
    card: Double,
    bus: Double = 0,
    doubles: Double = 0) {
  def +(other: Cost): Cost =
    Cost(
      spark + other.spark,
      cpu + other.cpu,
      host + other.host,
      card + other.card,
      bus + other.bus,
      doubles + other.doubles)

  def *(times: Double): Cost =
    Cost(spark * times, cpu * times, host * times, card * times, bus * times, doubles * times)

  def onCard(speeds: Speeds): Double = card + bus / speeds.busBytes + doubles / speeds.doubles
}

/** What each kind of work costs. docs/pricing.md says where the figures come from. */
private object Costs {
  val Free: Cost = Cost(0, 0, 0, 0)

  private final case class Rate(row: Cost, byte: Cost = Free) {
    def of(bytes: Int): Cost = row + byte * bytes
  }

  // format: off
  //                             for each row                   for each byte of it
  //                             Spark  CPU   host  card        Spark CPU  host  card  bus
  private val Scan     = Rate(Cost(   5,    2,   0,  0.1), Cost(1.0, 0.6, 0.15, 0.02, 0.6))
  private val Cached   = Rate(Cost(  10,    3,   3,  0  ), Cost(1.5, 0.7, 0.7,  0.03, 1  ))
  private val Shuffle  = Rate(Cost( 150,   20,   5,  0.3), Cost(2.0, 1.5, 1.2,  0.1,  0  ))
  private val FromRows = Rate(Cost(   0,   30,  25,  0.3), Cost(0,   1.0, 0.7,  0.07, 1.5))
  private val ToRows   = Rate(Cost(   0,   12,   8,  0.3), Cost(0,   0.5, 0.2,  0.07, 1.5))
  private val Grouping = Rate(Cost(  50,   15,   0,  0.3))
  private val Join     = Rate(Cost(  60,   15,   0,  0.5))
  private val Sort     = Rate(Cost( 250,   80,   0,  2  ))
  private val Window   = Rate(Cost( 200,   40,   0,  1  ))
  private val Write    = Rate(Cost(  50,    0,   0,  0  ), Cost(8.0, 2.0, 0.6,  0.09, 0.6))
  private val Other    = Rate(Cost(   1,    1,   0,  0  ))

  // For each byte of a file of lines, whichever columns are read.
  private val PerByte = Map[LineFormat, Cost](
    TextFormat -> Cost( 0.5, 0.3, 0.15, 0.005, 1),
    CsvFormat  -> Cost(10,   1.7, 0.15, 0.02,  1),
    JsonFormat -> Cost( 8,   1.7, 0.15, 0.03,  1)
  )

  // For each call in an expression.
  private val OnNumbers     = Cost(   2,    1,   0,  0.01)
  private val OnDecimals    = Cost(  60,    1,   0,  0.01)
  private val OnWideDecimal = Cost( 250,    4,   0,  0.05)
  private val OnText        = Cost(  40,   12,   0,  0.3 )
  private val Pattern       = Cost( 600,  150,   0,  3   )
  private val Python        = Cost(2800,  335,   0,  5   )
  private val Jvm           = Cost( 150,   60,   0,  0.5 )
  private val JvmOnText     = Cost(1000,  400,   0,  5   )
  private val LeftToSpark   = Cost(   0,  100, 100,  3   )
  // format: on

  /** Spark generates and warms up code too, for each stretch that we would compile. */
  val SparkCompileSeconds = 0.1

  def compileSeconds(device: String, instructions: Int): Double =
    if (device == Devices.Gpu) 0.3 + 5e-4 * instructions else 0.1 + 3e-4 * instructions

  /** For each row that `plan` handles. */
  def of(plan: SparkPlan): Cost = {
    val rate = plan match {
      case ScanOfLines(format, lineBytes) => Rate(PerByte(format) * lineBytes)
      case _: FileSourceScanExec | _: BatchScanExec => Scan
      case _: RangeExec => Other
      case _: LeafExecNode => Cached
      case _: Exchange => Shuffle
      case aggregate: BaseAggregateExec if aggregate.groupingExpressions.nonEmpty => Grouping
      case _: BaseJoinExec => Join
      case _: SortExec => Sort
      case _: WindowExecBase => Window
      case _: WriteFilesExec => Write
      case _ => Other
    }
    val calls = if (plan.children.isEmpty) Nil else plan.expressions.flatMap(_.map(withDoubles))
    val shaped = if (rate eq Write) plan.children.head else plan
    val asked = Decisions.asked(plan).size
    calls.foldLeft(rate.of(Volumes.width(shaped)) + LeftToSpark * asked)(_ + _)
  }

  def fromRows(plan: SparkPlan): Cost = FromRows.of(Volumes.width(plan))
  def toRows(plan: SparkPlan): Cost = ToRows.of(Volumes.width(plan))

  private def withDoubles(call: Expression): Cost = ofCall(call) match {
    case Free => Free
    case cost => cost.copy(doubles = doublesIn(call))
  }

  private def ofCall(call: Expression): Cost = call match {
    case _: LeafExpression | _: Alias | _: IsNotNull | _: And | _: SortOrder => Free
    case _: PythonUDF => Python
    case Callee(_) => if (call.children.exists(hasLength)) JvmOnText else Jvm
    case _: StringRegexExpression | _: MultiLikeBase | _: RegExpExtractBase | _: RegExpReplace |
        _: StringSplit =>
      Pattern
    case _: AggregateExpression => Free
    case _ if precision(call) > Decimal.MAX_LONG_DIGITS => OnWideDecimal
    case _ if (call +: call.children).exists(precision(_) > 0) => OnDecimals
    case _: BinaryComparison | _: Unevaluable => OnNumbers
    case _ => if ((call +: call.children).exists(hasLength)) OnText else OnNumbers
  }

  private def doublesIn(call: Expression): Double = call match {
    case _ if !(call +: call.children).exists(isDouble) => 0
    case _: PythonUDF | Callee(_) => 300
    case _: UnaryMathExpression | _: BinaryMathExpression => 50
    case _: Divide | _: Remainder => 15
    case _ => 1
  }

  private def isDouble(value: Expression): Boolean =
    Try(value.dataType).toOption.contains(DoubleType)

  /** Spark makes an object of each decimal, and a BigDecimal of a wide one. */
  private def precision(value: Expression): Int =
    Try(value.dataType).toOption
      .collect { case decimal: DecimalType => decimal.precision }
      .getOrElse(0)

  private def hasLength(value: Expression): Boolean = Try(value.dataType).toOption.exists {
    case _: StringType | BinaryType | _: ArrayType | _: MapType => true
    case _ => false
  }
}
