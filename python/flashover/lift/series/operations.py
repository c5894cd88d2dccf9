"""The operators and methods that columns of every form have."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..library import items, ufuncs
from ..steps import UnsupportedError
from . import numbers, times
from .numbers import as_bools, as_numbers, is_number, result_of
from .program import (
    DATETIME,
    FINAL,
    FLAGS,
    INFERRED,
    INTEGERS,
    NUMBERS,
    OBJECTS,
    STR,
    TEXT,
    TIMEDELTA,
    Column,
    Name,
    Program,
    Traced,
    refuse_form,
)
from .text import HAS_STR_DTYPE, NEW_TEXT, as_text

METHODS: dict[str, Callable[..., Any]] = {}
_ANY = (INFERRED, OBJECTS)


def _method(*names: str) -> Callable[[Traced], Traced]:
    def register(function: Traced) -> Traced:
        METHODS.update(dict.fromkeys(names, function))
        return function

    return register


def _has_form(operand: Any, *forms: str) -> bool:
    return isinstance(operand, Column) and operand.form in forms


def _is_text(operand: Any) -> bool:
    return type(operand) is str or _has_form(operand, STR, TEXT)


def _is_numeric(operand: Any) -> bool:
    return is_number(operand) or _has_form(operand, *NUMBERS)


def _is_missing(operand: Any) -> bool:
    return operand is None or (isinstance(operand, float) and math.isnan(operand))


def _value(operand: Any) -> Any:
    if isinstance(operand, Column):
        return operand.value
    if not (operand is None or type(operand) is str or is_number(operand)):
        raise UnsupportedError(f"a {type(operand).__name__} is not compiled as an item of a series")
    return operand.item() if isinstance(operand, np.generic) else operand


# Operators.


def _of_texts(p: Program, name: str, a: Any, b: Any) -> Column:
    columns = [each for each in (a, b) if isinstance(each, Column)]
    if any(column.is_array for column in columns) and name not in ("equal", "not_equal"):
        raise UnsupportedError(f"numpy.{name} of an array of strings is not compiled")
    x, y = (as_text(p, each, name) if isinstance(each, Column) else each for each in (a, b))
    if not (_is_text(x) and _is_text(y)) or (name != "add" and name not in ufuncs.COMPARISONS):
        raise UnsupportedError(f"numpy.{name} of a series of strings is not compiled")
    if name == "add":
        value = p.call(items.unless_either_missing, operator.add, None, _value(x), _value(y))
        return Column(value, (STR if all(each.form == STR for each in columns) else TEXT,))
    if len(columns) == 2 and all(column.is_array for column in columns):
        raise UnsupportedError("comparing two arrays of strings is not compiled")
    holds, if_missing = ufuncs.COMPARISONS[name], name == "not_equal"
    value = p.call(items.unless_either_missing, holds, if_missing, _value(x), _value(y))
    return result_of((a, b), value, "bool")


def ufunc(p: Program, name: str, *operands: Any, real: Any = None) -> Column:
    if len(operands) == 2 and any(_has_form(each, DATETIME, TIMEDELTA) for each in operands):
        return times.binary(p, name, *operands)
    if len(operands) == 2 and real and any(map(_is_text, operands)):
        return _of_texts(p, name, *operands)
    first, *rest = operands
    if name in ("equal", "not_equal") and _has_form(first, FLAGS) and type(rest[0]) is bool:
        flags: Column = first
        return flags.like(p.call(ufuncs.COMPARISONS[name], flags.value, rest[0]), "bool")
    return numbers.ufunc(p, name, *operands, real=real)


def _as_method(name: str, function: Any) -> None:
    def method(p: Program, column: Column, other: Any) -> Column:
        return ufunc(p, ufuncs.OPERATORS[function.__name__], column, other, real=function)

    METHODS[name] = method


for _name in "add sub mul truediv floordiv mod pow eq ne lt le gt ge".split():  # noqa: SIM905
    _as_method(_name, getattr(operator, _name))
for _name, _same in (("subtract", "sub"), ("multiply", "mul"), ("div", "truediv")):
    METHODS[_name] = METHODS[_same]
METHODS["divide"] = METHODS["div"]
METHODS["round"] = numbers.rounded


@_method("abs")
def absolute(p: Program, column: Column) -> Column:
    return ufunc(p, "absolute", column)


@_method("between")
def between(p: Program, column: Column, left: Any, right: Any, inclusive: str = "both") -> Column:
    above, below = {
        "both": ("ge", "le"),
        "left": ("ge", "lt"),
        "right": ("gt", "le"),
        "neither": ("gt", "lt"),
    }[inclusive]
    return ufunc(
        p, "bitwise_and", METHODS[above](p, column, left), METHODS[below](p, column, right)
    )


# Missing values, and choosing.


@_method("isna", "isnull")
def isna(p: Program, column: Column) -> Column:
    return column.like(p.call(items.is_missing, column.value), "bool")


@_method("notna", "notnull")
def notna(p: Program, column: Column) -> Column:
    return ufunc(p, "invert", isna(p, column))


def condition_of(p: Program, condition: Any) -> Name:
    if not isinstance(condition, Column):
        raise UnsupportedError("a condition that is not a series is not compiled")
    return as_bools(p, condition).value


def put(p: Program, column: Column, condition: Name, other: Any, widens: bool = True) -> Column:
    """The column with `other` wherever the condition holds. Unless it `widens`, in its dtype."""
    if column.holds_numbers and (_is_numeric(other) or other is None or _has_form(other, INFERRED)):
        new = math.nan if other is None else as_numbers(p, other)
        return numbers.replaced(p, column, condition, new, widens)
    if column.form in (DATETIME, TIMEDELTA, FINAL) or _has_form(other, DATETIME, TIMEDELTA, FINAL):
        refuse_form("replacing items", other if _has_form(other, DATETIME, FINAL) else column)
    if column.holds_text and (_is_text(other) or _is_missing(other)):
        new = None if _is_missing(other) else _value(other)
        is_sure = column.form == STR and not _has_form(other, TEXT)
        return column.like(
            p.call(items.choose, condition, new, column.value), STR if is_sure else TEXT
        )
    is_flag = column.form == FLAGS and (type(other) is bool or _has_form(other, "bool"))
    if not is_flag and (column.form not in _ANY or not widens):
        raise UnsupportedError("putting another kind of value in a series is not compiled")
    result = column.like(p.call(items.choose, condition, _value(other), column.value))
    if not is_flag:  # a batch of floats would make a float of the new value too
        result.was_missing = p.call(operator.or_, column.was_missing or False, condition)
    else:
        result.was_missing = column.was_missing
    return result


@_method("fillna")
def fillna(p: Program, column: Column, value: Any) -> Column:
    if value is None:
        raise UnsupportedError("fillna(None) is not compiled")
    if not column.holds_numbers:
        return put(p, column, isna(p, column).value, value)

    def build(x: Column, new: Any) -> Column:
        is_whole = x.form in ("bool", *INTEGERS)
        return x.like(x.value) if is_whole else put(p, x, isna(p, x).value, new)

    return numbers.by_dtype(p, build, column, as_numbers(p, value, "fillna"))


@_method("mask")
def mask(p: Program, column: Column, cond: Any, other: Any = None) -> Column:
    return put(p, column, condition_of(p, cond), other)


@_method("where")
def where(p: Program, column: Column, cond: Any, other: Any = None) -> Column:
    return put(p, column, p.call(operator.not_, condition_of(p, cond)), other)


@_method("clip")
def clip(p: Program, column: Column, lower: Any = None, upper: Any = None) -> Column:
    if is_number(lower) and is_number(upper) and lower > upper:
        raise UnsupportedError("clipping with the bounds reversed is not compiled")
    result: Column = as_numbers(p, column, "clip")
    for bound, test, extreme in ((lower, "less", "maximum"), (upper, "greater", "minimum")):
        if bound is not None and column.is_array:
            result = ufunc(p, extreme, result, bound)
        elif not _is_missing(bound):
            result = put(p, result, ufunc(p, test, result, bound).value, bound)
    return copy(p, result)


def _as_keys(p: Program, column: Column, keys: Sequence[Any], what: str) -> Column:
    """The column, if Python's equality with these keys is pandas' too."""
    if all(type(key) is str for key in keys) and not column.holds_numbers:
        return as_text(p, column, what)
    if all(type(key) is bool for key in keys) and column.form in ("bool", FLAGS):
        return column
    if all(type(key) in (int, float) and abs(key) < items.EXACT for key in keys):
        numeric: Column = as_numbers(p, column, what)
        if numeric.form not in ("bool", "float32"):
            return numeric
    raise UnsupportedError(f"{what} is compiled only for keys of the series' own kind")


@_method("isin")
def isin(p: Program, column: Column, values: Any) -> Column:
    if type(values) not in (list, tuple, set, frozenset, range, type({}.keys()), np.ndarray):
        raise UnsupportedError("isin is compiled only for a constant collection")
    keys = list(map(_value, values))
    subject = _as_keys(p, column, keys, "isin")
    return column.like(p.call(items.is_among, frozenset(keys), subject.value, False), "bool")


def looked_up(p: Program, column: Column, table: dict[Any, Any]) -> Column:
    key = _as_keys(p, column, list(table), "map").value
    table = {name: _value(value) for name, value in table.items()}
    kinds = set(map(type, table.values()))
    if kinds == {str}:
        return column.like(p.call(items.looked_up, table, key, None), NEW_TEXT)
    if kinds in ({float}, {int, float}):
        floats = {name: float(value) for name, value in table.items()}
        return column.like(p.call(items.looked_up, floats, key, math.nan), "float64")
    found = p.call(items.looked_up, table, key, None)
    if kinds == {int}:
        return numbers.loose(p, column, found)
    if not kinds <= {bool, type(None)} and not kinds <= {str, type(None)}:
        raise UnsupportedError("map is compiled only for a dict whose values are of one kind")
    return column.like(found, INFERRED if kinds == {bool} else OBJECTS)


@_method("replace")
def replace_(p: Program, column: Column, to_replace: Any, value: Any = ...) -> Column:
    if (type(to_replace) is dict) != (value is ...) or value is None:
        raise UnsupportedError("replace is not compiled with these arguments")
    olds = to_replace if type(to_replace) in (list, tuple) else [to_replace]
    pairs = list(to_replace.items()) if value is ... else [(old, value) for old in olds]
    if not (column.holds_numbers or column.holds_text) or any(new is None for _, new in pairs):
        refuse_form("this replace", column)
    result = copy(p, column)
    for old, new in pairs:
        if _is_missing(old) and old is not None:
            found = isna(p, column)
        elif type(old) is float and math.isinf(old):
            found = ufunc(p, "equal", column, old)
        else:
            found = isin(p, column, [old])
        result = put(p, result, found.value, new)
    return result


def select(p: Program, condition: Any, chosen: Any, otherwise: Any, /) -> Column:
    """numpy.where."""
    if not isinstance(condition, Column):
        raise UnsupportedError("a condition that is not a series is not compiled")
    if condition.form == FLAGS and condition.is_given:
        test = p.call(items.bool_or_false, condition.value)
    elif condition.holds_numbers:
        test = p.call(bool, condition.value)
    else:
        test = as_bools(p, condition, takes_objects=True).value
    sides = (chosen, otherwise)
    if all(_is_numeric(side) or _has_form(side, FLAGS) for side in sides):
        return numbers.selected(p, test, *(as_numbers(p, side) for side in sides))
    if all(_is_text(side) or side is None for side in sides) or (
        any(_has_form(side, STR, TEXT) for side in sides) and any(map(_is_missing, sides))
    ):
        texts = (None if _is_missing(side) else _value(side) for side in sides)
        is_sure = all(type(side) is str for side in sides)
        return Column(p.call(items.choose, test, *texts), (NEW_TEXT if is_sure else TEXT,), True)
    if not (any(side is None for side in sides) and any(map(_is_numeric, sides))):
        raise UnsupportedError("numpy.where of two kinds of value is not compiled")
    if any(isinstance(side, Column) and side.is_loose for side in sides):
        raise UnsupportedError("numpy.where of None and these numbers is not compiled")
    return Column(p.call(items.choose, test, *map(_value, sides)), (OBJECTS,), True)


# Conversions.


@_method("copy")
def copy(p: Program, column: Column) -> Column:
    return replace(column, is_shared=False)


def _to_text(p: Program, column: Column) -> Column:
    if column.holds_text and HAS_STR_DTYPE:
        return column.like(column.value, STR)
    if column.is_array or column.form not in (*NUMBERS, TEXT, FLAGS) or "float32" in column.forms:
        refuse_form("astype(str)", column)
    if column.is_loose:
        raise UnsupportedError("this depends on whether the batch has made floats of its integers")
    if HAS_STR_DTYPE or column.holds_numbers:
        missing = None if HAS_STR_DTYPE else "nan"
        return column.like(p.call(items.printed, column.value, missing), NEW_TEXT)
    value = column.value if column.is_given else p.call(items.present, column.value)
    return column.like(p.call(items.printed, value, "None"), TEXT)


@_method("astype")
def astype(p: Program, column: Column, dtype: Any) -> Column:
    if dtype is str or (type(dtype) is str and dtype == "str"):
        if column.form == FINAL and HAS_STR_DTYPE:
            return column.like(p.call(items.text_or_none, column.value), STR)
        if column.form == INFERRED:
            column = as_text(p, column, "astype(str)")
        return _to_text(p, column)
    name = str(pd.api.types.pandas_dtype(dtype))
    if name == "string" and not column.is_array:
        text = column if column.holds_text else _to_text(p, column)
        return column.like(p.call(items.choose, isna(p, column).value, None, text.value), FINAL)
    if name in ("Int32", "Int64") and not column.is_array:
        whole = p.call(items.to_integer, as_numbers(p, column, f"astype({name})").value)
        value = p.call(items.unless_missing, items.cast_to_int, None, whole, int(name[3:]))
        return column.like(value, FINAL)
    if name not in NUMBERS:
        raise UnsupportedError(f"the dtype {name} is not compiled")
    if column.holds_numbers:
        return numbers.converted(p, column, name)
    if column.form not in (STR, TEXT, FLAGS, *_ANY):
        refuse_form(f"astype({name})", column)
    p.needs_whole_batches |= column.form == INFERRED
    if name in INTEGERS:
        return column.like(p.call(items.cast_to_int, column.value, numbers.bits_of(name)), name)
    if name != "bool":
        floats = column.like(p.call(items.cast_to_float, column.value), "float64")
        return numbers.converted(p, floats, name)
    is_none = column.is_given and column.form != STR  # and not NaN, which is true
    value = column.value if is_none else p.call(items.present, column.value)
    return column.like(p.call(bool, value), name)
