"""Arrays, maps and structs as keys have Spark's equality, order and partitions."""

from decimal import Decimal
from itertools import product

import pytest
from pyspark.sql import functions as F

from compare import assert_same

NAN = float("nan")
SCHEMA = (
    "id int, words array<string>, grid array<array<smallint>>,"
    " point struct<x: float, price: decimal(30,2), flag: boolean>, tags map<string, int>"
)
WORDS = [None, [], [None], [""], ["", ""], ["a"], ["a", "b"], ["a\0"], ["a\0\1"], ["a\1"], ["é"]]
GRIDS = [None, [], [[]], [None], [[1], [2]], [[1, 2]], [[-1]], [[None, 0]], [[256]]]
PRICES = [None, Decimal("-1e27"), Decimal("-0.01"), Decimal("1.28")]
POINTS = [None, *product([None, -1.5, -0.0, 0.0, 2.0, NAN], PRICES, [False, True])]
TAGS = [None, {}, {"a": 1, "b": None}, {"b": None, "a": 1}]


@pytest.fixture(scope="module")
def nested(table):
    columns = (WORDS, GRIDS, POINTS, TAGS)
    rows = [(n, *(values[n % len(values)] for values in columns)) for n in range(150)]
    return lambda: table(SCHEMA, rows)


@pytest.mark.smoke
def test_sorting(spark, nested):
    keys = (F.desc("words"), F.asc_nulls_last("grid"), "id")
    assert_same(spark, lambda: nested().orderBy(*keys).drop("tags"), ordered=True)
    assert_same(spark, lambda: nested().orderBy("point", "id").limit(99).drop("tags"), ordered=True)


def test_sorting_into_ranges(spark, nested):
    def query():
        ranged = nested().select("grid", "id").repartitionByRange(3, "grid")
        return ranged.sortWithinPartitions("grid", "id")

    assert_same(spark, query, ordered=True)


def test_sorting_gives_way_to_a_hash_join(spark, nested):
    def query():
        keys = nested().select("words", "point", F.col("id").alias("other"))
        return nested().join(keys.hint("merge"), ["words", "point"]).select("id", "other")

    assert_same(spark, query)


def test_grouping_and_extremes(spark, nested):
    calls = ["min(grid)", "max(grid)", "max(point)", "min_by(id, point)"]
    assert_same(spark, lambda: nested().groupBy("words").agg(*map(F.expr, calls)))
    assert_same(spark, lambda: nested().groupBy("point").agg(F.min("words"), F.count("*")))
    assert_same(spark, lambda: nested().groupBy("tags").count().select("count"))


def test_partitions(spark, nested):
    def query():
        shuffled = nested().repartition(7, "words", "id", "grid", "point")
        return shuffled.select("id", F.spark_partition_id())

    assert_same(spark, query, native=None)
