"""Aggregates keep Spark's buffers, so their answers and errors are Spark's in every mode."""

from decimal import Decimal

import pytest
from pyspark.sql import functions as F

from compare import assert_same, assert_same_error, operators, since
from flashover.testing import settings

NO_ANSI = {"spark.sql.ansi.enabled": False}
REQUIRE_NATIVE = "spark.flashover.requireNative"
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


MOMENTS = [f"{name}(f)" for name in ("var_pop", "stddev", "skewness", "kurtosis")] + [
    f"{name}(f, n)"
    for name in ("covar_samp", "corr", "regr_r2", "regr_slope", "regr_intercept", "regr_sxx")
]
CHOICES = ["max_by(s, n)", "min_by(id, s)", "any_value(s)", "last(s) FILTER (WHERE n = 2)"]
BITS = [
    "bit_and(n + 8)",
    "bit_or(tinyint(n))",
    "bit_xor(bigint(id))",
    "every(n > 0)",
    "some(n > 6)",
]
SUMS = ["sum(price)", "avg(price)", "avg(n)", "count_if(n > 3)", "try_sum(n)", "try_avg(price)"]
SKETCHES = ["approx_count_distinct(id)", "approx_count_distinct(s, 0.3)"]
SET = "collect_set({})" if since("4.0") else "sort_array(collect_set({}))"
BAGS = [
    *(f"collect_list({of})" for of in ("tinyint(n)", "f", "s", "price * price", "struct(s, n)")),
    *(SET.format(of) for of in ("id * 7919", "id * -9876543210", "s", "n > 3", "array(s)")),
    *(f"median({of})" for of in ("id", "f", "price", "price * price")),
    "percentile(price, array(0, 0.33, 1), n - 1)",
    "percentile_cont(0.3) WITHIN GROUP (ORDER BY f DESC)",
    "percentile_disc(0.3) WITHIN GROUP (ORDER BY n)",
]
NEWER_BAGS = [
    "mode(n, true)",
    "mode() WITHIN GROUP (ORDER BY s DESC)",
    "listagg(s)",
    "listagg(s, ', ') WITHIN GROUP (ORDER BY s DESC)",
    "listagg(binary(s), x'00') WITHIN GROUP (ORDER BY n DESC NULLS FIRST, array(price))",
]
OTHERS = MOMENTS + CHOICES + BITS + SUMS + SKETCHES + BAGS + NEWER_BAGS * since("4.0")


@pytest.mark.smoke
@grouped_and_not
def test_every_other_function(spark, sales, keys):
    assert_same(spark, lambda: aggregate(sales(), keys, *OTHERS), tolerance=1e-12)


def test_every_other_function_of_no_rows(spark, sales):
    assert_same(spark, lambda: aggregate(sales().where("id + 1 = 0"), [], *OTHERS))


@pytest.mark.since("4.0")
@pytest.mark.parametrize(
    ("refused", "expected"),
    [
        ("collate(string(count(*)), 'UTF8_LCASE')", ["ObjectHash", "FlashoverHash"]),
        ("first(1 / (id + 1))", ["FlashoverHash", "ObjectHash"]),
    ],
    ids=["spark-finishes", "spark-begins"],
)
def test_buffers_pass_between_spark_and_us(spark, sales, refused, expected):
    def query():
        return aggregate(sales(), ["k"], *OTHERS, refused)

    found = aggregators(assert_same(spark, query, native=False, tolerance=1e-12))
    assert found == [f"{name}Aggregate" for name in expected]


def test_buffers_are_merged_again_beside_a_distinct(spark, sales):
    calls = ["stddev(f)", "median(price)", "approx_count_distinct(id)", "max_by(s, id)"]
    calls += [
        "sort_array(collect_list(id))",
        "try_sum(id)",
        "avg(DISTINCT n)",
        "median(DISTINCT n)",
    ]
    assert_same(spark, lambda: aggregate(sales(), ["k"], *calls), tolerance=1e-12)


def test_several_distincts_and_a_pivot(spark, sales):
    calls = ["count(DISTINCT s)", "sum(DISTINCT n) FILTER (WHERE f > 3)", "var_samp(id)"]
    assert_same(spark, lambda: aggregate(sales(), ["k"], *calls), tolerance=1e-12)
    assert_same(spark, lambda: sales().groupBy("k").pivot("s", ["tea", None, "oil"]).sum("price"))


def test_special_floats(spark, table):
    """One task sees all the rows, so even the bits of the moments are Spark's."""
    nan, inf = float("nan"), float("inf")
    groups = [[0.1] * 7, [1e9 + n / 7 for n in range(50)], [nan, 1.0, nan], [inf, 1.0], [-0.0]]
    groups += [[0.0, -0.0], [-0.0, 0.0, -0.0, 0.0, 1.0], [-inf, inf], [1e308, -1e308], [None]]
    rows = [(k, v) for k, values in enumerate(groups) for v in values]
    calls = ["variance(v)", "kurtosis(v)", "covar_pop(v, -v)", "median(v)", "median(float(v))"]
    calls += ["percentile_disc(0.5) WITHIN GROUP (ORDER BY v DESC)"]
    calls += ["mode(v, true)"] * since("4.0")
    calls += ["approx_count_distinct(v)", "max_by(v, v)", "min(v)"]

    def query():
        frame = table("k int, v double", rows).coalesce(1)
        return frame.groupBy("k").agg(F.product("v"), *map(F.expr, calls))

    assert_same(spark, query, conf=NO_ANSI)


def test_approximate_counts_at_every_scale(spark):
    """Empty registers, the table of biases and the raw estimate each serve a range."""
    counts = "approx_count_distinct(id), approx_count_distinct(string(id), 0.02)"
    assert_same(spark, f"SELECT int(log(1.2, id + 1)), {counts} FROM range(200000) GROUP BY 1")


@pytest.mark.since("4.0")
def test_a_bloom_filter_has_the_bytes_of_sparks(spark, sales):
    """Only the optimizer and `stat.bloomFilter` make these."""

    def serialized(enabled, column):
        with settings(spark, {"spark.flashover.enabled": enabled, REQUIRE_NATIVE: enabled}):
            written = spark._jvm.java.io.ByteArrayOutputStream()
            sales()._jdf.stat().bloomFilter(column, 300, 2000).writeTo(written)
            return written.toByteArray()

    for column in ("id", "s"):
        assert serialized(True, column) == serialized(False, column)


def test_a_negative_frequency_is_sparks_error(spark, sales):
    assert_same_error(spark, lambda: aggregate(sales(), ["k"], "percentile(f, 0.5, n - 3)"))


def test_what_depends_on_chance_is_left_to_spark(spark, sales):
    assert_same(spark, lambda: aggregate(sales(), ["k"], "mode(n)"), native=False)


def test_intervals(spark, table):
    def query(rows, *names):
        frame = table("k int, m int, d long", rows).selectExpr(
            "k", "cast(m AS interval month) AS m", "cast(d AS interval second) AS d"
        )
        calls = [f"bigint({name}({of}))" for name in names for of in "md"]
        return lambda: aggregate(frame.select("*"), ["k"], *calls)

    small = [(n % 3, n * 7 - 30, n * 1001) for n in range(20)] + [(3, None, None)]
    assert_same(spark, query(small, "sum", "avg", "try_sum", "try_avg", "median"), native=None)
    large = [(1, 2**30, 2**42)] * 8
    assert_same(spark, query(large, "try_sum", "try_avg"), native=None)
    assert_same_error(spark, query(large, "sum"), conf=NO_ANSI)


@pytest.mark.parametrize(("keys", "other"), [([], "count(*)"), (["k"], "max(string(k))")])
def test_spark_may_average_a_sum_of_too_many_digits(spark, keys, other):
    """Each task's sum fits, and the last step does not hold theirs in an UnsafeRow."""

    def query():
        large = f"cast({9 * 10**33} + id AS decimal(38,0)) AS v"
        frame = spark.range(0, 20000, 1, 2).selectExpr("id DIV 20000 AS k", large)
        return aggregate(frame, keys, "avg(v)", other)

    assert assert_same(spark, query, native=None).first()["avg(v)"] > 9 * 10**33


@pytest.mark.since("4.0")
def test_sets_over_windows_have_sparks_order(spark):
    """At 11 and 23 values, Spark's hash set grows if the last row repeats one."""
    sizes = "SELECT explode(array(3, 11, 12, 23)) AS size"
    rows = f"SELECT * FROM ({sizes}), range(25), range(2) AS again(extra) WHERE id < size + extra"
    window = "OVER (PARTITION BY size, extra ORDER BY id {})".format(
        "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
    )
    calls = f"collect_set(id % size * 37) {window}, stddev(id) {window}, collect_list(id) {window}"
    frame = assert_same(spark, f"SELECT size, extra, {calls} FROM ({rows})", native=None)
    assert "FlashoverWindow" in [node.nodeName() for node in operators(frame)]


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


def test_try_sum_is_null_once_it_has_overflowed(spark, table):
    """The first group's sum comes back into range, and the second's overflows only when merged."""
    rows = [
        (1, 2**62),
        (1, 2**62),
        (1, -(2**62)),
        (2, 2**62),
        (2, 2**62),
        (3, None),
        (4, -5),
        (4, 1),
    ]
    assert_same(spark, lambda: aggregate(table("k int, v long", rows), ["k"], "try_sum(v)"))
