"""Joins of every kind and layout, and what Spark does around them."""

from functools import reduce

import pytest
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from compare import assert_same, assert_same_error, metric, operators

NAN = float("nan")
LEFT = [(1, 10), (1, 10), (1, 40), (2, None), (3, 30), (None, 50), (None, None), (0, 60), (6, 5)]
RIGHT = [(1, 5), (1, 20), (1, 99), (2, 20), (4, 40), (None, 50), (None, 1), (6, 70), (6, None)]
SHUFFLED = {"spark.sql.autoBroadcastJoinThreshold": -1}
STATIC = {"spark.sql.adaptive.enabled": False}


@pytest.fixture
def left(table):
    return lambda: table("k int, a int", LEFT)


@pytest.fixture
def right(table):
    return lambda: table("j int, b int", RIGHT)


def stacked(frames):
    """One frame of them all, each row as text, with the number of its frame."""
    texts = [
        frame.select(F.lit(n), F.concat_ws(",", *as_text(frame))) for n, frame in enumerate(frames)
    ]
    return reduce(DataFrame.union, texts)


def as_text(frame):
    return [F.coalesce(F.col(name).cast("string"), F.lit("-")) for name in frame.columns]


def names(frame):
    return [node.nodeName() for node in operators(frame)]


@pytest.mark.parametrize(
    ("hint", "side", "kinds"),
    [
        pytest.param("broadcast", 1, "inner left semi anti", marks=pytest.mark.smoke),
        ("broadcast", 0, "inner right"),
        ("shuffle_hash", 0, "inner left full"),
        ("merge", 1, "inner left right full semi anti"),
    ],
)
def test_equal_keys(spark, left, right, hint, side, kinds):
    def join(on, how):
        sides = [left(), right()]
        sides[side] = sides[side].hint(hint)
        return sides[0].join(sides[1], F.expr(on), how)

    tests = ("k = j", "k = j AND a > b")
    assert_same(spark, lambda: stacked([join(on, how) for on in tests for how in kinds.split()]))


def test_a_merge_join_builds_the_smaller_side(spark, table, left):
    def query():
        large = table("j int, b int", [(n % 5 + 2, n) for n in range(3000)])
        kinds = ("inner", "left", "semi", "anti")
        joins = [
            left().join(large, F.expr("k = j"), how).agg(F.count("*"), F.sum("a")) for how in kinds
        ]
        return reduce(DataFrame.union, joins)

    plan = operators(assert_same(spark, query, conf=SHUFFLED))
    joins = [node for node in plan if node.nodeName() == "FlashoverShuffledHashJoin"]
    assert [join.shape().buildsLeft() for join in joins] == [True] * 4
    assert not any("Sort" in node.nodeName() for node in plan)


@pytest.mark.parametrize("side", [0, 1])
def test_nested_loops(spark, left, right, side):
    def join(how):
        sides = [left(), right()]
        sides[side] = sides[side].hint("broadcast")
        return sides[0].join(sides[1], F.expr("a > b + 25"), how)

    kinds = ("inner", "left", "full", "semi", "anti")
    assert_same(spark, lambda: stacked([join(how) for how in kinds]))


def test_cartesian_products(spark, left, right):
    def query():
        few = left().crossJoin(right()).agg(F.count("*"))
        return stacked([left().join(right(), F.expr("a < b")), few])

    assert "FlashoverCartesianNestedLoopJoin" in names(assert_same(spark, query, conf=SHUFFLED))


def test_subqueries_that_become_joins(spark, left, right):
    tests = [
        "k NOT IN (SELECT j FROM {r})",
        "k NOT IN (SELECT j FROM {r} WHERE j > 1)",
        "k NOT IN (SELECT j FROM {r} WHERE b + 1 = 0)",
        "(k, a) NOT IN (SELECT j, b FROM {r} WHERE j > 1)",
        "a = 60 OR EXISTS (SELECT * FROM {r} WHERE j = k AND b < a)",
        "a > (SELECT min(b) FROM {r} WHERE j = k)",
    ]
    selects = [f"SELECT * FROM {{l}} WHERE {test}" for test in tests]
    for conf in (STATIC, {}):
        assert_same(
            spark,
            lambda: stacked([spark.sql(text, l=left(), r=right()) for text in selects]),
            conf=conf,
        )


def test_keys_of_other_types(spark, table):
    keys = [
        (s, d, [s, "x"] if s != "" else None)
        for s in ("", None, "a")
        for d in (NAN, 0.0, -0.0, None, 1e300)
    ]
    rows = [(n, n << 40, *key) for n, key in enumerate(keys)]

    def query():
        left = table("x int, m bigint, s string, d double, v array<string>", rows)
        right = table("y int, n bigint, t string, e double, w array<string>", rows)
        tests = ("s <=> t AND d = -e", "m = n", "s = t", "m * 1.5 = n + 0.0", "v = w")
        return stacked([left.join(right, F.expr(on), "left").select("x", "y") for on in tests])

    assert_same(spark, query)


@pytest.mark.parametrize("hint", ["broadcast", "merge"])
def test_rows_come_in_sparks_order(spark, left, right, hint):
    def query():
        # Spark's own sort is not stable among nulls.
        sides = left().where("k >= 0"), right().where("j >= 0").hint(hint)
        return sides[0].join(sides[1], F.expr("k = j"), "left").sortWithinPartitions("k")

    assert_same(spark, query, ordered=True)


def test_a_column_that_can_fail_waits_for_a_match(spark, table, right):
    def query(last):
        texts = table("k int, s string", [(1, "7"), (3, "oops"), (last, "bad")])
        numbers = texts.selectExpr("k", "cast(s AS int) AS n")
        return numbers.join(right().hint("broadcast"), F.expr("k = j"))

    assert_same(spark, lambda: query(5))
    assert assert_same_error(spark, lambda: query(6))[0] == "CAST_INVALID_INPUT"


def test_a_condition_fails_only_where_spark_evaluates_it(spark, table):
    def query(divisors, how):
        rows = table("j int, b int", [(1, b) for b in divisors]).coalesce(1).hint("merge")
        return table("k int, a int", [(1, 8), (2, 8)]).join(
            rows, F.expr("k = j AND a / b > 1"), how
        )

    assert_same(spark, lambda: query([9, 2, 0], "semi"), native=None)
    assert assert_same_error(spark, lambda: query([9, 0, 2], "semi"))[0] == "DIVIDE_BY_ZERO"
    assert assert_same_error(spark, lambda: query([9, 2, 0], "left"))[0] == "DIVIDE_BY_ZERO"


@pytest.mark.since("4.0")
@pytest.mark.parametrize("conf", [{}, STATIC], ids=["adaptive", "static"])
def test_a_broadcast_serves_either_side(spark, left, right, conf):
    def ours_to_spark():
        subquery = "SELECT k, (SELECT b FROM {r} WHERE j = k AND j > 1 AND b = 20) FROM {l}"
        return spark.sql(subquery, l=left(), r=right())

    def spark_to_ours():
        rows = (
            right()
            .withColumn("t", F.expr("cast(j AS string)"))
            .withColumn("j", F.expr("j + int(rand(1))"))
            .hint("broadcast")
        )
        tests = ("k = j", "cast(k AS string) = t", "k < j")
        return stacked([left().join(rows, F.expr(on), "left") for on in tests])

    plan = names(assert_same(spark, ours_to_spark, native=False, conf=conf))
    assert {"FlashoverBroadcast", "BroadcastHashJoin"} <= set(plan)
    no_null_filters = {**conf, "spark.sql.constraintPropagation.enabled": False}
    plan = names(assert_same(spark, spark_to_ours, native=False, conf=no_null_filters))
    assert {"BroadcastExchange", "FlashoverBroadcastHashJoin"} <= set(plan)


@pytest.mark.parametrize("conf", [{}, STATIC], ids=["adaptive", "static"])
def test_partitions_are_pruned_by_the_joins_broadcast(spark, table, tmp_path, conf):
    path = str(tmp_path / "facts")
    spark.range(60, numPartitions=1).selectExpr("id", "id % 6 AS k").write.partitionBy("k").parquet(
        path
    )

    def query():
        kinds = table("k int, kind string", [(n, "xyz"[n % 3]) for n in range(9)])
        return spark.read.parquet(path).join(kinds.where("kind = 'y'"), "k")

    plan = operators(assert_same(spark, query, conf=conf))
    assert 2 in [metric(node, "numPartitions") for node in plan]
    assert any(node.nodeName() == "ReusedExchange" for node in plan)


def test_a_skewed_join_is_split(spark, table):
    conf = {
        **SHUFFLED,
        "spark.sql.adaptive.forceOptimizeSkewedJoin": True,
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": "4k",
        "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "4k",
        "spark.sql.adaptive.skewJoin.skewedPartitionFactor": 2,
    }

    def query():
        facts = spark.range(30_000, numPartitions=4).selectExpr(
            "if(id % 20 > 0, 7, id % 300) k", "id"
        )
        joined = facts.join(
            table("j int, b int", [(n % 100, n) for n in range(300)]), F.expr("k = j"), "left"
        )
        return joined.agg(F.count("*"), F.sum("id"), F.sum("b"))

    plan = operators(assert_same(spark, query, conf=conf))
    assert any(metric(node, "numSkewedSplits") > 1 for node in plan)


def test_a_runtime_filter(spark, left, right):
    conf = {
        **SHUFFLED,
        "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold": 1,
    }
    frame = assert_same(
        spark, lambda: left().join(right().where("b > 30"), F.expr("k = j")), conf=conf
    )
    assert "might_contain" in frame._jdf.queryExecution().optimizedPlan().toString()
