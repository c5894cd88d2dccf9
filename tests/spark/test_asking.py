"""Spark answers the functions that do not compile, inside operators that stay ours."""

import pytest
from pyspark.sql import functions as F

from compare import assert_same, assert_same_error, operators, settings, total
from flashover.session import explanation
from flashover.testing import assert_native

NUMBER = "xpath_int(xml, '/a')"


@pytest.fixture(scope="module")
def documents(table):
    """The XML of id 50 is malformed, and only there is `n` null."""
    rows = [(n, None if n == 50 else n % 5, f"<a>{n % 7}</a>"[n == 50 :]) for n in range(200)]
    return lambda: table("id int, n int, xml string", rows)


def assert_asked(spark, query, **options):
    frame = assert_same(spark, query, native=None, **options)
    assert not [line for line in explanation(frame).splitlines() if line.startswith("Spark")]
    assert "FlashoverRowToColumnar" not in [node.nodeName() for node in operators(frame)]
    return frame


@pytest.mark.smoke
def test_only_rows_that_are_left_are_asked(spark, documents):
    def query():
        kept = documents().where(f"id >= 100 AND {NUMBER} > 3")
        return kept.selectExpr("id * 2", f"{NUMBER} + id", "upper(xpath_string(xml, '/a'))")

    frame = assert_asked(spark, query, ordered=True)
    assert total(frame, "replayedRows") == 100 + len(frame.collect())
    assert "Spark answers xpath_int (" in explanation(frame)


def test_keys_and_arguments(spark, documents):
    def query():
        sound = documents().where("id <> 50").repartition(2, F.expr(NUMBER))
        totals = sound.groupBy(F.expr(f"{NUMBER} % 3 AS k")).agg(F.expr(f"sum({NUMBER})"))
        return totals.sortWithinPartitions(F.expr("to_xml(struct(k))"))

    assert_asked(spark, query)


def test_types_that_only_spark_has_stay_inside_its_part(spark, documents):
    columns = [
        "variant_get(parse_json(string(id)), '$', 'int') + n",
        "collate(xml, 'UNICODE') > 'a'",
    ]
    assert_asked(spark, lambda: documents().selectExpr(*columns))


def test_an_error_that_spark_would_not_meet_does_not_surface(spark, documents):
    columns = [
        "n + xpath_long(xml, '/a')",
        f"CASE WHEN id <> 50 THEN {NUMBER} END",
        "coalesce(nullif(id, 1), xpath_short(xml, '/a'))",
        "id = 50 OR xpath_double(xml, '/a') > 2",
    ]
    assert_asked(spark, lambda: documents().selectExpr(*columns))
    assert_asked(spark, lambda: documents().where(f"{NUMBER} < 9").limit(50).groupBy().count())


def test_the_first_error_of_a_row_is_raised(spark, documents):
    columns = ["1 / (id - 50)", NUMBER]
    conditions = [
        assert_same_error(spark, lambda order=order: documents().selectExpr(*order))[0]
        for order in (columns, columns[::-1])
    ]
    assert conditions[0] == "DIVIDE_BY_ZERO" != conditions[1]


def test_a_function_is_a_fallback_by_name(spark, documents):
    frame = documents().where("id <> 50").groupBy(F.expr(NUMBER)).count()
    with pytest.raises(AssertionError, match=r"Spark answers xpath_int \("):
        assert_native(frame)
    assert_native(frame, allow=["xpath_int"])


def test_answers_come_in_many_pieces(spark):
    def query():
        return spark.range(0, 40_000, 1, 1).selectExpr("sum(hash(id, to_csv(struct(id % 9))))")

    assert total(assert_asked(spark, query), "replayedRows") == 40_000


def test_a_udf_that_does_not_compile_leaves_the_others_ours(spark, documents):
    def geocode(n):
        return len(open(__file__).name) * 0 + n

    def double(n):
        return n * 2

    def query():
        return documents().select(F.udf(double, "int")("id"), F.udf(geocode, "int")("id"))

    with settings(spark, {"spark.flashover.allowFallback": "geocode"}):
        frame = assert_same(
            spark, query, native=False, conf={"spark.flashover.requireNative": True}
        )
    assert {"FlashoverEvalPython", "BatchEvalPython"} <= {n.nodeName() for n in operators(frame)}
