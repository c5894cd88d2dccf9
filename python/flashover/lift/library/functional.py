"""functools, operator and itertools."""

from collections.abc import Iterator
from typing import Any

from ..registry import ABSENT, defer, implements


@implements("functools.reduce")
def reduce(function: Any, iterable: Any, initial: Any = ABSENT, /) -> Any:
    """Takes `(function, iterable, initial=...)`."""
    started = initial is not ABSENT
    if initial is not ABSENT:
        total = initial
    for item in iterable:
        total = function(total, item) if started else item
        started = True
    if not started:
        raise TypeError
    return total


@implements("operator.itemgetter")
def itemgetter(a: Any, b: Any = ABSENT, c: Any = ABSENT, /) -> Any:
    """Takes `(*keys)`, of one to three."""
    if b is ABSENT:
        return lambda value, /: value[a]
    if c is ABSENT:
        return lambda value, /: (value[a], value[b])
    return lambda value, /: (value[a], value[b], value[c])


@implements("itertools.chain")
def chain(*iterables: Any) -> Iterator[Any]:
    """Takes `(*iterables)`."""
    return chain_from_iterable(iterables)


@implements("itertools.chain.from_iterable")
def chain_from_iterable(iterables: Any, /) -> Iterator[Any]:
    """Takes `(iterables)`."""
    return (item for iterable in iterables for item in iterable)


@implements("itertools.count")
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    """Takes `(start=0, step=1)`."""
    if type(start) is bool or not isinstance(start, (int, float)):
        defer()
    if not isinstance(step, (int, float)):
        defer()
    return _count(start, step)


def _count(number: Any, step: Any) -> Iterator[Any]:
    while True:
        yield number
        number += step


@implements("itertools.repeat")
def repeat(object: Any, times: Any = ABSENT) -> Iterator[Any]:
    """Takes `(object, times=...)`."""
    return (object for _ in (_count(0, 0) if times is ABSENT else range(times)))


@implements("itertools.cycle")
def cycle(iterable: Any, /) -> Iterator[Any]:
    """Takes `(iterable)`."""
    return _cycle(iter(iterable))


def _cycle(items: Any) -> Iterator[Any]:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


@implements("itertools.islice")
def islice(iterable: Any, first: Any, stop: Any = ABSENT, step: Any = None, /) -> Iterator[Any]:
    """Takes `(iterable, [start,] stop, step=1)`."""
    start, end = (None, first) if stop is ABSENT else (first, stop)
    for bound in (start, end, step):
        if bound is not None and not isinstance(bound, int):
            defer()
    if (start or 0) < 0 or (end or 0) < 0 or (step or 0) < 0 or step == 0:
        raise ValueError
    return _slice(iter(iterable), start or 0, end, step or 1)


def _slice(items: Any, wanted: int, stop: Any, step: int) -> Iterator[Any]:
    """Draws exactly as many items as Python does."""
    limit = -1 if stop is None else max(wanted, stop)
    if limit == 0:
        return
    for position, item in enumerate(items):
        if position == wanted:
            yield item
            wanted += step
        if position + 1 == limit:
            return


@implements("itertools.accumulate")
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    """Takes `(iterable, func=None, initial=None)`."""
    return _accumulate(iter(iterable), func, initial)


def _accumulate(items: Any, function: Any, initial: Any) -> Iterator[Any]:
    started = initial is not None
    if initial is not None:
        total = initial
        yield total
    for item in items:
        if started:
            total = total + item if function is None else function(total, item)
        else:
            total, started = item, True
        yield total


@implements("itertools.takewhile")
def takewhile(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    """Takes `(predicate, iterable)`."""
    return _takewhile(predicate, iter(iterable))


def _takewhile(predicate: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not predicate(item):
            return
        yield item


@implements("itertools.dropwhile")
def dropwhile(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    """Takes `(predicate, iterable)`."""
    dropping = True
    return (item for item in iterable if not (dropping := dropping and bool(predicate(item))))


@implements("itertools.filterfalse")
def filterfalse(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    """Takes `(predicate, iterable)`."""
    return (item for item in iterable if not (item if predicate is None else predicate(item)))


@implements("itertools.starmap")
def starmap(function: Any, iterable: Any, /) -> Iterator[Any]:
    """Takes `(function, iterable)`."""
    return (function(*arguments) for arguments in iterable)


@implements("itertools.compress")
def compress(data: Any, selectors: Any) -> Iterator[Any]:
    """Takes `(data, selectors)`."""
    return (item for item, selected in zip(data, selectors) if selected)  # noqa: B905


@implements("itertools.pairwise")
def pairwise(iterable: Any, /) -> Iterator[Any]:
    """Takes `(iterable)`."""
    return _pairwise(iter(iterable))


def _pairwise(items: Any) -> Iterator[Any]:
    previous: Any
    started = False
    for item in items:
        if started:
            yield previous, item  # noqa: F821
        previous, started = item, True


@implements("itertools.zip_longest")
def zip_longest(a: Any, b: Any, /, *, fillvalue: Any = None) -> Iterator[Any]:
    """Takes `(a, b, fillvalue=None)`."""
    return _zip_longest(iter(a), iter(b), fillvalue)


def _zip_longest(left: Any, right: Any, fill: Any) -> Iterator[Any]:
    for x in left:
        yield x, next(right, fill)
    for y in right:
        yield fill, y
