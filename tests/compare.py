"""Runs a query with and without Flashover, and asserts that the answers are the same.

A query is SQL text, or a function that builds a new DataFrame each time it is called.
"""

import re

from packaging.version import Version
from pyspark.errors import AnalysisException, ParseException

from flashover.installation import spark_version
from flashover.testing import assert_same_rows, settings

# Plan nodes that are ours, or that do none of the query's work.
NEUTRAL = re.compile(
    r"Flashover|AdaptiveSparkPlan|\w*QueryStage|AQEShuffleRead|ColumnarToRow"
    r"|WholeStageCodegen|InputAdapter|Reused|Subquery|Union|Coalesce|CollectLimit"
    r"|LocalTableScan|Scan OneRowRelation|Scan ExistingRDD"
)


def since(release):
    return Version(spark_version()) >= Version(release)


def known(expressions, build):
    """Those that this Spark has, of which `build` makes a DataFrame. From 4.1 it must have all."""
    if since("4.1"):
        return expressions
    try:
        build(expressions)
    except (AnalysisException, ParseException):
        if len(expressions) < 2:
            return []
        middle = len(expressions) // 2
        return known(expressions[:middle], build) + known(expressions[middle:], build)
    return expressions


def assert_same(spark, query, *, native=True, ordered=False, tolerance=0.0, conf=None):
    """Asserts the same types and rows, and returns the DataFrame that Flashover executed.

    native: True if Flashover must do all the work, False if Spark must do some, None for either.
    tolerance: relative, for floats; 0 means the same bits.
    """
    stock, want = _collect(spark, query, conf, enabled=False)
    ours, got = _collect(spark, query, conf, enabled=True)
    assert not any(node.nodeName().startswith("Flashover") for node in operators(stock))
    assert ours.schema == stock.schema
    assert_same_rows(want, got, ordered=ordered, tolerance=tolerance)
    if native is not None:
        left = left_to_spark(ours)
        assert bool(left) != native, f"left to Spark: {left or 'nothing'}"
    return ours


def assert_same_error(spark, query, *, conf=None):
    """Asserts that both fail with one error condition. Returns it, and Flashover's exception."""
    stock, ours = (_failure(spark, query, conf, enabled) for enabled in (False, True))
    assert error_condition(ours) == error_condition(stock), str(ours)[:2000]
    return error_condition(ours), ours


def operators(frame):
    """Every node of the executed plan, through AQE's stages and subqueries."""
    return list(_below(frame._jdf.queryExecution().executedPlan()))


def metric(node, name):
    return int(node.metrics().apply(name).value()) if node.metrics().contains(name) else 0


def total(frame, name):
    """A metric, summed over the executed plan."""
    return sum(metric(node, name) for node in operators(frame))


def left_to_spark(frame):
    """What Spark, or the wrong device, did of an executed query."""
    nodes = operators(frame)
    left = sorted({name for node in nodes if not NEUTRAL.match(name := node.nodeName().strip())})
    for node in nodes:
        if (replayed := metric(node, "replayedRows")) > metric(node, "numInputRows") / 2:
            left.append(f"{replayed} rows replayed")
    wants_gpu = frame.sparkSession.conf.get("spark.flashover.device") == "gpu"
    if wants_gpu and total(frame, "numInputRows") and not total(frame, "gpuBatches"):
        left.append("nothing ran on the GPU")
    return left


def _collect(spark, query, conf, enabled):
    with settings(spark, {**(conf or {}), "spark.flashover.enabled": enabled}):
        frame = spark.sql(query) if isinstance(query, str) else query()
        return frame, frame.collect()


def _failure(spark, query, conf, enabled):
    try:
        _collect(spark, query, conf, enabled)
    except Exception as error:
        return error
    raise AssertionError(f"the query succeeded on {'Flashover' if enabled else 'stock Spark'}")


def error_condition(error):
    """Spark's error condition, or else the Java exception that caused the failure."""
    text = str(error)
    named = re.search(r"\[([A-Z][A-Z_0-9.]+)\]", text)
    thrown = re.search(r"\b((?:\w+\.)+(?!SparkException)\w+(?:Exception|Error))\b", text)
    if not (found := named or thrown):
        raise error
    return found[1]


def _below(node):
    yield node
    name = node.getClass().getSimpleName()
    if name == "AdaptiveSparkPlanExec":
        yield from _below(node.executedPlan())
    elif name.endswith("QueryStageExec"):
        yield from _below(node.plan())
    for nodes in (node.children(), node.subqueries()):
        for index in range(nodes.size()):
            yield from _below(nodes.apply(index))
