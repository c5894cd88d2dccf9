"""flashover.configure and flashover.explain, and mistakes in calling the package."""

import pytest
from pyspark.sql import SparkSession

import flashover
from flashover import ml
from flashover.testing import assert_native


def test_configure_keeps_the_builders_lists_and_can_be_repeated(spark):
    builder = SparkSession.builder.config(map={"spark.plugins": "a.P", "spark.jars": "a.jar"})
    assert flashover.configure(flashover.configure(builder)) is builder
    assert builder._options["spark.plugins"] == "a.P,dev.flashover.SQLPlugin"
    assert builder._options["spark.jars"] == f"a.jar,{flashover.jar_path()}"


def test_explain_prints_places_or_code(table, capsys):
    frame = table("n long", [(1,), (2,)]).filter("n < 2")
    flashover.explain(frame)
    places = capsys.readouterr().out
    flashover.explain(frame, code=True)
    assert "Filter" in places
    assert "FO_KERNEL" not in places
    assert "FO_KERNEL" in capsys.readouterr().out
    assert [row.n for row in frame.collect()] == [1]


def test_one_allowed_name_needs_no_list(table):
    assert_native(
        table("s string", [("<a>1</a>",)]).selectExpr("xpath_int(s, 'a')"), allow="xpath_int"
    )


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda df: flashover.configure(df.sparkSession), "takes a builder"),
        (lambda df: flashover.explain("SELECT 1"), "must be a Spark DataFrame"),
        (lambda df: assert_native([]), "must be a Spark DataFrame"),
        (lambda df: list(ml.batches([])), "must be a Spark DataFrame"),
        (lambda df: next(ml.batches(df))[1], "no column 1"),
        (lambda df: ml.to_xgboost(df, [df.n]), "must be columns' names"),
        (lambda df: ml.to_xgboost(df, "n", device="gpu"), 'must be "cpu" or "cuda"'),
    ],
)
def test_a_mistaken_call_says_what_it_takes(table, mistake, message):
    with pytest.raises((TypeError, ValueError, IndexError), match=message):
        mistake(table("n long", [(1,)]))
