"""Aggregates keep Spark's buffers, so their answers and errors are Spark's in every mode."""

from decimal import Decimal

import pytest
from pyspark.sql import functions as F

from compare import assert_same, assert_same_error, operators

NO_ANSI = {"spark.sql.ansi.enabled": False}
grouped_and_not = pytest.mark.parametrize("keys", [["k"], []], ids=["grouped", "whole"])


@pytest.fixture(scope="module")
def sales(table):
    rows = [
        (n % 4, n, n % 7 or None, n / 8, Decimal(n * 731 % 999) / 100, [None, "tea", "jam"][n % 3])
        for n in range(200)
    ] + [(9, 200, None, None, None, None)]
    return lambda: table("k int, id int, n int, f float, price decimal(14,2), s string", rows)


def aggregate(frame, keys, *calls):
    return frame.groupBy(*keys).agg(*map(F.expr, calls))


def aggregators(frame):
    return [name for node in operators(frame) if (name := node.nodeName()).endswith("Aggregate")]


@pytest.mark.smoke
@grouped_and_not
def test_every_function(spark, sales, keys):
    calls = [f"{name}({of})" for name in ("sum", "avg", "min", "max") for of in ("n", "f", "price")]
    calls += ["count(*)", "count(s)", "count(s, n)", "min(s)", "sum(n) / count(*)"]
    assert_same(spark, lambda: aggregate(sales(), keys, *calls))
    assert_same(spark, lambda: aggregate(sales().where("id + 1 = 0"), keys, *calls), native=None)


@grouped_and_not
def test_filters_and_distinct(spark, sales, keys):
    calls = [f"{call} FILTER (WHERE s = 'tea')" for call in ("count(*)", "sum(n)", "avg(price)")]
    assert_same(spark, lambda: aggregate(sales(), keys, "count(DISTINCT n)", "max(f)", *calls))


def test_first_and_last_tell_null_from_nothing(spark, sales):
    """The second file has no row that passes, so its buffer is empty."""
    calls = ["first(s)", "last(s)", "first(s, true)", "last(s, true)", "last(n)"]
    assert_same(spark, lambda: aggregate(sales().where("id + 1 < 9"), [], *calls))


def test_a_sort_aggregate_loses_its_sorts_but_not_its_order(spark, sales):
    def query():
        return aggregate(sales(), ["id"], "max(s)").sortWithinPartitions("id")

    frame = assert_same(spark, query, ordered=True, conf={"spark.sql.shuffle.partitions": 1})
    assert [node.nodeName() for node in operators(frame)].count("FlashoverSort") == 1


def test_spark_finishes_what_we_began(spark, sales):
    def query():
        return aggregate(
            sales(), ["k"], "sum(price)", "avg(price)", "spark_partition_id() >= 0", "avg(n)"
        )

    found = aggregators(assert_same(spark, query, native=False))
    assert found == ["HashAggregate", "FlashoverHashAggregate"]


def test_we_finish_what_spark_began(spark, sales):
    def query():
        unsupported = "count(xpath_string(concat('<a>', s, '</a>'), 'a'))"
        return aggregate(sales(), ["k"], "sum(price)", "avg(price)", "avg(n)", unsupported)

    found = aggregators(assert_same(spark, query, native=False))
    assert found == ["FlashoverHashAggregate", "HashAggregate"]


@grouped_and_not
@pytest.mark.parametrize("rows", [2, 8], ids=["when-merged", "in-a-task"])
@pytest.mark.parametrize(
    ("kind", "value"),
    [("long", 2**62), ("decimal(38,0)", Decimal(6 * 10**37))],
    ids=["long", "dec"],
)
def test_a_sum_overflows(spark, table, keys, rows, kind, value):
    def query():
        return aggregate(table(f"k int, v {kind}", [(1, value)] * rows), keys, "sum(v)")

    assert_same_error(spark, query)
    assert_same(spark, query, conf=NO_ANSI)


def test_try_sum_is_left_to_spark(spark, table):
    def query():
        return aggregate(table("k int, v long", [(1, 2**62)] * 8), ["k"], "try_sum(v)")

    assert assert_same(spark, query, native=False).collect() == [(1, None)]
