"""Window functions and their frames. tests/c/window_test.c has the large inputs."""

import datetime
from decimal import Decimal

import pytest

from compare import assert_same, assert_same_error, operators, since

NO_ANSI = {"spark.sql.ansi.enabled": False}
SCHEMA = "id int, k double, t int, v bigint, x double, price decimal(20,2), s string, at timestamp"
ODD = {7: float("inf"), 22: float("nan"), 31: 1e30, 40: -0.0}
START = datetime.datetime(2024, 1, 29, tzinfo=datetime.timezone.utc)
ROWS = [
    (
        n,
        [0.0, 1.5, None, -0.0][n % 4] if n else 9.0,
        None if n % 11 == 0 else n * n % 23,
        None if n % 5 < 2 else (n - 20) * 10**16,
        None if n % 9 == 0 else ODD.get(n, n / 8),
        None if n % 7 == 0 else Decimal(n * 731 % 999 - 500) / 100,
        [None, "tea", "jam and butter on toast", ""][n * n % 7 % 4],
        START + datetime.timedelta(hours=n * n * 7 % 1100),
    )
    for n in range(90)
]


@pytest.fixture(scope="module", autouse=True)
def readings(table):
    table(SCHEMA, ROWS).createOrReplaceTempView("readings")


def over(calls, windows, source="readings"):
    columns = [f"{call} OVER ({window})" for window in windows for call in calls]
    return f"SELECT id, {', '.join(columns)} FROM {source}"


@pytest.mark.smoke
def test_rankings(spark):
    tied = ["rank()", "dense_rank()", "percent_rank()", "cume_dist()"]
    assert_same(spark, over(tied, ["PARTITION BY s, k ORDER BY t DESC", "ORDER BY x, s"]))
    counted = ["row_number()", "ntile(1)", "ntile(7)", "ntile(1000)"]
    assert_same(spark, over(counted, ["PARTITION BY k ORDER BY t, id"]))


def test_lag_and_lead(spark):
    arguments = ["v", "s, 2, 'none'", "price, -3", "v, 1, id", "v, 0, 5", "x, 2147483647, 1"]
    calls = [
        f"{name}({given}) {nulls}"
        for name in ("lag", "lead")
        for given in arguments
        for nulls in ("", "IGNORE NULLS")
    ]
    assert_same(spark, over(calls, ["PARTITION BY k ORDER BY id"]))


@pytest.mark.smoke
def test_row_frames(spark):
    calls = ["count(*)", "count(s)", "sum(t)", "sum(price)", "avg(price)", "sum(x)", "avg(t)"]
    calls += ["min(x)", "max(s)", "first(s)", "last(v, true)", "nth_value(s, 2)"]
    calls += ["nth_value(v, 3) IGNORE NULLS"]
    frames = [
        "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
        "UNBOUNDED PRECEDING AND CURRENT ROW",
        "1 FOLLOWING AND UNBOUNDED FOLLOWING",
        "3 PRECEDING AND 1 PRECEDING",
    ]
    windows = [f"PARTITION BY k ORDER BY id ROWS BETWEEN {frame}" for frame in frames]
    assert_same(spark, over(calls, windows), tolerance=1e-15)


@pytest.mark.smoke
def test_moments_choices_and_lists(spark):
    calls = ["stddev(t)", "covar_pop(t, id)", "bit_xor(v)", "max_by(id, t)"]
    calls += ["min(struct(s, id))", "collect_list(s)"]
    frames = ["ORDER BY t, id ROWS UNBOUNDED PRECEDING", "ORDER BY t, id ROWS 20 PRECEDING"]
    assert_same(spark, over(calls, [f"PARTITION BY k {f}" for f in frames]), tolerance=1e-13)


@pytest.mark.since("4.0")
def test_any_aggregate_takes_a_short_frame_or_a_partition(spark):
    calls = ["collect_set(t)", "try_sum(v * 13)", "avg(CAST(price AS decimal(38,9)))"]
    frames = ["9 PRECEDING AND 2 PRECEDING", "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"]
    assert_same(
        spark, over(calls, [f"PARTITION BY k ORDER BY id ROWS BETWEEN {f}" for f in frames])
    )
    assert_same(spark, over(calls[:1], ["ORDER BY id"]), native=False)


def test_long_lists_come_a_few_rows_at_a_time(spark):
    lists = "collect_list(id) OVER (PARTITION BY id DIV 700 ORDER BY id)"
    assert_same(spark, f"SELECT id, hash({lists}) FROM range(1500)")


def test_range_frames(spark):
    frames = ["4 PRECEDING AND 2 PRECEDING", "CURRENT ROW AND 3 FOLLOWING"]
    frames += ["1 FOLLOWING AND UNBOUNDED FOLLOWING", "UNBOUNDED PRECEDING AND CURRENT ROW"]
    orders = ["t", "t DESC NULLS FIRST", "x DESC", "price", "date(at)"]
    windows = [f"ORDER BY {order} RANGE BETWEEN {frame}" for order in orders for frame in frames]
    assert_same(spark, over(["sum(id)"], windows))


def test_ranges_of_time_may_step_back(spark):
    """A month on from 30 and 31 January is the same day, and the clocks change in March."""
    frames = [
        "at RANGE BETWEEN INTERVAL '1' MONTH FOLLOWING AND UNBOUNDED FOLLOWING",
        "at RANGE BETWEEN CURRENT ROW AND INTERVAL '1' MONTH FOLLOWING",
        "at RANGE BETWEEN INTERVAL '2' DAY PRECEDING AND INTERVAL '1' DAY FOLLOWING",
    ]
    frames += ["date(at) DESC RANGE INTERVAL '3' DAY PRECEDING"] * since("4.0")
    query = over(["sum(id)"], [f"ORDER BY {frame}" for frame in frames])
    assert_same(spark, query, conf={"spark.sql.session.timeZone": "America/Los_Angeles"})


def test_a_bound_fails_only_where_spark_computes_it(spark, table):
    def query(frame, *keys):
        table("id int, n tinyint", list(enumerate(keys))).createOrReplaceTempView("bytes")
        return over(["count(*)"], [f"ORDER BY n RANGE BETWEEN {frame}"], "bytes")

    assert_same(spark, query("CURRENT ROW AND 1 FOLLOWING", 3, 126, 127))
    assert_same_error(spark, query("CURRENT ROW AND 1 FOLLOWING", -128, 3, 125, 127))
    assert_same_error(spark, query("1 PRECEDING AND CURRENT ROW", -128, 3, 125, 127))
    assert_same(spark, query("2 PRECEDING AND 2 FOLLOWING", -128, 3, 125, 127), conf=NO_ANSI)


@pytest.mark.parametrize(
    ("kind", "value"),
    [("long", 2**62), ("decimal(38,0)", Decimal(6 * 10**37))],
    ids=["long", "decimal"],
)
def test_a_sum_overflows(spark, table, kind, value):
    table(f"id int, v {kind}", [(n, value) for n in range(4)]).createOrReplaceTempView("large")
    query = over(["sum(v)"], ["ORDER BY id", "ORDER BY id ROWS 1 PRECEDING"], "large")
    assert_same_error(spark, query)
    assert_same(spark, query, conf=NO_ANSI)


@pytest.mark.since("3.5")
@pytest.mark.parametrize(
    ("ranking", "window"),
    [
        pytest.param("row_number", "PARTITION BY k ORDER BY t DESC, id", marks=pytest.mark.smoke),
        ("rank", "PARTITION BY s ORDER BY t"),
        ("dense_rank", "ORDER BY s DESC"),
    ],
)
def test_a_filter_of_a_rank_needs_no_sort(spark, ranking, window):
    query = f"SELECT *, {ranking}() OVER ({window}) AS place FROM readings"
    frame = assert_same(spark, f"SELECT * FROM ({query}) WHERE place <= 3")
    names = [node.nodeName() for node in operators(frame)]
    assert "FlashoverWindowGroupLimit" in names
    assert "FlashoverSort" not in names
