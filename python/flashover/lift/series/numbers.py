"""Arithmetic on columns. The installed pandas says each result's dtype, by trying it on samples."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..library import items, ufuncs
from ..registry import builtin
from ..steps import UnsupportedError
from .program import (
    FLAGS,
    FLOATS,
    INFERRED,
    INTEGERS,
    NUMBERS,
    Column,
    Name,
    Program,
    refuse_form,
)

_EXACT_IN_FLOAT32 = {
    *("add", "subtract", "multiply", "divide", "remainder", "sqrt", "rint", "fabs", "copysign"),
    *ufuncs.WHOLE,
    *ufuncs.UNARY,
    *ufuncs.EXTREMES,
}
_BY_ZERO = {"floor_divide": items.floor_divide_series, "remainder": items.remainder_of_series}


def is_number(value: Any) -> bool:
    return type(value) in (bool, int, float) or isinstance(value, np.number | np.bool_)


def bits_of(dtype: str) -> int:
    return int(np.dtype(dtype).itemsize) * 8


def sample(operand: Any) -> Any:
    if not isinstance(operand, Column):
        return operand
    ones = np.ones(2, operand.form)
    return ones if operand.is_array else pd.Series(ones)


def dtype_of(function: Callable[..., Any], *operands: Any) -> str:
    with np.errstate(all="ignore"):
        dtype = str(function(*map(sample, operands)).dtype)
    if dtype not in NUMBERS:
        raise UnsupportedError(f"the dtype {dtype} is not compiled")
    return dtype


def result_of(operands: Sequence[Any], value: Name, *forms: str, is_loose: bool = False) -> Column:
    is_array = all(each.is_array for each in operands if isinstance(each, Column))
    return Column(value, forms, is_array, is_loose)


def cast(p: Program, operand: Any, dtype: str) -> Any:
    """The operand's value in a dtype that is at least as wide, or is a float."""
    if not isinstance(operand, Column):
        with np.errstate(all="ignore"):
            return np.array(operand).astype(dtype).item()
    if operand.form == dtype:
        return operand.value
    if dtype == "bool":
        return p.call(bool, operand.value)
    widen = builtin("ieee.single") if dtype == "float32" else items.real
    return p.call(widen if dtype in FLOATS else items.whole, operand.value)


def narrow(p: Program, value: Name, dtype: str) -> Name:
    if dtype == "float32":
        return p.call(builtin("ieee.single"), value)
    is_narrow = dtype in INTEGERS[:-1]
    return p.call(builtin("wrapping.narrow"), value, bits_of(dtype)) if is_narrow else value


# Columns whose dtype depends on the batch.


def as_bools(p: Program, column: Column, takes_objects: bool = False) -> Column:
    """`takes_objects` if the operation does the same to True and False as objects."""
    if column.form == "bool":
        return column
    if column.form not in (FLAGS, INFERRED):
        refuse_form("a condition", column)
    p.needs_whole_batches = True
    if column.was_missing and not takes_objects:
        with p.when(column.was_missing):
            p.defer()
    return column.like(p.call(items.sure_bool, column.value), "bool")


def as_numbers(p: Program, operand: Any, what: str = "arithmetic") -> Any:
    if not isinstance(operand, Column):
        if not is_number(operand):
            raise UnsupportedError(f"{what} with a {type(operand).__name__} is not compiled")
        return operand
    if operand.form == FLAGS:
        return as_bools(p, operand)
    if operand.form == INFERRED:
        return loose(p, operand, operand.value)
    return operand if operand.holds_numbers else refuse_form(what, operand)


def loose(p: Program, like: Column, value: Name, dtype: str = "int64") -> Column:
    """Of ints, which are floats if their batch has any that is one, or is missing."""
    p.needs_whole_batches = True
    return like.like(p.call(items.loose_number, value), dtype, "float64", is_loose=True)


def by_dtype(p: Program, build: Callable[..., Column], *operands: Any) -> Column:
    """Has `build` write the operation for each dtype that the operands may have."""
    result = _cases(p, build, operands)
    if not any(isinstance(each, Column) and each.is_loose for each in operands):
        return result
    floats = [
        each.like(p.call(items.real, each.value), "float64")
        if isinstance(each, Column) and each.is_loose
        else each
        for each in operands
    ]
    other = _cases(p, build, floats)
    forms = _joined(result.forms, other.forms)
    if not forms or not result.holds_numbers:
        raise UnsupportedError("this depends on whether the batch has made floats of its integers")
    value = p.call(items.agreed, result.value, other.value)
    return result.like(value, *forms, is_loose=len(forms) > 1)


def _joined(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
    """Empty unless a row's value can tell them apart."""
    forms = tuple(sorted({*first, *second}, key=FLOATS.__contains__))
    is_pair = len(forms) == 2 and forms[0] in INTEGERS and forms[1] in FLOATS
    return forms if len(forms) == 1 or is_pair else ()


def _cases(p: Program, build: Callable[..., Column], operands: Sequence[Any]) -> Column:
    varying = next((x for x in operands if isinstance(x, Column) and len(x.forms) > 1), None)
    if varying is None:
        return build(*operands)

    def case(form: str) -> Column:
        value = p.call(items.real if form in FLOATS else items.whole, varying.value)
        fixed = varying.like(value, form)
        return _cases(p, build, [fixed if each is varying else each for each in operands])

    value = p.name()
    with p.when(p.call(items.is_int, varying.value)):
        result = case(varying.forms[0])
        p.assign(value, result.value)
    with p.when(None):
        try:
            other = case(varying.forms[1])
            forms = _joined(result.forms, other.forms)
        except (TypeError, ValueError, UnsupportedError):
            forms = ()
        if forms:
            p.assign(value, other.value)
            result = replace(result, forms=forms, is_loose=result.is_loose or other.is_loose)
        else:
            p.defer()
    return replace(result, value=value)


# Ufuncs and operators.


def _of_floats(p: Program, name: str, function: Any, dtype: str, *operands: Any) -> Column:
    if dtype == "float32" and name not in _EXACT_IN_FLOAT32:
        raise UnsupportedError(f"numpy.{name} in float32 is not compiled")
    value = p.call(function, *(cast(p, each, dtype) for each in operands))
    return result_of(operands, narrow(p, value, dtype), dtype)


def _of_ints(p: Program, function: Any, dtype: str, *operands: Any) -> Column:
    value = p.call(function, *(cast(p, each, dtype) for each in operands))
    return result_of(operands, narrow(p, value, dtype), dtype)


def _unary(p: Program, name: str, real: Callable[..., Any], x: Column) -> Column:
    dtype = dtype_of(real, x)
    if name in ufuncs.TESTS:
        return x.like(p.call(ufuncs.TESTS[name], x.value), dtype)
    if name == "logical_not" or (name == "invert" and dtype == "bool"):
        return x.like(p.call(operator.not_, x.value), dtype)
    if name in ufuncs.WHOLE and dtype not in FLOATS:
        return x.like(x.value)
    if dtype == "bool":
        refuse_form(f"numpy.{name}", x)
    if dtype in INTEGERS:
        return _of_ints(p, operator.invert if name == "invert" else ufuncs.UNARY[name][0], dtype, x)
    function = ufuncs.REAL.get(name) or ufuncs.WHOLE.get(name) or ufuncs.UNARY[name][1]
    return _of_floats(p, name, function, dtype, x)


def _is_float(operand: Any) -> bool:
    if isinstance(operand, Column):
        return operand.form in FLOATS
    return isinstance(operand, float | np.floating)


def _is_bool(operand: Any) -> bool:
    if isinstance(operand, Column):
        return operand.form == "bool"
    return isinstance(operand, bool | np.bool_)


def _comparison(p: Program, name: str, a: Any, b: Any) -> Column:
    common = dtype_of(np.add, a, b) if _is_float(a) or _is_float(b) else "int64"
    value = p.call(ufuncs.COMPARISONS[name], cast(p, a, common), cast(p, b, common))
    return result_of((a, b), value, "bool")


def _binary(p: Program, name: str, real: Callable[..., Any], a: Any, b: Any) -> Column:
    if name in ufuncs.COMPARISONS:
        return _comparison(p, name, a, b)
    dtype = dtype_of(real, a, b)
    family, _, bitwise = name.partition("_")
    if family in ("bitwise", "logical"):
        if family == "bitwise" and (_is_bool(a) != _is_bool(b) or _is_float(a) or _is_float(b)):
            raise UnsupportedError(f"numpy.{name} of two kinds of number is not compiled")
        return _of_ints(p, ufuncs.BITWISE[bitwise], dtype, a, b)
    if dtype == "bool":
        return _of_ints(p, ufuncs.OF_BOOLS[name], dtype, a, b)
    if dtype in INTEGERS:
        result = _of_ints(p, ufuncs.BINARY[name][0], dtype, a, b)
        if name not in _BY_ZERO or result.is_array or not isinstance(b, Column):
            return result
        if _is_bool(a) or _is_bool(b):
            raise UnsupportedError(f"numpy.{name} of booleans is not compiled")
        by_zero = p.call(_BY_ZERO[name], cast(p, a, dtype), 0)
        return loose(p, result, p.call(items.choose, b.value, result.value, by_zero), dtype)
    if name == "power" and not isinstance(b, Column):
        exact = "sqrt" if b in (2, 0.5) else name
        return _of_floats(p, exact, ufuncs.power_of_array, dtype, a, b)
    function = ufuncs.REAL_OF_TWO.get(name) or ufuncs.BINARY[name][1]
    return _of_floats(p, name, function, dtype, a, b)


_UNARY = {*ufuncs.REAL, *ufuncs.WHOLE, *ufuncs.TESTS, *ufuncs.UNARY, "invert", "logical_not"}
_LOGICAL = {f"{family}_{name}" for family in ("bitwise", "logical") for name in ufuncs.BITWISE}
_BINARY = {*ufuncs.BINARY, *ufuncs.REAL_OF_TWO, *ufuncs.COMPARISONS, *_LOGICAL}


UFUNCS = _UNARY | _BINARY


def _as_operand(p: Program, name: str, operand: Any) -> Any:
    if isinstance(operand, Column) and operand.form in (FLAGS, INFERRED):
        if name == "bitwise_and" and operand.is_given:
            return operand.like(p.call(items.bool_or_false, operand.value), "bool")
        if name in _LOGICAL or name in ("invert", "logical_not"):
            return as_bools(p, operand, takes_objects=name.startswith("bitwise"))
    return as_numbers(p, operand, f"numpy.{name}")


def ufunc(p: Program, name: str, *operands: Any, real: Any = None) -> Column:
    """`real` is the operator that the code used, if it did not name the ufunc."""
    if name not in (_UNARY if len(operands) == 1 else _BINARY) or len(operands) > 2:
        raise UnsupportedError(f"numpy.{name} of a series is not compiled")
    build = functools.partial(_unary if len(operands) == 1 else _binary, p, name)
    numbers = [_as_operand(p, name, each) for each in operands]
    return by_dtype(p, functools.partial(build, real or getattr(np, name)), *numbers)


def rounded(p: Program, column: Column, decimals: int = 0) -> Column:
    digits = operator.index(decimals)

    def build(x: Column) -> Column:
        if x.form in INTEGERS and digits >= 0:
            return x.like(x.value)
        if x.form == "float32" and 0 <= digits <= 10:
            scaled = _binary(p, "multiply", np.multiply, x, np.float32(10**digits))
            whole = _unary(p, "rint", np.rint, scaled)
            return _binary(p, "divide", np.divide, whole, np.float32(10**digits))
        if x.form != "float64":
            refuse_form("this rounding", x)
        return x.like(p.call(ufuncs.around, x.value, digits))

    return by_dtype(p, build, as_numbers(p, column, "rounding"))


def converted(p: Program, column: Column, dtype: str) -> Column:
    def build(x: Column) -> Column:
        if dtype not in INTEGERS:
            return x.like(cast(p, x, dtype), dtype)
        if x.form in FLOATS:
            return x.like(p.call(ufuncs.truncated, x.value, bits_of(dtype)), dtype)
        return x.like(narrow(p, cast(p, x, dtype), dtype), dtype)

    return by_dtype(p, build, column)


# Choosing.


def selected(p: Program, condition: Name, chosen: Any, otherwise: Any) -> Column:
    """As numpy.where, whose dtype is the same whatever it chooses."""

    def build(a: Any, b: Any) -> Column:
        dtype = dtype_of(functools.partial(np.where, [True, False]), a, b)
        value = p.call(items.choose, condition, cast(p, a, dtype), cast(p, b, dtype))
        return Column(value, (dtype,), is_array=True)

    return by_dtype(p, build, chosen, otherwise)


def _holds(dtype: str, other: Any) -> bool:
    if _is_bool(other) or dtype == "bool":
        return _is_bool(other) and dtype == "bool"
    if dtype == "float64":
        return True
    if isinstance(other, Column):
        return other.form[0] == dtype[0] and bits_of(other.form) <= bits_of(dtype)
    with np.errstate(all="ignore"):
        kept = np.array(other).astype(dtype).item()
    return bool(kept == float(other) or (math.isnan(other) and dtype in FLOATS))


def replaced(p: Program, column: Column, condition: Name, other: Any, widens: bool) -> Column:
    """As Series.mask, which keeps the dtype unless it must take a value that does not fit."""

    def build(x: Column, new: Any) -> Column:
        if _holds(x.form, new):
            return x.like(p.call(items.choose, condition, cast(p, new, x.form), x.value))
        if not (widens and x.form in INTEGERS and _is_float(new)):
            raise UnsupportedError(f"putting this value in a series of {x.form} is not compiled")
        value = p.call(items.int_if_whole, cast(p, new, "float64"))
        return loose(p, x, p.call(items.choose, condition, value, x.value), x.form)

    return by_dtype(p, build, column, other)
