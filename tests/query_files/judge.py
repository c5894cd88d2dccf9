"""Runs one statement with and without Flashover, and says how the answers compare.

It works on the JVM's own objects, with as few calls as it can, since those take most of the time.
"""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from files import is_query
from py4j import java_gateway, protocol
from py4j.protocol import Py4JJavaError

from compare import error_condition
from flashover.testing import settings

SAME, LAST_BITS, UNSTABLE, DIFFERENT = "same", "last bits", "unstable", "DIFFERENT"
COMMAND, REJECTED = "command", "rejected"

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
EXCLUDED = "spark.sql.optimizer.excludedRules"
# Without these rules, VALUES and constants reach the operators.
TO_LOCAL = "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation"
FOLDING = "org.apache.spark.sql.catalyst.optimizer.ConstantFolding"

# None of these may change an answer that the query defines.
OTHER_SPLITS = [
    {},
    {"spark.sql.shuffle.partitions": 1, "spark.sql.leafNodeDefaultParallelism": 1},
    {"spark.sql.shuffle.partitions": 7, "spark.sql.adaptive.coalescePartitions.enabled": False},
    {"spark.sql.autoBroadcastJoinThreshold": -1, "spark.sql.leafNodeDefaultParallelism": 5},
]


@dataclass
class Verdict:
    kind: str
    left: list | None = None  # to Spark; None unless Flashover did some of the work
    detail: str = ""


class Answer:
    """The rows of a query, or its error. Raises if the analyzer rejects it."""

    def __init__(self, judge, statement):
        self.judge, self.frame = judge, judge.session.sql(statement)
        self.list, self.error, self.message = None, None, ""
        try:
            self.list = self.frame.collectAsList()
        except Py4JJavaError as error:
            self.message = str(error)
            self.error = error.java_exception.getClass().getName()
            with suppress(RuntimeError):
                self.error = error_condition(RuntimeError(self.message))

    @cached_property
    def rows(self):
        """In Spark's own text, and sorted unless the query orders them."""
        local = self.judge.session.createDataFrame(self.list, self.frame.schema())
        text = self.judge.printer.hiveResultString(local.queryExecution().sparkPlan())
        rows = text.mkString("\x1e").split("\x1e") if text.nonEmpty() else []
        plan = self.frame.queryExecution().analyzed()
        while (name := plan.nodeName()) in KEEP_ORDER:
            plan = plan.children().last()
        return rows if name == "Sort" and getattr(plan, "global")() else sorted(rows)

    def equals(self, other):
        if self.error or other.error:
            return self.error == other.error
        # Java's equality misses the sign of a zero, and its text the difference of null and 'null'.
        alike = self.list.equals(other.list) and self.list.toString() == other.list.toString()
        return alike or self.rows == other.rows

    def is_close(self, other):
        """The order of a sum and transcendental functions may move the last bits of a double."""
        if self.error or other.error or "double" not in self.frame.schema().catalogString():
            return False
        own, others = (FLOAT.split("\n".join(answer.rows)) for answer in (self, other))
        return own[::2] == others[::2] and all(
            a == b or (float(a) != float(b) and math.isclose(float(a), float(b), rel_tol=1e-13))
            for a, b in zip(own[1::2], others[1::2], strict=True)
        )

    def shown(self, other):
        if self.error:
            return self.message.partition("\n")[2][:600]
        shared = set() if other.error else set(other.rows)
        own = [row for row in self.rows if row not in shared] or self.rows
        return f"{len(self.rows)} rows, such as {own[:5]}"[:1000]


class Judge:
    """For the statements of one session."""

    def __init__(self, spark):
        # PySpark would turn some of the JVM's errors into its own, and that takes many calls.
        java_gateway.get_return_value = protocol.get_return_value
        self.spark, self.session = spark, spark._jsparkSession
        self.conf = self.session.conf()
        self.printer = spark._jvm.org.apache.spark.sql.execution.HiveResult
        self.explain = spark._jvm.dev.flashover.Flashover.explain
        self.excluded = None

    def verdict(self, statement):
        if not is_query(statement):
            self.exclude(TO_LOCAL)
            self.excluded = None  # it may be a SET
            self.conf.set("spark.flashover.enabled", "false")
            with suppress(Py4JJavaError):  # many are meant to fail
                self.session.sql(statement)
            return Verdict(COMMAND)

        self.exclude(TO_LOCAL, *([] if re.search(r"\bfrom\b", statement, re.I) else [FOLDING]))
        self.conf.set("spark.flashover.enabled", "false")
        try:
            want = Answer(self, statement)
        except Py4JJavaError:
            return Verdict(REJECTED)
        if "Task not serializable" in want.message:  # Spark needs its folding for a variable
            self.exclude(TO_LOCAL)
            want = Answer(self, statement)
        self.conf.set("spark.flashover.enabled", "true")
        got = Answer(self, statement)
        left = self.left_to_spark(got.frame)
        if got.equals(want):
            return Verdict(SAME, left)
        detail = f"Spark:     {want.shown(got)}\nFlashover: {got.shown(want)}"
        if got.is_close(want):
            return Verdict(LAST_BITS, left, detail)
        return Verdict(DIFFERENT if self.is_stable(statement, want) else UNSTABLE, left, detail)

    def exclude(self, *rules):
        """Keeps those that the file itself excludes."""
        if rules != self.excluded:
            theirs = set(self.conf.get(EXCLUDED, "").split(",")) - {"", FOLDING}
            self.conf.set(EXCLUDED, ",".join(theirs.union(rules)))
            self.excluded = rules

    def is_stable(self, statement, want):
        for split in OTHER_SPLITS:
            with settings(self.spark, {"spark.flashover.enabled": False, **split}):
                if not Answer(self, statement).equals(want):
                    return False
        return True

    def left_to_spark(self, frame):
        try:
            lines = self.explain(frame)
        except Py4JJavaError:  # the query failed while it was planned
            return None
        if not re.search(r"^Flashover  ", lines, re.M):
            return None
        left = re.findall(r"^Spark {3,}(\w+)", lines, re.M)
        left += [f"{name}()" for name in re.findall(r"Spark answers (\S+) \(", lines)]
        replays = re.findall(r"(\d+) of (\d+) rows were replayed", lines)
        left += ["most rows" for some, rows in replays if 2 * int(some) > int(rows)]
        return sorted(set(left))
