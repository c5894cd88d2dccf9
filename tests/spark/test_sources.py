"""Ranges, caches and local rows, and the operators that choose rows or deal them out."""

from datetime import date
from decimal import Decimal

import pytest
from pyspark.sql import Observation
from pyspark.sql import functions as F

from compare import assert_same, assert_same_error, metric, operators, settings
from flashover.session import explanation

NO_AQE = {"spark.sql.adaptive.enabled": False}
LARGEST = 2**63 - 1


def node(frame, name):
    return next(found for found in operators(frame) if found.nodeName() == name)


def with_partition(frame):
    return frame.select("*", F.spark_partition_id().alias("partition"))


def test_a_range_has_sparks_splits(spark):
    def query():
        ranges = [(0, 40_000, 1, 1), (7, -20, -4, 5), (3, 5, 1, 4), (LARGEST - 9, LARGEST, 4, 2)]
        frames = [with_partition(spark.range(*bounds)) for bounds in ranges]
        return frames[0].where("id % 999 = 0").union(frames[1]).union(frames[2]).union(frames[3])

    assert_same(spark, query, ordered=True)
    assert_same(spark, lambda: spark.range(5, 0).union(spark.range(2)))
    assert_same(spark, lambda: spark.range(-LARGEST, LARGEST, 2**62, 1), native=False)


@pytest.mark.smoke
def test_limits_and_offsets(spark):
    def query():
        numbers = spark.range(0, 100_000, 1, 1).selectExpr("id", "string(id) AS s")
        parts = [numbers.offset(32_760).limit(20), numbers.limit(3), numbers.offset(99_998)]
        return parts[0].union(parts[1]).union(parts[2]).where("id <> 1")

    assert_same(spark, query, ordered=True)


def test_a_limit_stops_its_input(spark):
    frame = assert_same(
        spark, lambda: spark.range(0, 10**15, 1, 2).limit(7).selectExpr("count(id)")
    )
    assert metric(node(frame, "FlashoverRange"), "numOutputRows") < 10**8


def test_only_chosen_rows_can_fail(spark):
    def ratios():
        return spark.range(0, 100, 1, 1).selectExpr("id", "1 / (id - 50) AS ratio")

    def summed(frame):
        return frame.selectExpr("max(ratio)", "count(*)")

    assert_same(spark, lambda: ratios().where("ratio < 0").limit(50).where("id > 3"))
    assert_same(spark, lambda: summed(ratios().offset(51)))
    assert_same(spark, lambda: summed(ratios().sample(fraction=0.05, seed=2)))
    assert assert_same_error(spark, lambda: summed(ratios().limit(51)))[0] == "DIVIDE_BY_ZERO"


@pytest.mark.smoke
def test_a_seed_gives_sparks_sample(spark):
    def query():
        numbers = spark.range(0, 70_000, 1, 2)
        samples = [
            numbers.sample(fraction=0.3, seed=-5),
            numbers.sample(withReplacement=True, fraction=2.5, seed=6),
            numbers.randomSplit([1.0, 2.0], seed=7)[1],
        ]
        tagged = [sample.withColumn("k", F.lit(k)) for k, sample in enumerate(samples)]
        drawn = tagged[0].union(tagged[1]).union(tagged[2])
        return drawn.groupBy("k").agg(F.count("*"), F.sum(F.hash("id")))

    assert_same(spark, query)


@pytest.mark.smoke
@pytest.mark.parametrize("sorts", [True, False])
def test_round_robin_deals_as_spark_does(spark, sorts):
    def query():
        columns = ["id % 300 AS n", "if(id % 7 = 0, null, repeat('é', id % 11))", "id * 1e-3BD"]
        return with_partition(spark.range(0, 900, 1, 3).selectExpr(*columns).repartition(4))

    conf = {"spark.sql.execution.sortBeforeRepartition": sorts}
    assert_same(spark, query, conf=conf)


def test_rows_go_to_the_partition_that_they_name(spark):
    def query():
        numbers = spark.range(-20, 20).selectExpr("int(nullif(id, 7)) AS n")
        return with_partition(numbers.repartitionById(3, "n"))

    assert_same(spark, query)


def test_ids_count_the_rows_of_each_partition(spark):
    def numbered(*columns):
        return spark.range(0, 70_000, 1, 2).where("id % 3 > 0").selectExpr("id", *columns)

    ids = ["monotonically_increasing_id() AS a", "monotonically_increasing_id() + 1 AS b"]
    assert_same(spark, lambda: numbered(*ids).where("id % 999 = 1").repartition(2, "id"))
    guarded = "if(id > 9, monotonically_increasing_id(), 0) AS a"
    assert_same(spark, lambda: numbered(guarded).selectExpr("sum(a)"), native=False)


def test_local_rows_feed_our_operators(spark):
    def query():
        text = "SELECT * FROM VALUES (1, 'a'), (2, 'b') UNION ALL SELECT 3, 'a'"
        rows = spark.sql(text).union(spark.createDataFrame([(4, "b")], "n int, s string"))
        return rows.repartition(2, "col2").groupBy("col2").sum()

    assert_same(spark, query, conf={"spark.flashover.requireNative": True})


@pytest.fixture(scope="module")
def cached(spark, table):
    """Between them, the columns use each of Spark's schemes of compression."""
    columns = {
        "id int": lambda n: n,
        "wide bigint": lambda n: n * 3 - 2**40 * (n // 100),
        "runs smallint": lambda n: n // 64,
        "few bigint": lambda n: (n % 3) << 40,
        "tiny tinyint": lambda n: n % 200 - 100,
        "bits boolean": lambda n: n % 3 == 0,
        "same boolean": lambda n: True,
        "real double": lambda n: n / 7,
        "single float": lambda n: n / 4,
        "word string": lambda n: ["", "été", "a longer word"][n % 3],
        "run string": lambda n: f"run {n // 50}",
        "text string": lambda n: f"row {n}",
        "bytes binary": lambda n: bytes(n % 4),
        "day date": lambda n: date.fromordinal(730_000 + n),
        "price decimal(9,2)": lambda n: Decimal(n) / 4,
        "large decimal(30,2)": lambda n: Decimal(-n) ** 9,
        "items array<string>": lambda n: ["x", None][: n % 3],
        "pair struct<a:int,b:map<int,int>>": lambda n: (n, {n: 1}),
    }
    rows = [
        tuple(
            None if at and n > 200 and (n + at) % 9 == 0 else make(n)
            for at, make in enumerate(columns.values())
        )
        for n in range(700)
    ]
    frame = table(", ".join(columns), rows).withColumn("nothing", F.lit(None))
    with settings(spark, {"spark.sql.inMemoryColumnarStorage.batchSize": 150}):
        frame.cache()
        assert frame.count() == 700
    yield frame
    frame.unpersist()


@pytest.mark.smoke
@pytest.mark.parametrize("conf", [{}, NO_AQE], ids=["aqe", "no-aqe"])
def test_a_cache_is_read_in_every_encoding(spark, cached, conf):
    assert_same(spark, lambda: cached.select("*").repartition(2, "id"), conf=conf)


def test_a_cache_is_pruned_and_counted(spark, cached):
    frame = assert_same(spark, lambda: cached.where("id >= 690").select("text", "id"))
    assert metric(node(frame, "FlashoverCachedScan"), "numOutputRows") <= 300
    assert_same(spark, lambda: cached.selectExpr("count(*)"))


def test_the_plan_under_a_cache_is_ours(spark):
    counts = spark.range(100).groupBy(F.expr("id % 3 AS k")).count().cache()
    try:
        frame = counts.where("k > 0")
        assert sorted(frame.collect()) == [(1, 33), (2, 33)]
        lines = explanation(frame).splitlines()
    finally:
        counts.unpersist()
    assert [line.split()[1] for line in lines[:3]] == ["Filter", "CachedScan", "HashAggregate"]
    assert all(line.startswith("Flashover") for line in lines)


def test_an_observed_cache_still_reports(spark):
    seen = Observation()
    cached = spark.range(9).observe(seen, F.count("*").alias("rows")).cache()
    try:
        frame = cached.where("id > 6")
        assert frame.collect() == [(7,), (8,)]
        assert "the cached query is observed" in explanation(frame)
        assert seen.get == {"rows": 9}
    finally:
        cached.unpersist()
