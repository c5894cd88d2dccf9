"""NumPy's functions of a whole array of one dimension."""

import math
import operator
from importlib import import_module
from typing import Any

from ..registry import Computed, builtin, defer, numpys
from .arrays import (
    array_of,
    asarray,
    bool_,
    float64,
    floats,
    int64,
    is_bool,
    is_scalar,
    items_of,
    mapped,
    methods,
    one_of,
    plain,
    real,
    whole,
)
from .elementwise import BINARY, each_pair
from .ufuncs import divide, is_same

_add, _subtract, _multiply = BINARY["add"], BINARY["subtract"], BINARY["multiply"]
_maximum, _minimum = BINARY["maximum"], BINARY["minimum"]
_pairwise_sum = builtin("np.pairwise_sum")
_COUNTS_AS_INT: Any = Computed(lambda: type(import_module("numpy").count_nonzero([1])) is int)
_BUFFER = 8192  # NumPy converts this many items at a time, and sums each lot by itself


def _both(name: str, *aliases: str) -> list[str]:
    return [*(f"numpy.{each}" for each in (name, *aliases)), *methods(name)]


def _wide(x: Any) -> Any:
    """Sums and products of narrower integers are of this type."""
    return float64(real(x)) if isinstance(x, float) else int64(whole(x))


def _as_floats(a: Any) -> Any:
    array = asarray(a)
    if isinstance(one_of(array), float):
        return items_of(array)
    if len(array) > _BUFFER:
        defer()
    return items_of(floats(array))


@numpys(*_both("sum"))
def total(a: Any, /) -> Any:
    """Floats are added in NumPy's order, as they are for mean, var and std."""
    array = asarray(a)
    if isinstance(one_of(array), float):
        return float64(_pairwise_sum(items_of(array)))
    result = 0
    for item in items_of(array):
        result = builtin("wrapping.add")(result, whole(item))
    return int64(result)


@numpys(*_both("prod"))
def product(a: Any, /) -> Any:
    array = asarray(a)
    result = _wide(one_of(array))
    for item in items_of(array):
        result = _multiply(result, item)
    return result


@numpys(*_both("cumsum"))
def cumsum(a: Any, /) -> Any:
    array = asarray(a)
    sums: list[Any] = []
    for item in items_of(array):
        sums.append(_add(sums[-1], item) if sums else _wide(item))
    return array_of(sums, _wide(one_of(array)))


@numpys("numpy.diff")
def diff(a: Any, /) -> Any:
    array = asarray(a)
    items = items_of(array)
    steps = [_subtract(items[at], items[at - 1]) for at in range(1, len(items))]
    return array_of(steps, _subtract(one_of(array), one_of(array)))


def _mean(items: Any) -> Any:
    return divide(_pairwise_sum(items), len(items))


@numpys(*_both("mean"))
def mean(a: Any, /) -> Any:
    return float64(_mean(_as_floats(a)))


@numpys("numpy.average")
def average(a: Any, *, weights: Any = None) -> Any:
    """Takes `weights`."""
    if weights is None:
        if not len(asarray(a)):
            defer()
        return mean(a)
    items, factors = _as_floats(a), _as_floats(weights)
    if len(items) != len(factors):
        defer()
    weighted = [real(item) * real(factors[at]) for at, item in enumerate(items)]
    return float64(_pairwise_sum(weighted) / _pairwise_sum(factors))


@numpys(*_both("var"))
def variance(a: Any, /, *, ddof: Any = 0) -> Any:
    """Takes `ddof`."""
    items = _as_floats(a)
    middle = _mean(items)
    squares = [(real(item) - middle) * (real(item) - middle) for item in items]
    return float64(divide(_pairwise_sum(squares), max(len(items) - whole(ddof), 0)))


@numpys(*_both("std"))
def deviation(a: Any, /, *, ddof: Any = 0) -> Any:
    """Takes `ddof`."""
    return float64(builtin("ieee.sqrt")(real(variance(a, ddof=ddof))))


def _without_nans(a: Any) -> list[float]:
    return [0.0 if math.isnan(real(item)) else real(item) for item in _as_floats(a)]


@numpys("numpy.nansum")
def nansum(a: Any, /) -> Any:
    array = asarray(a)
    is_real = isinstance(one_of(array), float)
    return float64(_pairwise_sum(_without_nans(array))) if is_real else total(array)


@numpys("numpy.nanmean")
def nanmean(a: Any, /) -> Any:
    array = asarray(a)
    count = sum(not math.isnan(real(item)) for item in items_of(array))
    return float64(divide(_pairwise_sum(_without_nans(array)), count))


def _fold(function: Any, a: Any) -> Any:
    items = items_of(asarray(a))
    if not items:
        raise ValueError
    result = items[0]
    for item in items:
        result = function(result, item)
    return result


@numpys(*_both("max", "amax"))
def greatest(a: Any, /) -> Any:
    return _fold(_maximum, a)


@numpys(*_both("min", "amin"))
def least(a: Any, /) -> Any:
    return _fold(_minimum, a)


@numpys("numpy.ptp")
def peak_to_peak(a: Any, /) -> Any:
    return _subtract(greatest(a), least(a))


def _position_of_best(beats: Any, a: Any) -> Any:
    items = items_of(asarray(a))
    if not items:
        raise ValueError
    best = 0
    for at, item in enumerate(items):
        if math.isnan(real(item)):
            return int64(at)
        if beats(plain(item), plain(items[best])):
            best = at
    return int64(best)


@numpys(*_both("argmax"))
def argmax(a: Any, /) -> Any:
    return _position_of_best(operator.gt, a)


@numpys(*_both("argmin"))
def argmin(a: Any, /) -> Any:
    return _position_of_best(operator.lt, a)


@numpys(*_both("any"))
def any_(a: Any, /) -> Any:
    return bool_(any(items_of(asarray(a))))


@numpys(*_both("all"))
def all_(a: Any, /) -> Any:
    return bool_(all(items_of(asarray(a))))


@numpys("numpy.count_nonzero")
def count_nonzero(a: Any, /) -> Any:
    count = sum(real(item) != 0 for item in items_of(asarray(a)))
    return count if _COUNTS_AS_INT else int64(count)


@numpys("numpy.array_equal")
def array_equal(a: Any, b: Any, /) -> bool:
    left, right = asarray(a), asarray(b)
    return len(left) == len(right) and all(left == right)


@numpys("numpy.allclose")
def allclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08) -> bool:
    """Takes `rtol` and `atol`."""
    close = builtin("numpy.isclose")(a, b, rtol, atol)
    return bool(close) if is_scalar(close) else all(close)


# Order.


def _keys(items: Any) -> list[Any]:
    keys = [plain(item) for item in items]
    for key in keys:
        if key != key or is_same(float(key), -0.0):
            defer()
    return keys


def _sorted(items: Any) -> Any:
    return builtin("sorted.by_keys")(items, _keys(items), False)


@numpys("numpy.sort")
def sort(a: Any, /) -> Any:
    """A NaN or a negative zero defers, here and wherever an array is sorted."""
    array = asarray(a)
    return array_of(_sorted(items_of(array)), one_of(array))


@numpys("numpy.unique")
def unique(a: Any, /) -> Any:
    array = sort(a)
    kept = [item for at, item in enumerate(items_of(array)) if not at or item != array[at - 1]]
    return array_of(kept, one_of(array))


@numpys(*_both("argsort"))
def argsort(a: Any, /) -> Any:
    """Equal items defer, since their order depends on the processor."""
    keys = _keys(items_of(asarray(a)))
    order = builtin("sorted.by_keys")(list(range(len(keys))), keys, False)
    for at in range(1, len(order)):
        if keys[order[at]] == keys[order[at - 1]]:
            defer()
    return array_of([int64(at) for at in order], int64(1))


@numpys("numpy.searchsorted")
def searchsorted(a: Any, v: Any, side: Any = "left") -> Any:
    """Of one number, in an array that is in order."""
    keys, wanted = [real(item) for item in items_of(asarray(a))], real(v)
    is_sorted = all(keys[at - 1] <= keys[at] for at in range(1, len(keys)))
    if not is_sorted or not abs(wanted) < 2.0**53 or side not in ("left", "right"):
        defer()
    return int64(sum(key < wanted if side == "left" else key <= wanted for key in keys))


@numpys("numpy.digitize")
def digitize(x: Any, bins: Any, right: Any = False) -> Any:
    """Of one number, with rising bins."""
    return searchsorted(bins, x, "left" if right else "right")


@numpys("numpy.median")
def median(a: Any, /) -> Any:
    items = _sorted(_as_floats(a))
    return float64(_mean(items[(len(items) - 1) // 2 : len(items) // 2 + 1]))


@numpys("numpy.quantile")
def quantile(a: Any, q: Any) -> Any:
    """Of one `q`, by the default method."""
    array = asarray(a)
    items = _sorted(items_of(array))
    if not (items and isinstance(q, float) and 0 <= real(q) <= 1) or is_bool(one_of(array)):
        defer()
    place = (len(items) - 1) * real(q)
    below = math.floor(place)
    low, high, part = items[below], items[min(below + 1, len(items) - 1)], place - below
    gap = real(_subtract(high, low))
    if not math.isfinite(gap):
        defer()
    return float64(real(high) - gap * (1 - part) if part >= 0.5 else real(low) + gap * part)


@numpys("numpy.percentile")
def percentile(a: Any, q: Any) -> Any:
    """Of one `q`, by the default method."""
    return quantile(a, real(q) / 100)


# Products.


def dot_of_floats(left: Any, right: Any) -> Any:
    """As BLAS has it for fewer than 16 items. Past that, its order depends on the processor."""
    result = -0.0 if len(left) == 1 else 0.0
    for x, y in zip(left, right):  # noqa: B905
        result = builtin("ieee.fma")(real(x), real(y), result)
    return float64(result)


@numpys("numpy.dot", "numpy.inner", "ndarray.dot")
def dot(a: Any, b: Any, /) -> Any:
    """Floats may be summed in another order than by the machine's BLAS."""
    if is_scalar(a) or is_scalar(b):
        defer()
    left, right = asarray(a), asarray(b)
    if len(left) != len(right):
        raise ValueError
    if isinstance(one_of(left), float) or isinstance(one_of(right), float):
        return dot_of_floats(items_of(left), items_of(right))
    products = each_pair(_multiply, left, right)
    if not isinstance(one_of(products), builtin("numpy.int64")):
        defer()
    return total(products)


numpys("numpy.matmul", "numpy:operator.matmul")(lambda a, b, /: dot(a, b))


@numpys("numpy.linalg.norm")
def norm(x: Any, ord: Any = None) -> Any:
    """With an `ord` of 1, 2 or inf. That of 2 is summed as numpy.dot is."""
    array = asarray(x)
    if ord is None or ord == 2:
        square = dot_of_floats(items_of(array), items_of(array))
        return float64(builtin("ieee.sqrt")(real(square)))
    sizes = mapped(lambda item: float64(abs(real(item))), array)
    if ord == 1:
        return total(sizes)
    if ord != math.inf or not len(sizes):
        defer()
    return greatest(sizes)
