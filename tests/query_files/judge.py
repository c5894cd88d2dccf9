"""Runs one statement with and without Flashover, and says how the answers compare."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, field

from compare import error_condition, left_to_spark, operators
from flashover.testing import settings

SAME, LAST_BITS, UNSTABLE, DIFFERENT = "same", "last bits", "unstable", "DIFFERENT"
COMMAND, REJECTED = "command", "rejected"

QUERY = re.compile(r"(\s|/\*.*?\*/)*(\(|(select|with|from|values|table)\b)", re.I | re.S)
WRITES = re.compile(r"\binsert\s+(into|overwrite)\b", re.I)
FLOAT = re.compile(r"(-?\d+\.\d+(?:E-?\d+)?)")
KEEP_ORDER = {
    "Project",
    "Filter",
    "GlobalLimit",
    "LocalLimit",
    "Offset",
    "SubqueryAlias",
    "WithCTE",
}
OPTIMIZER = "org.apache.spark.sql.catalyst.optimizer"
EXCLUDED = "spark.sql.optimizer.excludedRules"

# None of these may change an answer that the query defines.
OTHER_SPLITS = [
    {},
    {"spark.sql.shuffle.partitions": 1, "spark.sql.leafNodeDefaultParallelism": 1},
    {"spark.sql.shuffle.partitions": 7, "spark.sql.adaptive.coalescePartitions.enabled": False},
    {"spark.sql.autoBroadcastJoinThreshold": -1, "spark.sql.leafNodeDefaultParallelism": 5},
]


@dataclass
class Answer:
    rows: list
    error: str = ""
    message: str = field(default="", compare=False)
    frame: object = field(default=None, compare=False)

    def shown(self, other):
        if self.error:
            return self.message[:600]
        own = [row for row in self.rows if row not in set(other.rows[:2000])] or self.rows
        return f"{len(self.rows)} rows, such as {own[:5]}"[:1000]


@dataclass
class Verdict:
    kind: str
    left: list | None = None  # to Spark; None unless Flashover did some of the work
    detail: str = ""


def judge(spark, statement):
    if not QUERY.match(statement) or WRITES.search(statement):
        with suppress(Exception):  # many are meant to fail
            spark.sql(statement)
        return Verdict(COMMAND)
    try:
        ordered = _is_ordered(spark.sql(statement)._jdf.queryExecution().analyzed())
    except Exception:
        spark.sql("SELECT 1")  # raises if it is the session that is broken
        return Verdict(REJECTED)

    # Without these rules, VALUES and constants reach the operators, on both sides.
    rules = ["ConvertToLocalRelation"]
    rules += [] if re.search(r"\bfrom\b", statement, re.I) else ["ConstantFolding"]
    excluded = [spark.conf.get(EXCLUDED, None), *(f"{OPTIMIZER}.{rule}" for rule in rules)]
    with settings(spark, {EXCLUDED: ",".join(filter(None, excluded))}):
        want = _answer(spark, statement, ordered, {"spark.flashover.enabled": False})
        got = _answer(spark, statement, ordered, {"spark.flashover.enabled": True})
        if want == got:
            kind = SAME
        elif _differ_in_last_bits(want, got):
            kind = LAST_BITS
        elif any(
            _answer(spark, statement, ordered, {"spark.flashover.enabled": False, **other}) != want
            for other in OTHER_SPLITS
        ):
            kind = UNSTABLE
        else:
            kind = DIFFERENT
    detail = "" if kind == SAME else f"Spark:     {want.shown(got)}\nFlashover: {got.shown(want)}"
    return Verdict(kind, _left(got.frame), detail)


def _answer(spark, statement, ordered, conf):
    """Rows are in Spark's own text, since Python has no value for some of them."""
    frame = None
    with settings(spark, conf):
        try:
            frame = spark.sql(statement)
            local = spark._jsparkSession.createDataFrame(
                frame._jdf.collectAsList(), frame._jdf.schema()
            )
            printer = spark._jvm.org.apache.spark.sql.execution.HiveResult
            text = printer.hiveResultString(local.queryExecution().sparkPlan())
            rows = text.mkString("\x1e").split("\x1e") if text.nonEmpty() else []
        except Exception as error:
            return Answer([], _condition(error), str(error), frame)
    return Answer(rows if ordered else sorted(rows), frame=frame)


def _condition(error):
    with suppress(Exception):
        return error_condition(error)
    return type(error).__name__


def _is_ordered(plan):
    while plan.nodeName() in KEEP_ORDER:
        plan = plan.children().last()
    return plan.nodeName() == "Sort" and getattr(plan, "global")()


def _differ_in_last_bits(want, got):
    """The order of a sum and transcendental functions may move those of a double."""
    if want.error or got.error or "double" not in got.frame.schema.simpleString():
        return False
    wanted, found = (FLOAT.split("\n".join(answer.rows)) for answer in (want, got))
    return wanted[::2] == found[::2] and all(
        a == b or (float(a) != float(b) and math.isclose(float(a), float(b), rel_tol=1e-13))
        for a, b in zip(wanted[1::2], found[1::2], strict=True)
    )


def _left(frame):
    with suppress(Exception):  # the query may have failed while it was planned
        if any(node.nodeName().startswith("Flashover") for node in operators(frame)):
            return sorted({re.sub(r"^\d+ ", "", name) for name in left_to_spark(frame)})
    return None
