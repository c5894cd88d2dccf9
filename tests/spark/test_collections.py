"""Errors, settings and limits of nested values. functions/collections.sql has the rest."""

import pytest
from pyspark.sql import functions as F

from compare import assert_same, assert_same_error, total
from flashover.testing import settings

SCHEMA = "a array<int>, m map<string,int>, zero int, nothing int"
ROWS = [([3, 1, 3, None], {"x": 1, "y": 2}, 0, None)]


@pytest.mark.parametrize(
    "expression",
    [
        "map(zero, 1, zero * 2, 2)",
        "map_from_arrays(array(1, nothing), array(1, 2))",
        "slice(a, zero, 1)",
        "transform(a, x -> x div (x - 1))",
        "array_sort(a, (l, r) -> l - r)",
    ],
)
def test_errors_are_sparks(spark, table, expression):
    assert_same_error(spark, lambda: table(SCHEMA, ROWS).selectExpr(expression))


def test_settings_are_followed(spark, table):
    conf = {
        "spark.sql.mapKeyDedupPolicy": "LAST_WIN",
        "spark.sql.legacy.negativeIndexInArrayInsert": True,
        "spark.sql.legacy.followThreeValuedLogicInArrayExists": False,
        "spark.sql.legacy.allowHashOnMapType": True,
    }
    expressions = [
        "map_entries(map(zero, 'first', 1, 'other', zero * 2, 'last'))",
        "map_entries(map_concat(m, map('z', 3, 'x', nothing)))",
        "transform_keys(m, (k, v) -> length(k))",
        "array_insert(a, zero - 1, 7)",
        "array_insert(a, zero - 7, 7)",
        "exists(a, x -> x > 5)",
        "hash(m)",
    ]
    assert_same(spark, lambda: table(SCHEMA, ROWS).selectExpr(*expressions), conf=conf)


def test_spark_answers_where_the_zeros_meet(spark, table):
    expressions = [
        "sort_array(d)",
        "array_distinct(d)",
        "arrays_overlap(d, array(0D))",
        "map(d[0], 1)",
    ]

    def query():
        rows = [([-0.0, 0.0, -0.0],), ([1.0, 0.0],), ([2.0],)]
        return table("d array<double>", rows).selectExpr(*expressions)

    assert total(assert_same(spark, query), "replayedRows") == 1


def test_large_arrays_take_no_quadratic_time(spark, table):
    """A row's fuel would not last for that."""
    large = "transform(sequence(zero, 5000), x -> x * 7919 % 3001)"
    expressions = [f"hash(array_except({large}, a))", f"hash(array_sort({large}))"]
    assert_same(spark, lambda: table(SCHEMA, ROWS).selectExpr(*expressions))


def test_values_that_are_nested_too_deep_are_compared_by_spark(spark, table):
    def query(depth):
        nested = "array(" * depth + "zero" + ")" * depth
        return lambda: table(SCHEMA, ROWS).selectExpr(f"hash({nested})")

    assert_same(spark, query(16))
    assert_same(spark, query(17), native=False)


def test_show_prints_what_spark_does(spark, table):
    def shown(conf):
        frame = table(SCHEMA, ROWS).select(
            "*",
            F.expr(
                "struct(a, nothing, binary('é'), timestamp_seconds(zero), zero * 1e-9BD)"
            ).withField("m", F.col("m")),
        )
        with settings(spark, conf):
            return frame._show_string(truncate=False)

    native = {"spark.flashover.requireNative": True}
    assert shown(native) == shown({"spark.flashover.enabled": False})
