"""Built-ins that walk iterables.

Python calls iter() at once, and so raises TypeError there and not at the first item. That is why
the lazy ones are plain functions that return a generator."""

from collections.abc import Generator, Iterator
from typing import Any

from ..registry import ABSENT, UNFINISHED, defer, implements


@implements("enumerate")
def enumerate_(iterable: Any, start: Any = 0) -> Iterator[Any]:
    """Takes `(iterable, start=0)`."""
    first = first_count(start)
    return _counted(iter(iterable), first)


@implements("enumerate.start")
def first_count(start: Any = 0) -> int:
    if not isinstance(start, int):
        raise TypeError
    return start + 0  # which makes an int of a bool


def _counted(items: Any, count: int) -> Iterator[Any]:
    for item in items:
        yield count, item
        count += 1


@implements("zip")
def zip_(
    a: Any, b: Any = ABSENT, c: Any = ABSENT, d: Any = ABSENT, /, *, strict: Any = None
) -> Iterator[Any]:
    """Takes `(*iterables, strict=False)`, of one to four."""
    if b is ABSENT:
        return ((w,) for w in a)
    pairs = _pairs(a, b, strict)
    if c is ABSENT:
        return pairs
    triples = _pairs(pairs, c, strict)
    if d is ABSENT:
        return ((w, x, y) for (w, x), y in triples)
    return ((w, x, y, z) for ((w, x), y), z in _pairs(triples, d, strict))


def _pairs(left: Any, right: Any, strict: Any) -> Iterator[Any]:
    if strict:
        return _strictly_paired(iter(left), iter(right))
    return _paired(iter(left), iter(right))


def _paired(left: Any, right: Any) -> Generator[Any, None, Any]:
    for x in left:
        for y in right:
            yield x, y
            break
        else:
            return UNFINISHED
    return None


def _strictly_paired(left: Any, right: Any) -> Iterator[Any]:
    for x in left:
        for y in right:
            yield x, y
            break
        else:
            raise ValueError
    for _ in right:
        raise ValueError


@implements("map")
def map_(function: Any, a: Any, b: Any = ABSENT, c: Any = ABSENT, /) -> Iterator[Any]:
    """Takes `(function, *iterables)`, of one to three."""
    if b is ABSENT:
        return (function(x) for x in a)
    if c is ABSENT:
        return (function(x, y) for x, y in _paired(iter(a), iter(b)))
    return (function(x, y, z) for x, y, z in zip_(a, b, c))


@implements("filter")
def filter_(function: Any, iterable: Any, /) -> Iterator[Any]:
    """Takes `(function, iterable)`."""
    if function is None:
        return (item for item in iterable if item)
    return (item for item in iterable if function(item))


@implements("reversed")
def reversed_(sequence: Any, /) -> Iterator[Any]:
    """Takes `(sequence)`, of a list, tuple, range, str or bytes."""
    if sequence is None or isinstance(sequence, (int, float)):
        raise TypeError
    if isinstance(sequence, list):
        return _backwards(sequence, len(sequence))
    if not isinstance(sequence, (str, bytes, tuple, range)):
        defer()
    return iter(sequence[::-1])


def _backwards(items: list[Any], count: int) -> Iterator[Any]:
    while 0 < count <= len(items):  # the list may shrink meanwhile
        count -= 1
        yield items[count]


@implements("any")
def any_(iterable: Any, /) -> bool:
    """Takes `(iterable)`."""
    for item in iterable:  # noqa: SIM110
        if item:
            return True
    return False


@implements("all")
def all_(iterable: Any, /) -> bool:
    """Takes `(iterable)`."""
    for item in iterable:  # noqa: SIM110
        if not item:
            return False
    return True
