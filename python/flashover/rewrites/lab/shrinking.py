"""Makes a row smaller, for as long as it still shows a difference."""

import datetime as dt
import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from pyspark.sql import types as T

from flashover.rewrites.lab.bench import Row
from flashover.rewrites.lab.inputs import distinct
from flashover.rewrites.lab.values import numbers

_MOST_ROUNDS, _MOST_TRIED, _PLACES = 12, 600, 24

Found = TypeVar("Found")


def size(value: Any) -> float:
    """Zero is the simplest. Null comes next after it, since it says the least about a cause."""
    if value is None:
        return 0.5
    if isinstance(value, dict):
        return size(list(value.items()))
    if isinstance(value, list | tuple):
        return sum(1 + size(item) for item in value)
    if isinstance(value, str | bytes | bytearray):
        codes = map(ord, value) if isinstance(value, str) else value
        return sum(4 + (code != ord("a")) + (code > 126) for code in codes)
    if isinstance(value, int | float | Decimal):
        bits = math.log2(1 + abs(float(value))) if math.isfinite(value) else 70
        return bits + (value < 0) / 2 + (not isinstance(value, int)) * len(repr(value))
    return sum(letter != "0" for letter in str(value))


def smallest(
    schema: T.StructType,
    failing: Sequence[tuple[Row, Found]],
    failures_among: Callable[[list[Row]], Sequence[tuple[Row, Found]]],
) -> tuple[Row, Found]:
    best = min(failing, key=lambda pair: size(pair[0]))
    for _ in range(_MOST_ROUNDS):
        simpler = [row for row in _simpler(schema, best[0]) if size(row) < size(best[0])]
        tried = distinct(simpler)[:_MOST_TRIED]
        if not (failing := tried and failures_among(tried)):
            break
        best = min(failing, key=lambda pair: size(pair[0]))
    return best


def _simpler(kind: T.DataType, value: Any) -> Iterator[Any]:
    if value is None:
        return
    if isinstance(kind, T.StructType):
        for at, field in enumerate(kind):
            for item in _simpler(field.dataType, value[at]):
                yield (*value[:at], item, *value[at + 1 :])
    elif isinstance(kind, T.NumericType):
        yield from numbers(kind, (0, 1, -1, 2, abs(value), *(round(value, n) for n in range(4))))
        if math.isfinite(value):
            yield from numbers(kind, (int(value) * step // 64 for step in range(64)))
            yield from numbers(kind, (int(value) - step for step in range(-32, 33)))
    elif isinstance(kind, T.MapType):
        yield from map(dict, _shorter(list(value.items())))
    elif isinstance(kind, T.ArrayType):
        yield from _shorter(value)
        for at, item in enumerate(value[:_PLACES]):
            yield from (
                [*value[:at], one, *value[at + 1 :]] for one in _simpler(kind.elementType, item)
            )
    elif isinstance(value, str):
        yield from _shorter(value)
        yield from (value.replace(letter, "a") for letter in sorted(set(value)))
    elif isinstance(value, bytes | bytearray):
        yield from _shorter(value)
    elif isinstance(value, dt.datetime):
        names = ("microsecond", "second", "minute", "hour")
        yield from (value.replace(**dict.fromkeys(names[:n], 0)) for n in range(1, 5))  # type: ignore[arg-type]


def _shorter(whole: Any) -> Iterator[Any]:
    cuts = sorted({len(whole) * at // _PLACES for at in range(_PLACES + 1)})
    for at, start in enumerate(cuts):
        for end in cuts[at + 1 :]:
            yield whole[:start] + whole[end:]
