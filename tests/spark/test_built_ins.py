"""Counts the built-in functions that compile, by the examples in Spark's own documentation.

A name counts if Flashover alone answers one of its examples, and as Spark does. The optimizer is
kept from folding them, and one that is a constant even so, such as current_date, does not count.
src/front/sql/names.txt lists the names, for docs/functions.md and `flashover qualify`.
"""

import re
from pathlib import Path

import pytest

from compare import left_to_spark, total
from flashover.testing import assert_same_rows, settings

LISTED = Path(__file__).resolve().parents[2] / "src/front/sql/names.txt"
FOLDING = [
    "ConstantFolding",
    "ConvertToLocalRelation",
    "NullPropagation",
    "OptimizeIn",
    "SimplifyBinaryComparison",
    "SimplifyConditionals",
    "BooleanSimplification",
]
SETTINGS = {
    "spark.sql.optimizer.excludedRules": ",".join(
        f"org.apache.spark.sql.catalyst.optimizer.{rule}" for rule in FOLDING
    ),
    "spark.sql.timeType.enabled": True,
    "spark.sql.adaptive.enabled": False,
}
AT_ONCE = 16


def examples(spark):
    """Each function's name, and what follows SELECT in each of its examples that use it."""
    registry = spark._jvm.org.apache.spark.sql.catalyst.analysis.FunctionRegistry.expressions()
    for (name,) in spark.sql("SHOW SYSTEM FUNCTIONS").collect():
        if not registry.contains(name):
            continue  # the parser's own, such as != and ||
        text = registry.apply(name)._1().getExtended()
        used = re.escape(name) if not name[0].isalpha() else rf"\b{name}\b"
        found = re.findall(r"> SELECT (.*?);\n", text, re.DOTALL)
        yield name, [example for example in found if re.search(used, example, re.IGNORECASE)]


def is_whole_query(example):
    return re.search(
        r"\bFROM\s+(VALUES|\(|\w+\()|\b(\w*explode|inline|stack|json_tuple)", example, re.I
    )


def query_of(batch):
    return f"SELECT {', '.join(batch)}" + ("" if is_whole_query(batch[0]) else " FROM range(1)")


def is_planned_natively(spark, example):
    try:
        with settings(spark, {"spark.flashover.requireNative": True}):
            execution = spark.sql(query_of([example]))._jdf.queryExecution()
            execution.executedPlan()
    except Exception:  # it falls back, or needs a setting or a package
        return False
    if is_whole_query(example):
        return True
    value = execution.optimizedPlan().expressions().head().child()
    return value.getClass().getSimpleName() != "Literal"


def answered_natively(spark, batch):
    """Those of the examples for which no row is left to Spark."""
    try:
        with settings(spark, {"spark.flashover.enabled": False}):
            want = spark.sql(query_of(batch)).collect()
    except Exception:  # an example of an error
        want = None
    if want is not None:
        ours = spark.sql(query_of(batch))
        assert_same_rows(want, ours.collect(), tolerance=1e-14)
        if not left_to_spark(ours) and not total(ours, "replayedRows"):
            return batch
    if len(batch) == 1:
        return []
    middle = len(batch) // 2
    return answered_natively(spark, batch[:middle]) + answered_natively(spark, batch[middle:])


@pytest.mark.slow
def test_at_least_250_built_ins_compile(spark, monkeypatch):
    monkeypatch.setenv("PYSPARK_YM_INTERVAL_LEGACY", "1")  # or Python cannot collect one
    compiled = set()
    with settings(spark, SETTINGS):
        untried = dict(examples(spark))
        existing = set(untried)
        while untried:
            trials = {}
            for name, left in untried.items():
                while left and name not in trials:
                    if is_planned_natively(spark, example := left.pop(0)):
                        trials[name] = example
            plain = [example for example in trials.values() if not is_whole_query(example)]
            batches = [plain[at : at + AT_ONCE] for at in range(0, len(plain), AT_ONCE)]
            batches += [[example] for example in trials.values() if is_whole_query(example)]
            answered = {example for batch in batches for example in answered_natively(spark, batch)}
            compiled |= {name for name, example in trials.items() if example in answered}
            untried = {name: untried[name] for name in trials if name not in compiled}

    print("These compile:", *sorted(compiled))
    listed = set(LISTED.read_text().split()) & existing
    assert listed - compiled == set()
    assert len(listed) >= 250
