"""What Spark's lines, and their patch releases, compute in different ways."""

import pytest
from pyspark.sql import functions as F

from compare import assert_same, assert_same_error, known, since, total

NO_ANSI = {"spark.sql.ansi.enabled": False}


def numbers(spark, *columns):
    return spark.range(0, 6, 1, 1).selectExpr("id", *columns)


@pytest.mark.lines
def test_functions_that_changed_their_values_or_their_form(spark):
    columns = [
        "timestamp_micros(id * 1234567890123456 + 1) AS t",
        "element_at(array(1e-9, -1e9, 1e200, 1.5D, -0.0D, double('-inf')), int(id) + 1) AS x",
        "repeat(concat('ßǆİ ', id), int(id) * 4) AS s",
    ]
    expressions = [
        *("int(t)", "tinyint(t)", "asinh(x)", "acosh(x)", "radians(x)", "degrees(x)"),
        *("unix_micros(t + INTERVAL 1 DAY)", "upper(s)", "lower(s)", "initcap(s)", "split(s, '')"),
        *(
            "base64(binary(s))",
            "decode(encode(s, 'utf-16'), 'utf-16')",
            "url_decode(url_encode(s))",
        ),
        *("array_append(array(id), nullif(id, 2))", "array_insert(array(id, id), -1, 7L)"),
        "json_array_length(concat('[', id, ']'))",
        "if(id < 0, raise_error('never'), id)",
    ]

    def query():
        return numbers(spark, *columns).selectExpr(*expressions)

    assert total(assert_same(spark, query, conf=NO_ANSI, tolerance=1e-14), "replayedRows") == 0


def test_rows_on_which_releases_differ(spark):
    """Havana's clocks showed midnight twice on 1 November 2020."""
    columns = [
        "element_at(array('🙂a', 'ab', '', '\\u00017', 'a?', '7'), int(id) + 1) AS s",
        "timestamp_micros(1604300000123457 * (id + 1)) AS t",
        "if(id = 1, -0.0D, id) AS x",
    ]
    expressions = [
        *("s LIKE '_🙂%'", "concat('x', s) LIKE '_🙂%'", "regexp_instr(s, 'a')", "int(s)"),
        *("translate(s, 'a', '\\0')", "split(s, '', 1)", "try_to_number(concat(s, '1'), '99')"),
        *("unix_micros(date_trunc('month', t))", "cast(t AS decimal(30,9))"),
        *("cast(array(t) AS array<int>)", "string(array_distinct(array(x)))"),
        "string(array_union(array(struct(x)), array(struct(x))))",
        "get_json_object(concat('{\"a?\":', id, '}'), \"$['a?']\")",
        "split_part('a.b', '.', int(id) + 1)",
    ]
    conf = {**NO_ANSI, "spark.sql.session.timeZone": "America/Havana"}
    for value in expressions:  # apart, since a row that one leaves to Spark tests no other
        assert_same(
            spark, lambda v=value: numbers(spark, *columns).selectExpr(v), conf=conf, native=None
        )


@pytest.mark.lines
def test_aggregates_that_changed(spark):
    calls = ["percentile(x, 0.37)", "variance(0.1D + 0 * id)", "regr_slope(nullif(id, 2), x)"]
    calls += ["percentile_disc(0.3) WITHIN GROUP (ORDER BY x)", "size(collect_set(id % 4))"]
    calls += ["array_sort(collect_set(id))", "mode(if(id < 2, 1D, (id - 3.5D) * 0), true)"]

    def query(some):
        return numbers(spark, "0.1D * id * id + 0.7D AS x").selectExpr(*some)

    assert_same(spark, lambda: query(known(calls, query)))


def test_a_set_whose_order_shows(spark):
    def query():
        return spark.range(40).agg(F.collect_set(F.col("id") * 37))

    assert_same(spark, query, native=since("4.0"), conf={"spark.sql.leafNodeDefaultParallelism": 1})


def test_a_runtime_filter_is_ours_in_either_version(spark, table):
    def query():
        keys = table("k int, v int", [(n, n * 7 % 11) for n in range(300)])
        return keys.join(keys.where("v = 3").select("k").hint("merge"), "k")

    conf = {
        "spark.sql.autoBroadcastJoinThreshold": -1,
        "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold": 1,
    }
    frame = assert_same(spark, query, conf=conf)
    assert "might_contain" in frame._jdf.queryExecution().optimizedPlan().toString()
    assert total(frame, "replayedRows") == 0


@pytest.mark.since("4.2")
def test_nulls_are_collected_when_asked(spark):
    calls = ", ".join(f"collect_{kind}(nullif(id, 1)) RESPECT NULLS" for kind in ("list", "set"))
    assert_same(spark, f"SELECT {calls} FROM range(0, 3, 1, 1)", native=False)


@pytest.mark.since("4.2")
def test_a_filter_computes_its_common_parts_first(spark):
    test = "id = 0 OR 6 / id > 2 AND 6 / id < 5"
    assert_same_error(spark, lambda: numbers(spark).where(test))


@pytest.mark.since("4.3")
def test_floor_overflows(spark):
    assert_same_error(spark, lambda: numbers(spark).selectExpr("floor(id * 1e19)"))


@pytest.mark.since("4.3")
def test_a_column_that_can_fail_waits_behind_a_union(spark):
    def joined():
        part = numbers(spark, "6 / (id * id - 4) AS ratio")
        return part.union(part).join(spark.range(0, 9, 3).hint("broadcast"), "id")

    assert_same(spark, joined, native=None)
