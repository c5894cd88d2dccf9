"""min, max and sorting, where a key or a default is given or the items come one at a time."""

import operator
from typing import Any

from ..registry import ABSENT, builtin, defer, implements


@implements("min")
def min_(first: Any, /, *more: Any, key: Any = None, default: Any = ABSENT) -> Any:
    """min(iterable, key=None, default=...), min(*values, key=None)"""
    return _best(operator.lt, first, more, key, default)


@implements("max")
def max_(first: Any, /, *more: Any, key: Any = None, default: Any = ABSENT) -> Any:
    """max(iterable, key=None, default=...), max(*values, key=None)"""
    return _best(operator.gt, first, more, key, default)


def _best(beats: Any, first: Any, more: Any, key: Any, default: Any) -> Any:
    if not more:
        return _best_of(beats, iter(first), key, default)
    if default is not ABSENT:
        raise TypeError
    return _best_of(beats, iter((first, *more)), key, ABSENT)


def _best_of(beats: Any, items: Any, key: Any, default: Any) -> Any:
    for best in items:
        best_rank = best if key is None else key(best)
        break
    else:
        if default is ABSENT:
            raise ValueError
        return default
    for item in items:
        rank = item if key is None else key(item)
        if beats(rank, best_rank):
            best, best_rank = item, rank
    return best


@implements("sorted")
def sorted_(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    """sorted(iterable, key=None, reverse=False)"""
    items = list(iterable)
    if not isinstance(reverse, int):
        defer()  # versions differ
    keys = items if key is None else [key(item) for item in items]
    return builtin("sorted.by_keys")(items, keys, reverse)


@implements("list.sort")
def sort(self: Any, /, *, key: Any = None, reverse: Any = False) -> None:
    """list.sort(key=None, reverse=False)"""
    if not isinstance(reverse, int):
        defer()
    items = self[:]
    self.clear()  # as the key sees it in Python
    try:
        keys = items if key is None else [key(item) for item in items]
    except BaseException:
        self[:] = items
        raise
    if self:
        defer()
    self.extend(builtin("sorted.by_keys")(items, keys, reverse))
