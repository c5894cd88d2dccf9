"""Runs the expressions in functions/*.sql on Flashover and on stock Spark.

A case is a heading, `-- name: TABLE [OPTION...]`, and then an expression on each line. The tables
are in functions/*.py. The options are:

    raises      some rows are errors in ANSI mode, so the case runs only with that off
    modes       ANSI mode changes the code, so the case runs with it on and off
    inexact     floats may differ in their last bits
    smoke       also runs on the emulated GPU in CI
    since=X     older releases of Spark fail on some rows
    zone=NAME   the session's time zone; may be repeated
"""

import random
from pathlib import Path

import pytest
from pyspark.sql.functions import expr, window

from compare import assert_same, assert_same_error, known, total
from flashover.testing import settings
from spark.functions import tables, texts

ANSI = "spark.sql.ansi.enabled"
TIME = "spark.sql.timeType.enabled"
POLICY = "spark.sql.legacy.timeParserPolicy"


def cases():
    for path in sorted(Path(__file__).with_name("functions").glob("*.sql")):
        for case in f"\n{path.read_text('utf-8')}".split("\n-- ")[1:]:
            heading, *expressions = case.strip().splitlines()
            name, words = heading.split(": ")
            source, *options = words.split()
            zones = [option[5:] for option in options if option.startswith("zone=")]
            marks = [pytest.mark.smoke] * ("smoke" in options)
            marks += [pytest.mark.since(word[6:]) for word in options if word.startswith("since=")]
            modes = [False] if "raises" in options else [True, False][: 1 + ("modes" in options)]
            for ansi, zone in ((ansi, zone) for ansi in modes for zone in zones or ["UTC"]):
                yield pytest.param(
                    getattr(texts, source, None) or getattr(tables, source),
                    expressions,
                    {ANSI: ansi, TIME: True, "spark.sql.session.timeZone": zone},
                    1e-14 if "inexact" in options else 0,
                    id=f"{path.stem}-{name}-{'ansi' if ansi else 'legacy'}-{zone}",
                    marks=marks,
                )


def check(spark, table, data, expressions, conf, tolerance):
    def source(rows):
        frame = table(f"id int, {data.schema}", [(n, *row) for n, row in enumerate(rows)])
        return frame.selectExpr("*", *known(data.derived, lambda some: frame.selectExpr(*some)))

    with settings(spark, conf):
        usual = source(data.usual)
        expressions = known(expressions, lambda some: usual.selectExpr(*some))

    def query(rows):
        frame = source(rows).selectExpr("id", *(f"{e} AS c{n}" for n, e in enumerate(expressions)))
        # Python's dates end at the year 9999.
        numbers = {"date": "unix_date({})", "timestamp": "unix_micros({})"}
        numbers["map<binary,decimal(20,2)>"] = "map_entries({})"  # PySpark 3 cannot hash its keys
        return frame.selectExpr(*(numbers.get(kind, "{}").format(c) for c, kind in frame.dtypes))

    if data.odd:
        assert_same(spark, lambda: query(data.odd), conf=conf, tolerance=tolerance, native=None)
    ours = assert_same(spark, lambda: query(data.usual), conf=conf, tolerance=tolerance)
    # Among thousands of random doubles, a few have two equally short and near spellings.
    assert total(ours, "replayedRows") <= len(data.usual) // 1000


@pytest.mark.parametrize(("source", "expressions", "conf", "tolerance"), list(cases()))
def test_case(spark, table, source, expressions, conf, tolerance):
    check(spark, table, source(random.Random(1), 150), expressions, conf, tolerance)


@pytest.mark.slow
@pytest.mark.parametrize(("source", "expressions", "conf", "tolerance"), list(cases()))
def test_case_on_many_rows(spark, table, source, expressions, conf, tolerance):
    check(spark, table, source(random.Random(2), 5000), expressions, conf, tolerance)


@pytest.mark.parametrize(
    "expression",
    [
        "least_int - 1",
        "least_long * 2",
        "abs(least_int)",
        "least_long div -1",
        "pmod(least_int, zero)",
        "1.5D / zero",
        "cast(least_long AS int)",
        "cast(least_int - 1D AS int)",
        "cast(least_long AS decimal(38,0)) * least_long * 2",
        "round(least_int, -1)",
        "cast(text AS int)",
        "cast(text AS date)",
        "to_date(text, 'd.M')",
        "make_date(2023, 2, zero + 29)",
        "split_part(text, '.', zero)",
        "regexp_replace(text, '3', '$1')",
        "str_to_map(concat(text, ',', text))",
        "conv(repeat('f', 17 + zero), 16, 10)",
        "to_binary(text)",
        "parse_url(concat(' ', text), 'HOST')",
        "to_number(text, '9.9')",
        "elt(zero, text)",
        "INTERVAL 1 DAY / zero",
        "assert_true(zero > 0)",
    ],
)
def test_errors_are_sparks(spark, table, expression):
    schema = "least_int int, least_long long, zero int, text string"
    rows = [(-(2**31), -(2**63), 0, "31.4")]
    assert_same_error(spark, lambda: table(schema, rows).selectExpr(expression), conf={ANSI: True})


def test_a_failed_cast_does_not_cost_an_earlier_column_its_text(spark, table):
    """The first column outgrows the room that is first set aside for it."""

    def query():
        frame = table("s string", [(f"row {n}",) for n in range(300)])
        return frame.selectExpr("repeat(s, 30)", "try_cast(s AS int)")

    assert_same(spark, query)


def test_what_spark_adds_around_tables_and_dataframes(spark, table):
    """CHAR and VARCHAR, dropna, time windows, and the text that show prints."""
    data = "s string, x double", [("é", 1.5), ("abc  ", float("nan")), (None, 7e3), ("", None)]
    frame = table(*data)
    spark.sql("CREATE TABLE padded (c char(4), v varchar(3)) USING parquet")
    frame.selectExpr("s", "s AS t").write.insertInto("padded")
    rows = assert_same(spark, "SELECT c, v FROM padded WHERE c <> ''").collect()
    assert sorted(rows) == [("abc ", "abc"), ("é   ", "é")]
    windows = window(expr("timestamp_seconds(x)"), "1 hour")
    assert_same(spark, lambda: table(*data).dropna(thresh=2).select("s", windows))
    with settings(spark, {"spark.flashover.enabled": False}):
        shown = table(*data)._jdf.showString(20, 20, False)
    assert table(*data)._jdf.showString(20, 20, False) == shown


def test_json_tuple(spark, table):
    data = texts.documents(random.Random(1), 20)
    rows = [*data.usual, *data.odd[:12]]
    fields = "json_tuple(s, 'a', 'é', 'none')"
    assert_same(spark, lambda: table(data.schema, rows).selectExpr("s", fields))


def test_text_that_only_the_legacy_parser_reads_can_be_an_error(spark, table):
    def query():
        return table("s string", [("2024-1-5",)]).selectExpr("to_date(s, 'yyyy-MM-dd')")

    assert_same_error(spark, query, conf={ANSI: False, POLICY: "EXCEPTION"})
    assert_same(spark, query, conf={ANSI: False, POLICY: "LEGACY"}, native=False)


@pytest.mark.parametrize(
    "expression",
    [
        "to_timestamp(s, 'yyyyMd')",
        "to_timestamp(s, 'yyyy-MM[dd]')",
        "date_format(s, 'G zzz')",
        "s RLIKE s",
        "trunc(s, 'day')",
    ],
)
def test_spark_runs_what_is_not_handled(spark, table, expression):
    def query():
        return table("s string", [("2024-1-5",)]).selectExpr(expression)

    assert_same(spark, query, conf={ANSI: False}, native=False)
