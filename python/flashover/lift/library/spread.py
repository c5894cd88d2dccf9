"""Calls such as `zip(*rows)`, whose only argument is starred and may be of any length."""

import datetime
import itertools
from collections.abc import Iterator
from typing import Any

from ..registry import defer, implements


@implements("zip*")
def transposed(iterables: Any) -> Iterator[Any]:
    """Takes `(*sequences)`."""
    rows = list(iterables)
    for row in rows:
        if not isinstance(row, (tuple, list, str)):
            defer()
    return _columns(rows)


def _columns(rows: list[Any]) -> Iterator[Any]:
    position = 0
    while rows:
        column = [row[position] for row in rows if position < len(row)]
        if len(column) < len(rows):
            return
        yield tuple(column)
        position += 1


@implements("itertools.chain*")
def chained(iterables: Any) -> Iterator[Any]:
    return itertools.chain.from_iterable(list(iterables))


@implements("min*")
def least(values: Any) -> Any:
    return min(_two_or_more(values))


@implements("max*")
def greatest(values: Any) -> Any:
    return max(_two_or_more(values))


def _two_or_more(values: Any) -> list[Any]:
    items = list(values)
    if len(items) < 2:
        defer()
    return items


@implements("datetime.date*")
def date_from_parts(values: Any) -> Any:
    parts = list(values)
    if len(parts) != 3:
        raise TypeError
    return datetime.date(parts[0], parts[1], parts[2])


@implements("datetime.datetime*")
def datetime_from_parts(values: Any) -> Any:
    parts = list(values)
    if not 3 <= len(parts) <= 7:
        defer()
    year, month, day, hour, minute, second, microsecond = [*parts, 0, 0, 0, 0][:7]
    return datetime.datetime(year, month, day, hour, minute, second, microsecond)
