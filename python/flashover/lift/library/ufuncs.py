"""What NumPy's ufuncs compute, on Python's own numbers. Arrays and series both build on these."""

import math
import operator
from collections.abc import Callable
from typing import Any

from ..registry import builtin, defer, implements

divide = builtin("ieee.divide")
is_same = builtin("ieee.is_same")
_POWERS_OF_TEN = tuple(float(10**digits) for digits in range(23))


def floor_divide(a: float, b: float) -> Any:
    return a // b if b else divide(a, b)


def remainder(a: float, b: float) -> float:
    return a % b if b else math.nan


def floor_divide_ints(a: int, b: int) -> int:
    return a // b if b else 0


def remainder_of_ints(a: int, b: int) -> int:
    return a % b if b else 0


def power_of_ints(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError
    power = 1
    while exponent:
        if exponent & 1:
            power = builtin("wrapping.mul")(power, base)
        base = builtin("wrapping.mul")(base, base)
        exponent >>= 1
    return power


def power(base: float, exponent: float) -> Any:
    """NumPy takes a square root for some exponents of 0.5, and only then keeps a minus sign."""
    if exponent == 0.5 and (base == -math.inf or is_same(base, -0.0)):
        defer()
    return builtin("ieee.pow")(base, exponent)


def power_of_array(base: float, exponent: float) -> Any:
    """Where the exponent is one number for the whole array."""
    if exponent == 2:
        return base * base
    if exponent == 0.5:
        return builtin("ieee.sqrt")(base)
    return divide(1.0, base) if exponent == -1 else builtin("ieee.pow")(base, exponent)


def _extreme(beats: Any, skips_nan: bool) -> Callable[[Any, Any], Any]:
    def extreme(a: Any, b: Any) -> Any:
        if a == b and not is_same(float(a), float(b)):
            defer()  # which zero wins depends on the processor
        return a if beats(a, b) or (b != b if skips_nan else a != a) else b

    return extreme


maximum, minimum = _extreme(operator.gt, False), _extreme(operator.lt, False)
EXTREMES = {
    "maximum": maximum,
    "minimum": minimum,
    "fmax": _extreme(operator.gt, True),
    "fmin": _extreme(operator.lt, True),
}


def around(x: float, digits: int) -> Any:
    """Unlike round(), this scales the number, and so rounds it twice."""
    if not -len(_POWERS_OF_TEN) < digits < len(_POWERS_OF_TEN):
        defer()
    scale = _POWERS_OF_TEN[abs(digits)]
    if digits < 0:
        return builtin("ieee.rint")(x / scale) * scale
    return builtin("ieee.rint")(x * scale) / scale


def truncated(x: float, bits: int) -> int:
    """What a cast gives for a float that the integer cannot hold depends on the processor."""
    if not abs(x) < float(1 << bits - 2) * 2:
        defer()
    return int(x)


def sign(x: float) -> float:
    return 1.0 if x > 0 else -1.0 if x < 0 else abs(x)


def sign_of_int(x: int) -> int:
    return (x > 0) - (x < 0)


def negative_of_int(x: int) -> Any:
    return builtin("wrapping.sub")(0, x)


def absolute_of_int(x: int) -> Any:
    return negative_of_int(x) if x < 0 else x


def is_close(a: float, b: float, rtol: float, atol: float) -> bool:
    return a == b or (math.isfinite(b) and abs(a - b) <= atol + rtol * abs(b))


def _logarithm(of_positive: Any) -> Callable[[float], Any]:
    def logarithm(x: float) -> Any:
        return of_positive(x) if x > 0 else builtin("ieee.log")(x)

    return logarithm


def _times(factor: float) -> Callable[[float], float]:
    return lambda x: x * factor


_OF_LIBM = "sqrt cbrt exp exp2 expm1 log log1p rint sin cos tan sinh cosh tanh"
_INVERSES = "sin cos tan sinh cosh tanh"

# These give a float, whatever they are given.
REAL: dict[str, Any] = {
    **{name: builtin(f"ieee.{name}") for name in _OF_LIBM.split()},
    **{f"arc{name}": builtin(f"ieee.a{name}") for name in _INVERSES.split()},
    **dict.fromkeys(("radians", "deg2rad"), _times(math.pi / 180)),
    **dict.fromkeys(("degrees", "rad2deg"), _times(180 / math.pi)),
    "log2": _logarithm(math.log2),
    "log10": _logarithm(math.log10),
    "fabs": math.fabs,
}
REAL_OF_TWO: dict[str, Any] = {
    "divide": divide,
    "arctan2": math.atan2,
    "hypot": builtin("ieee.hypot"),
    "copysign": math.copysign,
}
# These keep an integer from NumPy 2.1 on.
WHOLE: dict[str, Any] = {name: builtin(f"ieee.{name}") for name in ("floor", "ceil", "trunc")}
TESTS: dict[str, Any] = {"isnan": math.isnan, "isinf": math.isinf, "isfinite": math.isfinite}

# These keep the kind of number: first the function of integers, then that of floats.
UNARY: dict[str, tuple[Any, Any]] = {
    "negative": (negative_of_int, operator.neg),
    "positive": (operator.pos, operator.pos),
    "absolute": (absolute_of_int, abs),
    "sign": (sign_of_int, sign),
    "square": (lambda x: builtin("wrapping.mul")(x, x), lambda x: x * x),
}
BINARY: dict[str, tuple[Any, Any]] = {
    "add": (builtin("wrapping.add"), operator.add),
    "subtract": (builtin("wrapping.sub"), operator.sub),
    "multiply": (builtin("wrapping.mul"), operator.mul),
    "floor_divide": (floor_divide_ints, floor_divide),
    "remainder": (remainder_of_ints, remainder),
    "power": (power_of_ints, power),
    **{name: (function, function) for name, function in EXTREMES.items()},
}
# Those of them that give a bool for two bools.
OF_BOOLS: dict[str, Any] = {"add": operator.or_, "multiply": operator.and_, **EXTREMES}
COMPARISONS: dict[str, Any] = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
}
BITWISE: dict[str, Any] = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
# The ufunc behind each of Python's operators.
OPERATORS = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "pow": "power",
    **{function.__name__: f"bitwise_{name}" for name, function in BITWISE.items()},
    **{function.__name__: name for name, function in COMPARISONS.items()},
}


@implements("pandas.isna")
def is_missing(x: Any, /) -> bool:
    """Of one value, as is pandas.isnull."""
    if isinstance(x, (list, builtin("np.vector"))):
        defer()
    return x is None or (isinstance(x, float) and math.isnan(x))


@implements("pandas.notna")
def is_present(x: Any, /) -> bool:
    """Of one value, as is pandas.notnull."""
    return not is_missing(x)
