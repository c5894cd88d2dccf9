"""For your own tests: fails when an edit makes a query fall back to Spark. It needs no GPU."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from flashover.session import explanation, require_dataframe

__all__ = ["assert_native", "assert_same_rows", "settings"]

_REPLAYS = re.compile(r"(\d+) of (\d+) rows were replayed")


def assert_native(
    df: DataFrame,
    *,
    allow: Iterable[str] = (),
    max_replayed: float = 0.5,
    ordered: bool = False,
    tolerance: float = 1e-12,
) -> None:
    """Runs `df` twice: Flashover must do all of its work, and give stock Spark's rows.

    allow: names of operators and UDFs that may stay on Spark.
    max_replayed: the share of an operator's rows that it may hand back to Spark or Python.
    ordered, tolerance: as for `assert_same_rows`.
    """
    __tracebackhide__ = True
    require_dataframe(df)
    strict = {
        "spark.flashover.enabled": True,
        "spark.flashover.explainOnly": False,
        "spark.flashover.minInputBytes": 0,
        "spark.flashover.requireNative": True,
        "spark.flashover.allowFallback": allow if isinstance(allow, str) else ",".join(allow),
    }
    with settings(df.sparkSession, strict):
        ours = df.select("*")  # a DataFrame keeps the plan that it first ran with
        try:
            lines = explanation(ours)
            if lines.startswith("Spark runs everything"):
                raise AssertionError(lines)
            got = ours.collect()
        except Exception as refusal:  # its class depends on PySpark's version
            if "requireNative is set" not in str(refusal):
                raise
            raise AssertionError(str(refusal)) from None
        lines = explanation(ours)
    if any(int(some) > max_replayed * int(rows) for some, rows in _REPLAYS.findall(lines)):
        raise AssertionError(f"more than {max_replayed:.1%} of the rows were replayed:\n{lines}")
    with settings(df.sparkSession, {"spark.flashover.enabled": False}):
        want = df.select("*").collect()
    assert_same_rows(want, got, ordered=ordered, tolerance=tolerance)


def assert_same_rows(
    want: Sequence[Any], got: Sequence[Any], *, ordered: bool = False, tolerance: float = 0.0
) -> None:
    """Compares values and their types. `tolerance` is relative, for floats; 0 means equal bits."""
    __tracebackhide__ = True
    if len(got) != len(want):
        raise AssertionError(f"want {len(want)} rows, got {len(got)}")
    if not ordered:
        want, got = sorted(want, key=repr), sorted(got, key=repr)
    for wanted, row in zip(want, got, strict=True):
        if not _same(wanted, row, tolerance):
            raise AssertionError(f"want {wanted!r}, got {row!r}")


@contextmanager
def settings(spark: SparkSession, conf: Mapping[str, Any]) -> Iterator[None]:
    """Changes the session's settings for the length of a `with`."""
    before = {key: spark.conf.get(key, None) for key in conf}
    try:
        for key, value in conf.items():
            spark.conf.set(key, value)
        yield
    finally:
        for key, old in before.items():
            spark.conf.unset(key) if old is None else spark.conf.set(key, old)


def _same(a: Any, b: Any, tolerance: float) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return repr(a) == repr(b) or (tolerance > 0 and math.isclose(a, b, rel_tol=tolerance))
    if isinstance(a, dict) and isinstance(b, dict):
        return _same(sorted(a.items(), key=repr), sorted(b.items(), key=repr), tolerance)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(_same(x, y, tolerance) for x, y in zip(a, b, strict=True))
    return repr(a) == repr(b)
