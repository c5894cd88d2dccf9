"""Spark answers the rows that compiled code defers, and errors surface just where its own would."""

import re

import pytest
from pyspark.sql import functions as F

from compare import assert_same, assert_same_error, operators, total
from flashover.session import explanation


@pytest.fixture(scope="module")
def ratios(table):
    """Dividing `a` by `b` fails for id 50, the only row whose `b` is 0."""
    rows = [(n, n * 3, 0 if n == 50 else n % 5 + 1) for n in range(400)]
    return lambda: table("id int, a int, b int", rows)


@pytest.mark.smoke
def test_the_error_is_sparks_own(spark, ratios):
    text = "SELECT a / b FROM {t} WHERE id > 3"
    condition, error = assert_same_error(spark, lambda: spark.sql(text, t=ratios()))
    assert condition == "DIVIDE_BY_ZERO"
    assert "a / b" in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "SELECT if(b = 0, -1, a / b) FROM {t}",
        "SELECT id FROM {t} WHERE b + 1 > 1 AND a / b > 7",
        "SELECT id FROM {t} WHERE b = 0 OR a / b > 7",
        "SELECT id, sum(a) / sum(b) FROM {t} GROUP BY id HAVING min(b) > 0",
        "SELECT sum(a div b) FILTER (WHERE b > 0) FROM {t}",
    ],
)
def test_a_guard_keeps_the_error_away(spark, ratios, text):
    assert_same(spark, lambda: spark.sql(text, t=ratios()))


def test_a_repeated_part_is_computed_ahead_only_where_spark_does(spark, ratios):
    guarded = "b = 0 OR a / b > 99 OR a / b < 7"
    assert_same_error(spark, lambda: ratios().selectExpr(guarded))
    replayed = f"({guarded}) OR xpath_int('<a>' || id || '</a>', '/a') = 9"
    assert_same(spark, lambda: ratios().where(replayed), native=False)


def test_a_null_test_comes_before_the_test_that_reads_its_column(spark, table):
    def query():
        frame = table("a int, b int, c int", [(1, 0, None), (4, 2, 1)])
        return frame.where("a / b > c")

    assert_same(spark, query)


def test_an_error_behind_a_limit_never_surfaces(spark, ratios):
    assert_same(spark, lambda: ratios().where("a / b >= 0").limit(30), native=None)


def test_nor_does_one_in_sparks_rows_that_we_read_ahead(spark):
    def query():
        failing = spark.range(0, 100, 1, 1).where("rand(1) + 10 / (50 - id) > 0")
        return failing.where("id % 2 = 0").limit(5)

    frame = assert_same(spark, query, native=False)
    assert "FlashoverRowToColumnar" in [node.nodeName() for node in operators(frame)]


def test_but_it_does_when_its_turn_comes(spark):
    def query():
        return spark.range(0, 100, 1, 1).where("rand(1) + 10 / (50 - id) > 0").where("id % 2 = 0")

    assert assert_same_error(spark, query)[0] == "DIVIDE_BY_ZERO"


def test_a_join_spares_the_rows_that_it_drops(spark, ratios):
    def query():
        wanted = F.broadcast(spark.range(10))
        return ratios().selectExpr("id", "a / b AS ratio").join(wanted, "id")

    assert_same(spark, query)


def test_first_evaluates_one_row_of_a_group(spark, ratios):
    assert_same(spark, lambda: ratios().where("id < 99").selectExpr("first(a / b)"), native=False)


def test_without_whole_stage_code_every_column_is_computed(spark, ratios):
    text = "SELECT id, sum(a) / sum(b) FROM {t} GROUP BY id HAVING min(b) > 0"
    conf = {"spark.sql.codegen.wholeStage": False}
    assert_same_error(spark, lambda: spark.sql(text, t=ratios()), conf=conf)


def test_deferred_rows_keep_their_place(spark, table):
    """Compiled code leaves the case of a final sigma to Spark."""
    rows = [(n, "ΟΔΟΣ" if n % 10 == 0 else f"Road {n}") for n in range(300)]

    def query():
        lowered = table("id int, s string", rows).selectExpr("id", "lower(s) AS low")
        return lowered.where("length(low) + id % 20 > 4")

    assert total(assert_same(spark, query, ordered=True), "replayedRows") == 30


def test_a_segment_that_only_fails_to_compile_as_a_whole(spark, table):
    """The pattern is known only once its subquery has run, and it has a look-behind of no bound."""
    text = "SELECT s FROM {t} WHERE s RLIKE (SELECT max(p) FROM {t})"
    rows = [("ab", r"(?<=\Ga{1,3})\X"), ("b", "")]
    assert_same(spark, lambda: spark.sql(text, t=table("s string, p string", rows)), native=False)


def test_a_very_deep_expression_falls_back(spark, ratios):
    deep = "id" + " + b" * 360
    assert_same(spark, lambda: ratios().selectExpr(f"{deep} AS deep"), native=False)


@pytest.mark.smoke
def test_explain_says_why_rows_were_replayed(spark):
    def awkward(n):
        if n < 3:
            return n * 2**62 * 4 % 7
        total = 0
        for step in range(1_100_000 * (n == 3)):
            total ^= step * step % 11
        return total

    def query():
        numbers = spark.range(0, 20, 1, 1)
        return numbers.select(
            F.udf(awkward, "long")("id"), F.expr("lower(if(id = 9, 'ΟΔΟΣ ', 'A') || id)")
        )

    lines = explanation(assert_same(spark, query))
    line = awkward.__code__.co_firstlineno
    assert "4 of 20 rows were replayed" in lines
    assert re.search(rf"2 for an integer past 64 bits in \S*awkward, line {line + 2}", lines), lines
    assert re.search(r"1 for too many steps in \S*awkward", lines), lines
    assert "1 for a case that is not compiled in lower" in lines
