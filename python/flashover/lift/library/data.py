"""Sums and other arithmetic, searching, Counter, and updates that take items one at a time."""

import math
import sys
from collections.abc import Iterator
from typing import Any

from ..registry import builtin, defer, implements

_NUMPY_SCALAR = builtin("np.generic")
_COMPENSATES_FLOATS = sys.version_info >= (3, 12)
_COMPENSATES_INTS = sys.version_info >= (3, 14)


@implements("sum")
def sum_(iterable: Any, /, start: Any = 0) -> Any:
    """Adds the items to `start`, with the same rounding as this version of Python."""
    if isinstance(start, (bool, str, bytes)):
        defer()
    total = start
    lost = 0.0
    for item in iterable:
        if _COMPENSATES_FLOATS and isinstance(total, float):
            if type(total) is not float or isinstance(item, _NUMPY_SCALAR):
                if lost:  # Python stops compensating at a number that is not its own
                    defer()
            elif isinstance(item, float):
                lost += builtin("sum.error")(total, item)
            elif _COMPENSATES_INTS and isinstance(item, int) and builtin("sum.error")(total, item):
                defer()
        total = total + item
    if _COMPENSATES_FLOATS and isinstance(total, float) and lost and math.isfinite(lost):
        return total + lost
    return total


@implements("math.prod")
def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    """Multiplies `start` by each item."""
    for item in iterable:
        start = start * item
    return start


@implements("math.fsum")
def fsum(iterable: Any, /) -> float:
    """The correctly rounded sum of finite numbers."""
    parts: list[float] = []  # they add up to the exact sum, and their bits do not overlap
    for item in iterable:
        if not isinstance(item, (int, float)):
            defer()
        carried = float(item)
        kept = 0
        for part in parts:
            lost = builtin("sum.error")(carried, part)
            carried += part
            if lost:
                parts[kept] = lost
                kept += 1
        if not math.isfinite(carried):
            defer()
        del parts[kept:]
        if carried:
            parts.append(carried)
    total = 0.0
    while parts:
        part = parts.pop()
        lost = builtin("sum.error")(total, part)
        total += part
        if lost:
            # A tie was rounded, but the smaller parts push it the other way.
            if parts and (lost < 0) == (parts[-1] < 0) and total + 2 * lost - total == 2 * lost:
                total += 2 * lost
            break
    return total


@implements("math.lcm")
def lcm(a: Any, b: Any, /) -> int:
    """Of two integers."""
    divisor = math.gcd(a, b)
    return int(abs(a // divisor * b)) if divisor else 0


@implements("math.comb")
def comb(n: Any, k: Any, /) -> int:
    """The number of ways to choose `k` of `n` items."""
    if not isinstance(n, int) or not isinstance(k, int) or n < 0 or k < 0:
        defer()
    ways = int(k <= n)
    for taken in range(min(k, n - k)):
        ways = ways * (n - taken) // (taken + 1)
    return ways


@implements("math.modf")
def modf(x: Any, /) -> tuple[float, float]:
    """The fraction and the whole part of a finite number."""
    if not math.isfinite(x):
        defer()
    fraction = math.fmod(x, 1.0)
    return fraction, math.copysign(x - fraction, x)


@implements("bisect.bisect_left")
def bisect_left(a: Any, x: Any) -> int:
    """The first place in a sorted sequence at which `x` could be inserted."""
    return _first_place(len(a), lambda at: not a[at] < x)


@implements("bisect.bisect_right", "bisect.bisect")
def bisect_right(a: Any, x: Any) -> int:
    """The last such place."""
    return _first_place(len(a), lambda at: x < a[at])


def _first_place(high: int, is_past: Any) -> int:
    low = 0
    while low < high:
        middle = (low + high) // 2
        if is_past(middle):
            high = middle
        else:
            low = middle + 1
    return low


@implements("dict.most_common")
def most_common(self: Any, n: Any = None) -> Any:
    """Of a Counter: its items from the most frequent down, with ties in their first order."""
    builtin("Counter.require")(self)
    items = list(self.items())
    builtin("list.sort_by_keys")(items, list(self.values()), True)
    return items if n is None else items[: max(n, 0)]


@implements("dict.total")
def total_count(self: Any) -> Any:
    """Of a Counter: the sum of its counts."""
    builtin("Counter.require")(self)
    return sum(self.values())


@implements("dict.elements")
def elements(self: Any) -> Iterator[Any]:
    """Of a Counter: each key as often as its count."""
    builtin("Counter.require")(self)
    return (key for key, count in self.items() for _ in range(count))


@implements("lazily.extend_list", reached_by=(".extend", "list.extend", "operator.iadd"))
def extend_list(self: Any, items: Any) -> None:
    for item in items:
        builtin("list.append")(self, item)


@implements("lazily.update_set", reached_by=(".update", "set.update"))
def update_set(self: Any, items: Any) -> None:
    builtin("set.update")(self, ())  # a frozenset fails even without items
    for item in items:
        builtin("set.add")(self, item)


@implements("lazily.update_dict", reached_by=(".update", "dict.update"))
def update_dict(self: Any, pairs: Any) -> None:
    for pair in pairs:
        builtin("dict.update")(self, (pair,))


@implements("lazily.count", reached_by=(".update", "collections.Counter"))
def count(self: Any, items: Any) -> None:
    for item in items:
        builtin("Counter.update")(self, (item,))


@implements("lazily.search", reached_by=("operator.contains",))
def search(items: Any, wanted: Any) -> bool:
    return any(wanted in (item,) for item in items)
