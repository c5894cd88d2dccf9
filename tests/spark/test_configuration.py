"""The settings that can change between queries, and what `explain` says."""

import pytest
from pyspark.sql import functions as F

from compare import operators, settings


@pytest.fixture(scope="module")
def words(table):
    return lambda: table("id int, word string", [(n, f"w{n % 9}") for n in range(100)])


def counted(words):
    return words().where("id % 2 = 0").groupBy("word").count()


def explain(frame):
    return frame.sparkSession._jvm.dev.flashover.Flashover.explain(frame._jdf)


def runs_on_flashover(spark, frame, conf):
    with settings(spark, conf):
        assert frame.collect()
    return any(node.nodeName().startswith("Flashover") for node in operators(frame))


@pytest.mark.parametrize(
    ("conf", "expected"),
    [
        ({}, True),
        ({"spark.flashover.enabled": "FALSE"}, False),
        ({"spark.flashover.explainOnly": True}, False),
        ({"spark.flashover.minInputBytes": "1m"}, False),
        ({"spark.flashover.minInputBytes": "100"}, True),
        ({"spark.flashover.requireNative": True}, True),
        ({"spark.rapids.sql.enabled": False}, False),
        ({"spark.rapids.SQL.Enabled": False}, False),
        ({"spark.rapids.sql.enabled": False, "spark.flashover.enabled": True}, True),
        ({"spark.rapids.sql.mode": "explainonly"}, False),
        ({"spark.rapids.sql.mode": "executeOnGPU", "spark.rapids.sql.explain": "NOT_ON_GPU"}, True),
    ],
    ids=str,
)
def test_whether_flashover_runs(spark, words, conf, expected):
    assert runs_on_flashover(spark, counted(words), conf) == expected


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("spark.flashover.enabled", "true or false"),
        ("spark.flashover.device", "auto, gpu or cpu"),
        ("spark.flashover.explain", "NONE, FALLBACK or ALL"),
        ("spark.flashover.minInputBytes", "a size, such as 0, 4096 or 32m"),
        ("spark.rapids.sql.mode", "executeOnGPU or explainOnly"),
    ],
)
def test_a_bad_value_is_named_and_can_be_mended(spark, words, key, expected):
    frame = counted(words)
    with settings(spark, {key: "-7x"}):
        with pytest.raises(Exception, match=f"{key} must be {expected}, but it is '-7x'"):
            frame.collect()
        spark.sql(f"RESET {key}").collect()
        assert counted(words).collect()


def test_a_setting_may_change_between_planning_and_running(spark, words):
    for planned, run in ((True, False), (False, True)):
        frame = counted(words)
        with settings(spark, {"spark.flashover.enabled": planned}):
            frame._jdf.queryExecution().executedPlan()
        assert runs_on_flashover(spark, frame, {"spark.flashover.enabled": run}) == run


def test_require_native_names_the_fallback(spark, words):
    with (
        settings(spark, {"spark.flashover.requireNative": True}),
        pytest.raises(Exception, match="Project: the function rand is not deterministic"),
    ):
        words().select(F.rand()).collect()


@pytest.mark.parametrize("adaptive", [True, False])
def test_explain_is_the_same_before_and_after_a_run(spark, words, adaptive):
    with settings(spark, {"spark.sql.adaptive.enabled": adaptive}):
        frame = counted(words).where("rand(1) < 0.9")
        before = explain(frame)
        frame.collect()
        after = explain(frame)
    assert [line.split()[:2] for line in before.splitlines()] == [
        ["Spark", "Filter:"],
        ["Flashover", "HashAggregate"],
        ["Flashover", "Exchange"],
        ["Flashover", "HashAggregate"],
        ["Flashover", "Project"],
        ["Flashover", "Filter"],
        ["Flashover", "Scan"],
    ]
    assert after == before


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        (lambda words: words.agg(F.count_min_sketch("id", 0.1, 0.9, 1)), "count_min_sketch"),
        (lambda words: words.select(F.udf(id, "long")("word")), "BatchEvalPython: id "),
        (lambda words: words.selectExpr("collate(word, 'UTF8_LCASE')"), "UTF8_LCASE"),
    ],
)
def test_explain_gives_the_reason(words, query, reason):
    lines = explain(query(words())).splitlines()
    assert any(line.startswith("Spark") and reason in line for line in lines), lines


def test_explain_says_why_nothing_runs(spark, words):
    for conf, reason in (
        ({"spark.flashover.minInputBytes": "32m"}, "under spark.flashover.minInputBytes"),
        ({"spark.flashover.enabled": False}, "spark.flashover.enabled is false"),
        ({"spark.flashover.explainOnly": True}, "Spark runs everything.\nFlashover  HashAggregate"),
    ):
        with settings(spark, conf):
            assert reason in explain(counted(words))


def test_show_gives_the_same_code_before_and_after_a_run(spark, words):
    frame = counted(words)
    show = spark._jvm.dev.flashover.Flashover.show
    before = show(frame._jdf)
    frame.collect()
    assert "fo_" in before
    assert show(frame._jdf) == before
