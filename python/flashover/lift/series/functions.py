"""Functions of NumPy and pandas that take or make columns."""

import functools
import itertools
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..library import items
from ..steps import UnsupportedError
from . import numbers, operations, times
from .frames import Frame, reads_only
from .program import (
    DATETIME,
    FINAL,
    INFERRED,
    NUMBERS,
    OBJECTS,
    STR,
    TEXT,
    Column,
    Program,
    Symbol,
    Traced,
)
from .rows import Each, Rows, each_of, listed
from .text import NEW_TEXT, as_text


class Index(Symbol):
    """That of every series in the batch."""


class Length(Symbol):
    """The number of rows in the batch."""


@dataclass(eq=False, repr=False)
class Repeated(Symbol):
    """`[value] * len(series)`."""

    value: Any


FUNCTIONS: list[tuple[Any, Callable[..., Any]]] = [
    (np.where, operations.select),
    (np.round, numbers.rounded),
    (np.around, numbers.rounded),
    (round, numbers.rounded),
    (abs, operations.absolute),
    (pd.isna, operations.isna),
    (pd.notna, operations.notna),
    (pd.to_datetime, times.to_datetime),
]


def _stands_for(*reals: Any) -> Callable[[Traced], Traced]:
    def register(function: Traced) -> Traced:
        FUNCTIONS.extend((real, function) for real in reals)
        return function

    return register


def _filled(p: Program, value: Any) -> Column:
    if type(value) is str:
        return Column(p.value(value), (NEW_TEXT,))
    if not numbers.is_number(value) or str(np.array(value).dtype) not in NUMBERS:
        raise UnsupportedError("a series is compiled only from others, a number or a string")
    return Column(p.value(np.array(value).item()), (str(np.array(value).dtype),))


def view(column: Column, is_array: bool) -> Column:
    if is_array and not (column.holds_numbers or column.form in (STR, TEXT, INFERRED)):
        raise UnsupportedError("the array of this series is not compiled")
    column.is_shared = True
    return replace(column, is_array=is_array)


@_stands_for(pd.Series)
def series(p: Program, data: Any, index: Any = None, dtype: Any = None, name: Any = None) -> Column:
    if index is not None and not isinstance(index, Index):
        raise UnsupportedError("a series with an index of its own is not compiled")
    data = [each_of(p, data)] if isinstance(data, Rows) else data
    if isinstance(data, Column):
        column = view(data, is_array=False)
    elif listed(data):
        column = Column(p.call(items.given_by_function, data[0].item), (INFERRED,))
    elif index is not None or isinstance(data, Repeated):
        column = _filled(p, data.value if isinstance(data, Repeated) else data)
    else:
        raise UnsupportedError("a series that has not an item for each row is not compiled")
    if dtype is None:
        return column
    wanted = str(pd.api.types.pandas_dtype(dtype))
    if wanted == "object" and column.form in (INFERRED, OBJECTS):
        return column.like(column.value, OBJECTS if listed(data) else column.form)
    if wanted.startswith("int") and not column.holds_text:
        p.call(items.to_integer, column.value)  # unlike astype, this rejects a fraction
    return operations.astype(p, column, dtype)


@_stands_for(pd.DataFrame)
def frame(p: Program, data: Any) -> Frame:
    if type(data) is not dict or not all(type(name) is str for name in data):
        raise UnsupportedError("a DataFrame is compiled only from a dict of series")
    return Frame({name: series(p, column) for name, column in data.items()})


@_stands_for(np.array, np.asarray)
def array(p: Program, column: Any, /, dtype: Any = None) -> Column:
    if not isinstance(column, Column):
        raise UnsupportedError("an array of a list of items is not compiled: make a Series of it")
    result = view(column, is_array=True)
    return result if dtype is None else operations.astype(p, result, dtype)


@_stands_for(len)
def length(p: Program, column: Any, /) -> Length:
    if not isinstance(column, Column | Index):
        raise UnsupportedError("this use of a whole series is not elementwise")
    return Length()


@_stands_for(np.full)
def full(p: Program, shape: Any, fill_value: Any) -> Column:
    if not isinstance(shape, Length) or type(fill_value) is str:
        raise UnsupportedError("numpy.full is not compiled with these arguments")
    return replace(_filled(p, fill_value), is_array=True)


FUNCTIONS += [
    (np.zeros, lambda p, shape: full(p, shape, 0.0)),
    (np.ones, lambda p, shape: full(p, shape, 1.0)),
]


@_stands_for(np.clip)
def clip(p: Program, a: Column, a_min: Any, a_max: Any) -> Any:
    return operations.clip(p, a, a_min, a_max)


@_stands_for(np.select)
def select(p: Program, condlist: Any, choicelist: Any, default: Any = 0) -> Column:
    tests = [numbers.as_bools(p, condition) for condition in condlist]
    choices = [*choicelist, default]
    if not any(isinstance(choice, Column) for choice in choices):
        dtype = np.select([np.ones(1, bool)] * len(tests), choicelist, default).dtype
        choices = [np.array(c, dtype)[()] if str(dtype) in NUMBERS else c for c in choices]
    pairs = list(zip(tests, choices[:-1], strict=True))

    def build(*values: Any) -> Column:
        samples = list(map(numbers.sample, values))
        dtype = numbers.dtype_of(
            lambda: np.select([np.ones(2, bool)] * len(tests), samples[:-1], samples[-1])
        )
        value = numbers.cast(p, values[-1], dtype)
        for test, choice in reversed(list(zip(tests, values[:-1], strict=True))):
            value = p.call(items.choose, test.value, numbers.cast(p, choice, dtype), value)
        return Column(value, (dtype,), is_array=True)

    if all(c.holds_numbers if isinstance(c, Column) else numbers.is_number(c) for c in choices):
        return numbers.by_dtype(p, build, *choices)
    result: Any = choices[-1]
    for test, choice in reversed(pairs):
        result = operations.select(p, test, choice, result)
    is_sure = all(type(choice) is str for choice in choices)
    return result.like(result.value, NEW_TEXT) if is_sure else result  # type: ignore[no-any-return]


@_stands_for(np.nan_to_num)
def nan_to_num(p: Program, x: Column, *, nan: Any = 0.0) -> Column:
    p.call(items.require, p.call(operator.not_, operations.ufunc(p, "isinf", x).value))
    return replace(operations.fillna(p, numbers.as_numbers(p, x), float(nan)), is_array=True)


@_stands_for(pd.to_numeric)
def to_numeric(p: Program, arg: Column, errors: str = "raise") -> Column:
    if arg.holds_numbers:
        return view(arg, arg.is_array)
    coerces = {"raise": False, "coerce": True}[errors]
    text = as_text(p, arg, "pandas.to_numeric").value
    return numbers.loose(p, arg, p.call(items.parsed_number, text, coerces))


@_stands_for(pd.cut)
def cut(
    p: Program,
    x: Column,
    bins: Any,
    right: bool = True,
    labels: Any = None,
    include_lowest: bool = False,
) -> Column:
    if type(bins) not in (list, tuple) or type(labels) not in (list, tuple) or x.is_array:
        raise UnsupportedError("pandas.cut is compiled only with lists of bins and labels")
    pd.cut(pd.Series([0]), bins, right, labels, include_lowest=include_lowest)
    edges = tuple(map(float, bins))
    is_exact = all(abs(edge) < items.EXACT or math.isinf(edge) for edge in edges)
    if not (is_exact and all(itertools.starmap(operator.lt, itertools.pairwise(edges)))):
        raise UnsupportedError("pandas.cut is not compiled with these bins")
    if any(type(label) is not str for label in labels) or "float32" in x.forms:
        raise UnsupportedError("pandas.cut is compiled only with strings as labels, and no float32")
    number = numbers.as_numbers(p, x, "pandas.cut").value
    value = p.call(items.bin_of, number, edges, tuple(labels), bool(right), bool(include_lowest))
    return Column(value, (FINAL,))


@_stands_for(zip)
def zipped(p: Program, *columns: Any, strict: bool = False) -> Rows:
    return Rows(Each(p.call(items.pack, *(each_of(p, column).sure(p) for column in columns))))


@_stands_for(map)
def mapped(p: Program, function: Any, column: Any, /) -> Rows:
    return Rows(each_of(p, column).through(p, function))


@_stands_for(list)
def as_list(p: Program, column: Any, /) -> list[Each]:
    return [each_of(p, column)]


def apply(p: Program, column: Column, func: Any, args: Any = (), **keywords: Any) -> Column:
    if isinstance(func, np.ufunc) and not args and not keywords:
        return operations.ufunc(p, func.__name__, column)
    if type(func) in (str, list, dict) or {"by_row", "convert_dtype"} & set(keywords):
        raise UnsupportedError("Series.apply is compiled only with a function")
    if column.form == DATETIME and reads_only(func, times.SHARED_WITH_TIMESTAMP, set()):
        column = Column(p.call(items.present, column.value), (OBJECTS,), is_given=True)
    function = functools.partial(func, **keywords) if keywords else func
    return series(p, [each_of(p, column).through(p, function, *args)])


def map_(p: Program, column: Column, func: Any, na_action: str | None = None) -> Column:
    skips = {None: False, "ignore": True}[na_action]
    if type(func) is dict:
        return operations.looked_up(p, column, func)
    if not skips:
        return (
            apply(p, column, func)
            if column.form == DATETIME
            else series(p, mapped(p, func, column))
        )
    result = p.name()
    with p.when(p.call(items.is_missing, column.value)):
        p.assign(result, None)
    with p.when(None):
        p.assign(result, each_of(p, column).through(p, func).item)
    return series(p, [Each(result)])


METHODS: dict[str, Callable[..., Any]] = {
    **operations.METHODS,
    "apply": apply,
    "map": map_,
    "tolist": as_list,
    "to_list": as_list,
    "to_numpy": array,
}
ARRAY_METHODS = ("astype", "clip", "copy", "round", "tolist")
