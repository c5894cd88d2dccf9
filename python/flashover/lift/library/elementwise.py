"""NumPy's ufuncs and operators, of scalars and of arrays."""

import math
import operator
from collections.abc import Callable
from typing import Any

from ..registry import ABSENT, builtin, defer, numpys, refuse
from . import ufuncs
from .arrays import (
    DENSE,
    INT32,
    INT64,
    NDARRAY,
    SCALAR,
    SPARSE,
    VECTOR,
    array_of,
    asarray,
    bool_,
    float64,
    int32,
    int64,
    is_bool,
    is_int,
    is_scalar,
    items_of,
    mapped,
    methods,
    one_of,
    plain,
    promoted,
    real,
    scalar,
    scalar_methods,
    whole,
)

Unary = Callable[[Any], Any]
Binary = Callable[[Any, Any], Any]

# Functions of scalars, each of which is Python's or NumPy's.


def _integer(value: int, a: Any, b: Any) -> Any:
    """Python's own int takes the width of the other operand."""
    if isinstance(a, INT64) or isinstance(b, INT64):
        return int64(value)
    if not (isinstance(a, INT32) or isinstance(b, INT32)):
        return int64(value)
    int32(whole(a))
    int32(whole(b))
    return int32(value)


def _to_float(function: Any) -> Unary:
    def apply(x: Any) -> Any:
        if is_bool(x):
            defer()  # which NumPy makes a float16
        return float64(function(real(x)))

    return apply


def _to_whole(function: Any) -> Unary:
    def apply(x: Any) -> Any:
        if not isinstance(x, float):
            defer()  # NumPy's versions differ
        return float64(function(real(x)))

    return apply


def _test(function: Any) -> Unary:
    return lambda x: bool_(function(real(x)))


def _of_one(of_ints: Any, of_floats: Any) -> Unary:
    def apply(x: Any) -> Any:
        if isinstance(x, float):
            return float64(of_floats(real(x)))
        if is_bool(x):
            defer()
        return _integer(of_ints(whole(x)), x, x)

    return apply


def _invert(x: Any) -> Any:
    return bool_(not whole(x)) if is_bool(x) else _integer(~whole(x), x, x)


def _of_two(of_ints: Any, of_floats: Any, of_bools: Any) -> Binary:
    def apply(a: Any, b: Any) -> Any:
        if isinstance(a, float) or isinstance(b, float):
            return float64(of_floats(real(a), real(b)))
        if not (is_bool(a) and is_bool(b)):
            return _integer(of_ints(whole(a), whole(b)), a, b)
        if of_bools is None:
            defer()
        return bool_(bool(of_bools(whole(a), whole(b))))

    return apply


def _two_to_float(function: Any) -> Binary:
    def apply(a: Any, b: Any) -> Any:
        if is_bool(a) and is_bool(b):
            defer()
        return float64(function(real(a), real(b)))

    return apply


def _comparison(holds: Any) -> Binary:
    def apply(a: Any, b: Any) -> Any:
        if isinstance(a, float) or isinstance(b, float):
            return bool_(holds(real(a), real(b)))
        return bool_(holds(whole(a), whole(b)))

    return apply


def _logical(function: Any) -> Binary:
    return lambda a, b: bool_(function(real(a) != 0, real(b) != 0))


def _not_of_floats(a: float, b: float) -> float:
    raise TypeError


_UNARY: dict[str, Unary] = {
    **{name: _to_float(function) for name, function in ufuncs.REAL.items()},
    **{name: _to_whole(function) for name, function in ufuncs.WHOLE.items()},
    **{name: _test(function) for name, function in ufuncs.TESTS.items()},
    **{name: _of_one(*functions) for name, functions in ufuncs.UNARY.items()},
    "logical_not": _test(operator.not_),
    "invert": _invert,
}
BINARY: dict[str, Binary] = {
    **{name: _of_two(*pair, ufuncs.OF_BOOLS.get(name)) for name, pair in ufuncs.BINARY.items()},
    **{name: _two_to_float(function) for name, function in ufuncs.REAL_OF_TWO.items()},
    **{name: _comparison(holds) for name, holds in ufuncs.COMPARISONS.items()},
    **{f"bitwise_{name}": _of_two(f, _not_of_floats, f) for name, f in ufuncs.BITWISE.items()},
    **{f"logical_{name}": _logical(function) for name, function in ufuncs.BITWISE.items()},
}
_power_of_array = _of_two(ufuncs.power_of_ints, ufuncs.power_of_array, None)
_maximum, _minimum = BINARY["maximum"], BINARY["minimum"]

# The same of arrays.


def each(function: Any, x: Any) -> Any:
    return function(x) if is_scalar(x) else mapped(function, asarray(x))


def each_pair(function: Any, a: Any, b: Any) -> Any:
    if is_scalar(a):
        return each(lambda y: function(a, y), b)
    if is_scalar(b):
        return mapped(lambda x: function(x, b), asarray(a))
    left, right = asarray(a), asarray(b)
    if len(left) != len(right):
        if len(left) == 1 or len(right) == 1:
            defer()
        raise ValueError
    items = [function(x, y) for x, y in zip(items_of(left), items_of(right))]  # noqa: B905
    return array_of(items, function(one_of(left), one_of(right)))


def _unary_ufunc(name: str, function: Unary) -> None:
    fails_on_none = name != "logical_not"

    @numpys(f"numpy.{name}")
    def ufunc(x: Any, /) -> Any:
        if x is None and fails_on_none:
            raise TypeError
        return each(function, x)


def _binary_ufunc(name: str, function: Binary) -> None:
    @numpys(f"numpy.{name}")
    def ufunc(a: Any, b: Any, /) -> Any:
        return each_pair(function, a, b)


for _name, _unary in _UNARY.items():
    _unary_ufunc(_name, _unary)
for _name, _binary in BINARY.items():
    _binary_ufunc(_name, _binary)

# Operators.


def _are_alike(a: Any, b: Any) -> bool:
    if isinstance(a, float) or isinstance(b, float):
        return isinstance(a, float) and isinstance(b, float)
    return isinstance(a, INT64) == isinstance(b, INT64) and is_bool(a) == is_bool(b)


def _operator(name: str, function: Binary) -> None:
    is_equality, is_product, is_power = name in ("eq", "ne"), name == "mul", name == "pow"
    is_remainder = name == "mod"
    is_of_vectors = name in ("add", "sub", "mul", "truediv", "mod")
    if_unlike = name == "ne"
    plainly = builtin(f"plain:operator.{name}")

    @numpys(f"numpy:operator.{name}", always=name in ("lt", "gt", "floordiv", "mod"))
    def apply(a: Any, b: Any, /) -> Any:
        if is_remainder and isinstance(a, str):
            return plainly(a, b)
        if isinstance(a, (DENSE, SPARSE)) or isinstance(b, (DENSE, SPARSE)):
            if is_equality and (a is None or b is None):
                return if_unlike
            if not is_of_vectors or isinstance(a, SPARSE) or isinstance(b, SPARSE):
                defer()
            result = each_pair(function, a, b)
            return result if isinstance(a, NDARRAY) else builtin("vector.dense")(result)
        if isinstance(a, NDARRAY) or isinstance(b, NDARRAY):
            return each_pair(_power_of_array if is_power and is_scalar(b) else function, a, b)
        if is_scalar(a) and is_scalar(b):
            return function(a, b)
        if a is None or b is None:
            if is_equality:
                return if_unlike
            raise TypeError
        if not (is_product and (is_int(a) or is_int(b))):
            defer()
        return plainly(plain(a), plain(b))

    def in_place(a: Any, b: Any, /) -> Any:
        if isinstance(a, list):
            refuse("changing a list in place by a NumPy value is not compiled")
        result = apply(a, b)
        if not isinstance(a, NDARRAY):
            return result
        if not _are_alike(one_of(result), one_of(a)):
            defer()
        builtin("np.own")(items_of(a))[:] = items_of(result)
        return a

    if ufuncs.OPERATORS[name] not in ufuncs.COMPARISONS:
        numpys(f"numpy:operator.i{name.rstrip('_')}")(in_place)
    if is_power:
        numpys("numpy:pow")(apply)


def _unary_operator(name: str, function: Unary) -> None:
    is_of_vectors = name == "operator.neg"

    @numpys(f"numpy:{name}")
    def apply(x: Any, /) -> Any:
        if isinstance(x, (SCALAR, NDARRAY)):
            return each(function, x)
        if not (is_of_vectors and isinstance(x, DENSE)):
            raise TypeError
        return builtin("vector.dense")(each(function, x))


for _name, _ufunc in ufuncs.OPERATORS.items():
    _operator(_name, BINARY[_ufunc])
_unary_operator("operator.neg", _UNARY["negative"])
_unary_operator("operator.pos", _UNARY["positive"])
_unary_operator("operator.invert", _invert)
_unary_operator("abs", _UNARY["absolute"])

# Other functions of each item.


@numpys("numpy.round", "numpy.around", *methods("round"), *scalar_methods("round"))
def around(a: Any, decimals: Any = 0) -> Any:
    """An integer defers if `decimals` is negative."""

    def rounded(x: Any) -> Any:
        if isinstance(x, float):
            return float64(ufuncs.around(real(x), whole(decimals)))
        if is_bool(x) or decimals < 0:
            defer()
        return scalar(x)

    return each(rounded, a)


@numpys("numpy:round")
def round_(number: Any, ndigits: Any = None) -> Any:
    if isinstance(number, VECTOR) or is_bool(number):
        defer()
    if ndigits is None:
        return round(plain(number))
    return around(number, ndigits) if isinstance(number, SCALAR) else round(number, whole(ndigits))


@numpys("numpy.clip", *methods("clip"))
def clip(a: Any, a_min: Any, a_max: Any) -> Any:
    """Between two numbers, one of which may be None."""
    if a_min is None and a_max is None:
        defer()
    low = a if a_min is None else each_pair(_maximum, a, a_min)
    return low if a_max is None else each_pair(_minimum, low, a_max)


@numpys("numpy.where")
def where(condition: Any, x: Any = ABSENT, y: Any = ABSENT, /) -> Any:
    """Of an array of conditions."""
    if is_scalar(condition):
        refuse("numpy.where of one condition gives an array of no dimensions")
    tests = items_of(asarray(condition))
    if x is ABSENT:
        return (array_of([int64(at) for at, test in enumerate(tests) if test], int64(1)),)
    left, right = _spread(x, len(tests)), _spread(y, len(tests))
    like = _maximum(_like(x, left), _like(y, right))
    chosen = [promoted(left[at] if test else right[at], like) for at, test in enumerate(tests)]
    return array_of(chosen, like)


def _spread(x: Any, count: int) -> Any:
    if is_scalar(x):
        return [x] * count
    array = asarray(x)
    if len(array) != count:
        defer()
    return array


def _like(given: Any, spread: Any) -> Any:
    return given if is_scalar(given) else one_of(spread)


@numpys("numpy.nan_to_num")
def nan_to_num(x: Any, /, *, nan: Any = 0.0) -> Any:
    """Takes `nan`. An infinity defers."""

    def finite(item: Any) -> Any:
        if not isinstance(item, float):
            return scalar(item)
        if math.isinf(real(item)):
            defer()
        return float64(real(nan) if math.isnan(real(item)) else real(item))

    return each(finite, x)


@numpys("numpy.isclose")
def isclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08) -> Any:
    """Takes `rtol` and `atol`."""
    return each_pair(
        lambda x, y: bool_(ufuncs.is_close(real(x), real(y), real(rtol), real(atol))), a, b
    )
