"""Draws a round of queries from a seed, compares each with stock Spark, and shrinks a failure."""

import math
import re
from typing import NamedTuple

from compare import error_condition, left_to_spark
from flashover.testing import settings
from spark.random_queries.expressions import Expressions
from spark.random_queries.plans import Plans, Relation

# Few, since a row that one of them defers tests none of them.
EXPRESSIONS_IN_A_QUERY = 6
MOST_SHRINKING_RUNS = 25


class Projection(NamedTuple):
    expressions: list
    ordered = True
    errors_may_differ = False

    @property
    def sql(self):
        columns = ", ".join(f"{e.sql} AS c{n}" for n, e in enumerate(self.expressions))
        return f"SELECT {columns}, id FROM t1"

    @property
    def inexact(self):
        return {n for n, expression in enumerate(self.expressions) if expression.inexact}

    def smaller(self):
        first, *others = self.expressions
        return (Projection([e]) for e in (self.expressions if others else first.parts))


class Plan(NamedTuple):
    relation: Relation
    order: str
    inexact = frozenset()
    errors_may_differ = True  # since another row may be the first to fail

    @property
    def ordered(self):
        return bool(self.order)

    @property
    def sql(self):
        return f"SELECT * FROM ({self.relation.sql})" + (
            self.order and f" ORDER BY {self.order}, id"
        )

    def smaller(self):
        yield from [self._replace(order="")] * self.ordered
        yield from (self._replace(relation=other) for other in self.relation.smaller())


def draw_settings(rng, ansi):
    return {
        "spark.sql.ansi.enabled": ansi,
        "spark.sql.datetime.java8API.enabled": True,
        "spark.sql.adaptive.enabled": rng.random() < 0.7,
        "spark.sql.session.timeZone": rng.choice(["UTC", "America/Chicago", "Asia/Kolkata"]),
        "spark.sql.mapKeyDedupPolicy": rng.choice(["EXCEPTION", "LAST_WIN"]),
    }


def draw_queries(spark, rng, functions):
    expressions = Expressions(spark, rng, functions)
    with settings(spark, {"spark.flashover.enabled": False}):
        queries = [Projection(expressions.grow(EXPRESSIONS_IN_A_QUERY)) for _ in range(4)]
    queries += [Projection([expression]) for expression in expressions.raising[:1]]
    plans = Plans(rng, expressions)
    return queries + [Plan(plans.relation(n), rng.choice(["", plans.order()])) for n in (2, 3)]


def _printed(spark, rows, schema):
    """As Spark prints them, which it can for values that Python has no form for."""
    with settings(spark, {"spark.flashover.enabled": False, "spark.sql.binaryOutputStyle": "HEX"}):
        plan = spark._jsparkSession.createDataFrame(rows, schema).queryExecution().executedPlan()
        printer = spark._jvm.org.apache.spark.sql.execution.HiveResult
        return printer.hiveResultString(plan).mkString("\x1e").split("\x1e")


def _outcome(spark, query, enabled):
    """The rows, or else the error's condition."""
    with settings(spark, {"spark.flashover.enabled": enabled}):
        frame = spark.sql(query.sql)
        try:
            collected = frame._jdf.collectAsList()
        except Exception as error:
            return _cause(error)
        if enabled:
            print(f"left to Spark: {', '.join(left_to_spark(frame)) or 'nothing'}")
    rows = _printed(spark, collected, frame._jdf.schema())
    return rows if query.ordered else sorted(rows)


def _cause(error):
    try:
        return error_condition(error)
    except Exception:
        return type(error).__name__


def _is_close(a, b):
    numbers = all(re.fullmatch(r"[-0-9.E]+", cell) for cell in (a, b))
    return numbers and math.isclose(float(a), float(b), rel_tol=1e-13)


def difference(spark, query):
    """How Flashover's answer differs from Spark's, or None."""
    want, got = (_outcome(spark, query, enabled) for enabled in (False, True))
    if isinstance(want, str) or isinstance(got, str):
        both_fail = isinstance(want, str) and isinstance(got, str)
        if want in (got, "INTERNAL_ERROR") or (both_fail and query.errors_may_differ):
            return None
        return f"want {want!s:.300}, got {got!s:.300}"
    if len(want) != len(got):
        return f"want {len(want)} rows, got {len(got)}"
    for wanted, row in zip(want, got, strict=True):
        for n, (a, b) in enumerate(zip(wanted.split("\t"), row.split("\t"), strict=False)):
            if a != b and not (n in query.inexact and _is_close(a, b)):
                return f"in column {n}, want {a!r}, got {b!r}\nwant {wanted!r}\ngot  {row!r}"
    return None


def shrink(spark, query, fault):
    """The smallest query that still differs, within a few runs, and how it does."""
    runs = iter(range(MOST_SHRINKING_RUNS))
    while True:
        tries = ((q, difference(spark, q)) for q, _ in zip(query.smaller(), runs, strict=False))
        found = next(((q, how) for q, how in tries if how), None)
        if not found:
            return query, fault
        query, fault = found
