"""flashover.configure and flashover.explain."""

from pyspark.sql import SparkSession

import flashover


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
