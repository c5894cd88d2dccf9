package dev.flashover.describe

import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.catalyst.trees.TreeNode
import org.apache.spark.sql.execution.SparkPlan

/**
 * The parameters of Spark's expressions and operators that we have taken into account, besides their
 * children. Patch releases add others, and to ignore one could change an answer.
 */
object KnownParameters {

  /** Each line has parameters, and the classes that may have them. */
  private val OfExpressions = pairs("""
    allowNullComparisonResult: ArraySort
    ansiEnabled: BRound Conv Round
    columnName: CheckOverflowInTableInsert
    containsNull field numFields: GetArrayStructFields
    context: CheckOverflowInSum DecimalDivideWithOverflowCheck
    ddof: PandasCovar PandasStddev PandasVariance
    defaultValueOutOfBound: ElementAt
    escapeChar: Like
    evalContext evalMode: Add Average Cast Divide IntegralDivide Multiply Pmod Remainder Subtract Sum
    failOnError: Abs Ceil ElementAt Elt Floor GetArrayItem GetTimestamp MakeDate MakeTimestamp
    failOnError: NextDay ParseUrl ToUnixTimestamp UnBase64 UnaryMinus Unhex UnixTimestamp
    followThreeValuedLogic: ArrayExists
    fromType toType: PreciseTimestampConversion
    functionName isDeterministic propagateNull returnNullable: Invoke StaticInvoke
    ignoreNulls: CollectList CollectSet First Lag Last Lead NthValue
    inputTypes scalarFunction staticObject: StaticInvoke
    isDistinct mode resultId: AggregateExpression
    legacyCalculation reverse: Percentile PercentileDisc
    legacyInterval: SubtractDates SubtractTimestamps
    legacyNegativeIndex: ArrayInsert
    legacySizeOfNull: Size
    methodInputTypes: Invoke
    name ordinal: GetArrayStructFields GetStructField
    names: ArraysZip
    nullOnDivideByZero: Corr CovPopulation CovSample Kurtosis Skewness StddevPop StddevSamp
    nullOnDivideByZero: VariancePop VarianceSamp
    nullOnOverflow: CheckOverflow CheckOverflowInSum DecimalDivideWithOverflowCheck MakeDecimal
    options schema variantAllowDuplicateKeys: JsonToStructs StructsToJson
    pivotColumnValues: PivotFirst
    precision scale: MakeDecimal
    relativeSD: HyperLogLogPlusPlus
    reverseOpt: Mode
    seed: Murmur3Hash XxHash64
    suggestedFuncOnFail: GetTimestamp
    timeZoneId: Cast DateFormatClass FromUnixTime GetTimestamp Hour JsonToStructs MakeTimestamp Minute
    timeZoneId: MonthsBetween Second SecondWithFraction Sequence StructsToJson SubtractTimestamps
    timeZoneId: TimeAdd TimestampAdd TimestampAddInterval TimestampAddYMInterval TimestampDiff
    timeZoneId: ToPrettyString ToUnixTimestamp TruncTimestamp UnixTimestamp
    unit: TimestampAdd TimestampDiff
    useStringTypeWhenEmpty: CreateArray CreateMap
    walkedTypePath: AssertNotNull
  """)

  private val Aggregates = "HashAggregateExec ObjectHashAggregateExec SortAggregateExec"
  private val Joins = "BroadcastHashJoinExec BroadcastNestedLoopJoinExec CartesianProductExec " +
    "ShuffledHashJoinExec SortMergeJoinExec"

  private val OfOperators = pairs(s"""
    advisoryPartitionSize outputPartitioning pipelined shuffleOrigin: ShuffleExchangeExec
    aggregateAttributes aggregateExpressions groupingExpressions: $Aggregates
    initialInputBufferOffset isStreaming numShufflePartitions: $Aggregates
    requiredChildDistributionExpressions resultExpressions: $Aggregates
    attributes predicates relation: InMemoryTableScanExec
    buildSide condition isSkewJoin joinType leftKeys rightKeys: $Joins
    condition: FilterExec
    generator generatorOutput outer requiredChildOutput: GenerateExec
    global sortOrder testSpillFrequency: SortExec
    isNullAwareAntiJoin: BroadcastHashJoinExec
    limit mode orderSpec partitionSpec rankLikeFunction: WindowGroupLimitExec
    limit offset: GlobalLimitExec LocalLimitExec TakeOrderedAndProjectExec
    lowerBound seed upperBound withReplacement: SampleExec
    mode: BroadcastExchangeExec
    orderSpec partitionSpec windowExpression: WindowExec
    output projections useSingleTask: ExpandExec
    projectList sortOrder: ProjectExec TakeOrderedAndProjectExec
    range: RangeExec
  """)

  private val Operators = OfOperators.map(_._2)
  private val Harmless = Set("dataType", "mutableAggBufferOffset", "inputAggBufferOffset")

  def unknown(expression: Expression): Option[String] = unknown(expression, OfExpressions)

  /** Scans, writes and Python's operators are checked by their own rules. */
  def unknown(plan: SparkPlan): Option[String] =
    if (Operators(plan.productPrefix)) unknown(plan, OfOperators) else None

  private def unknown(owner: TreeNode[_], known: Set[(String, String)]): Option[String] = {
    def isChildren(value: Any): Boolean = value match {
      case several: Seq[_] => several.take(1).forall(isChildren)
      case optional: Option[_] => optional.forall(isChildren)
      case (first, _) => isChildren(first)
      case _ => owner.children.exists(_.asInstanceOf[AnyRef] eq value.asInstanceOf[AnyRef])
    }
    new Parameters(owner).all.collectFirst {
      case (name, value)
          if !known((name, owner.productPrefix)) && !Harmless(name) && !isChildren(value) =>
        name
    }
  }

  private def pairs(table: String): Set[(String, String)] = table.trim
    .split("\n")
    .map(_.split(":").map(_.trim.split(" ")))
    .flatMap(sides => for (name <- sides(0); owner <- sides(1)) yield (name, owner))
    .toSet
}
