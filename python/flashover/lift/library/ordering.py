"""min, max and sorting, where a key or a default is given or the items come one at a time."""

import operator
from typing import Any

from ..registry import ABSENT, builtin, defer, implements


@implements("min")
def min_(first: Any, /, *more: Any, key: Any = None, default: Any = ABSENT) -> Any:
    """Of one iterable, or of several arguments; with `key` and `default`."""
    return _best(operator.lt, first, more, key, default)


@implements("max")
def max_(first: Any, /, *more: Any, key: Any = None, default: Any = ABSENT) -> Any:
    """Of one iterable, or of several arguments; with `key` and `default`."""
    return _best(operator.gt, first, more, key, default)


def _best(beats: Any, first: Any, more: Any, key: Any, default: Any) -> Any:
    if more and default is not ABSENT:
        raise TypeError
    best: Any
    best_rank: Any
    found = False
    for item in (first, *more) if more else first:
        rank = item if key is None else key(item)
        if not found or beats(rank, best_rank):  # noqa: F821
            found, best, best_rank = True, item, rank
    if found:
        return best
    if default is ABSENT:
        raise ValueError
    return default


@implements("sorted")
def sorted_(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    """Takes `(iterable, key=None, reverse=False)`."""
    items = list(iterable)
    if not isinstance(reverse, int):
        defer()  # versions differ
    keys = items if key is None else [key(item) for item in items]
    return builtin("sorted.by_keys")(items, keys, reverse)


@implements("list.sort")
def sort(self: Any, /, *, key: Any = None, reverse: Any = False) -> None:
    """Takes `(key=None, reverse=False)`."""
    if not isinstance(reverse, int):
        defer()
    items = self[:]
    self.clear()  # which is how the key sees it in Python
    try:
        keys = items if key is None else [key(item) for item in items]
    except BaseException:
        defer()
    if self:
        defer()
    self.extend(builtin("sorted.by_keys")(items, keys, reverse))
