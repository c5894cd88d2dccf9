"""One operation of a pandas UDF's own code: done to constants, or written for a series."""

import builtins
import datetime
import functools
import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from types import BuiltinFunctionType
from typing import Any

import numpy as np
import pandas as pd

from ..identity import describe
from ..library import ufuncs
from ..lookup import DATA
from ..steps import UnsupportedError
from . import functions, operations, text, times
from .frames import Chosen, Frame, among_chosen
from .functions import Index, Length, Repeated
from .program import DATETIME, TIMEDELTA, Column, Program, Symbol, refuse_form
from .rows import Each, Rows

_CONTAINERS: tuple[type, ...] = (
    list,
    tuple,
    set,
    frozenset,
    dict,
    type({}.keys()),
    type({}.values()),
    type({}.items()),
)
_PURE = (
    *(abs, all, any, bool, chr, dict, divmod, enumerate, float, format, frozenset, int, len, list),
    *(max, min, ord, pow, range, repr, reversed, round, set, sorted, str, sum, tuple, zip),
    *(re.compile, re.escape, datetime.date, datetime.datetime, datetime.timedelta),
    *(np.array, np.float32, np.float64, np.int32, np.int64, pd.Timedelta, pd.Timestamp),
)
_READS = ("copy", "count", "get", "index", "items", "keys", "values")
_CHANGES = ("add", "append", "extend", "insert", "update")
_UNARY = {"neg": "negative", "pos": "positive", "invert": "invert"}


@dataclass(eq=False, repr=False)
class Member(Symbol):
    """An accessor such as `str`, or a method that is yet to be called."""

    owner: Any
    name: str


def leaves(value: Any, depth: int = 0) -> list[Any]:
    if type(value) not in _CONTAINERS:
        return [value]
    if depth > 32:
        raise UnsupportedError("a constant is nested too deeply")
    parts = value.items() if type(value) is dict else value
    return [leaf for part in parts for leaf in leaves(part, depth + 1)]


def _is_plain(value: Any) -> bool:
    """Whether using it runs none of the user's code."""
    if type(value) is np.ndarray:
        return bool(value.dtype != object)
    kinds = (*DATA, re.RegexFlag, pd.Timestamp, pd.Timedelta, enumerate, zip)
    return type(value) in kinds or isinstance(value, np.number | np.bool_ | Column)


class Values:
    def __init__(self, p: Program) -> None:
        self.p = p
        self._made: dict[int, Any] = {}  # containers and iterators, which the code may change

    def made(self, value: Any) -> Any:
        self._made[id(value)] = value
        return value

    def freeze(self) -> None:
        """What exists now will outlive a batch."""
        self._made.clear()

    def require_own(self, value: Any) -> None:
        if id(value) not in self._made:
            raise UnsupportedError(f"it changes a {type(value).__name__} that outlives a batch")

    def constant(self, function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """A container may hold columns, which refuse to be looked at."""
        for leaf in leaves((arguments, keywords)):
            if isinstance(leaf, enumerate | zip):
                self.require_own(leaf)
            elif isinstance(leaf, Symbol) and not isinstance(leaf, Column):
                raise UnsupportedError("this use of a whole series is not elementwise")
            elif not _is_plain(leaf):
                raise UnsupportedError(f"{describe(leaf)} is not compiled outside apply")
        return function(*arguments, **keywords)

    def operate(self, name: str, *operands: Any) -> Any:
        """One of the neutral form's operations."""
        owner, _, verb = name.rpartition(".")
        if owner in ("list", "set"):
            return self.method(operands[0], verb, *operands[1:])
        if not owner and hasattr(builtins, name):
            return self.call(getattr(builtins, name), *operands)
        if name == "enumerate.start":
            return self.constant(operator.index, *operands or (0,))
        if name == "operator.concat_all":
            return self.constant("".join, operands)
        if owner != "operator":
            raise UnsupportedError(f"{name} is not compiled outside apply")
        if verb in ("is_", "is_not"):
            if not any(each is None or type(each) is bool for each in operands):
                raise UnsupportedError("`is` is compiled only with None, True and False")
            return getattr(operator, verb)(*operands)
        if verb in ("getitem", "getslice"):
            subject, *key = operands
            return self._item(subject, slice(*key) if verb == "getslice" else key[0], key)
        return self._set_item(*operands) if verb == "setitem" else self._operator(verb, operands)

    def _operator(self, verb: str, operands: tuple[Any, ...]) -> Any:
        if any(isinstance(each, Chosen) for each in operands):
            plain = verb if verb in (*ufuncs.OPERATORS, *_UNARY) else verb.removeprefix("i")
            return among_chosen(lambda *columns: self._operator(plain, columns), *operands)
        if verb == "mul" and type(operands[0]) is list and isinstance(operands[1], Length):
            (value,) = operands[0]
            return Repeated(value)
        if not any(isinstance(each, Column) for each in operands):
            tests_length = isinstance(operands[0], Length) and verb in ("eq", "ne", "gt")
            if tests_length and self.constant(operator.eq, operands[1], 0):
                return verb != "eq"  # Spark sends no empty batch
            changes = verb.startswith(("del", "set")) or (verb.startswith("i") and verb != "invert")
            if changes and type(operands[0]) in (list, set, dict, np.ndarray):
                self.require_own(operands[0])
            result = self.constant(getattr(operator, verb), *operands)
            return result if changes else self.made(result)
        plain = next((name for name in ufuncs.OPERATORS if verb == f"i{name.rstrip('_')}"), verb)
        name = ufuncs.OPERATORS.get(plain) or _UNARY.get(plain)
        if not name:
            raise UnsupportedError("this use of a whole series is not elementwise")
        result = operations.ufunc(self.p, name, *operands, real=getattr(operator, plain))
        target = operands[0]
        if plain == verb or not isinstance(target, Column):
            return result
        if target.is_array and (result.forms != target.forms or not result.is_array):
            raise UnsupportedError("an operator that changes an array's dtype is not compiled")
        return self._become(target, result)

    def _become(self, column: Column, new: Column) -> Column:
        if column.is_shared:
            raise UnsupportedError("it changes a series or array that is shared: change a copy")
        self.require_own(column)
        for field in fields(Column):
            setattr(column, field.name, getattr(new, field.name))
        return column

    def _item(self, subject: Any, key: Any, parts: list[Any]) -> Any:
        if isinstance(subject, Member) and subject.name == "str":
            if isinstance(key, slice):
                return text.call(self.p, subject.owner, "slice", *parts)
            return text.call(self.p, subject.owner, "get", key)
        if isinstance(subject, Frame):
            return subject.column(key)
        subject = (
            subject.owner if isinstance(subject, Member) and subject.name == "loc" else subject
        )
        if isinstance(subject, Column) and isinstance(key, Column) and key.form == "bool":
            return Chosen(operations.copy(self.p, subject), key.value)
        if isinstance(subject, Column | Member):
            raise UnsupportedError("choosing some items of a series is not elementwise")
        return self.constant(lambda container, *_: container[key], subject, *parts)

    def _set_item(self, subject: Any, key: Any, value: Any) -> None:
        if isinstance(subject, Member) and subject.name == "loc":
            subject = subject.owner
        if isinstance(subject, Frame) and type(key) is str and not subject.column_at:
            subject.columns[key] = functions.series(self.p, value, Index())
            return
        if not isinstance(subject, Column):
            self.require_own(subject)
            self.constant(lambda _: operator.setitem(subject, key, value), key)
            return
        if isinstance(value, Chosen) and isinstance(key, Column) and value.mask == key.value:
            value = value.column
        elif isinstance(value, Column) and (subject.is_array or value.is_array):
            raise UnsupportedError("assigning an array to some of the items is not elementwise")
        chosen = operations.condition_of(self.p, key)
        self._become(subject, operations.put(self.p, subject, chosen, value, widens=False))

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Member) and owner.name == "dt" and name not in times.METHODS:
            return times.field(self.p, owner.owner, name)
        if isinstance(owner, Frame) and not hasattr(pd.DataFrame, name):
            return owner.column(name)
        if not isinstance(owner, Column) or owner.is_array:
            is_data = _is_plain(owner) and not isinstance(owner, Column)
            if is_data and not callable(found := getattr(owner, name)):
                return found
        elif name == "values":
            return functions.view(owner, is_array=True)
        elif name in ("index", "empty"):
            return Index() if name == "index" else False
        elif name == "dt" and owner.form not in (DATETIME, TIMEDELTA):
            refuse_form("Series.dt", owner)
        return Member(owner, name)

    def method(self, owner: Any, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(owner, Column):
            if name not in (functions.ARRAY_METHODS if owner.is_array else functions.METHODS):
                kind = "ndarray" if owner.is_array else "Series"
                raise UnsupportedError(f"{kind}.{name} is not elementwise, or is not compiled")
            return functions.METHODS[name](self.p, owner, *arguments, **keywords)
        if isinstance(owner, Frame) and name == "apply":
            return functions.series(self.p, [owner.each_row(self.p, *arguments, **keywords)])
        if isinstance(owner, Member) and owner.name == "str" and not owner.owner.is_array:
            return text.call(self.p, owner.owner, name, *arguments, **keywords)
        if isinstance(owner, Member) and owner.name == "dt" and name in times.METHODS:
            return times.call(self.p, owner.owner, name, *arguments, **keywords)
        if isinstance(owner, Symbol):
            raise UnsupportedError(f"the method {name} is not elementwise, or is not compiled")
        if type(owner) in (list, set, dict) and name in _CHANGES:
            self.require_own(owner)
        elif type(owner) not in DATA or (type(owner) in (list, set, dict) and name not in _READS):
            raise UnsupportedError(f"the method {name} is not compiled outside apply")
        if name in ("timestamp", "astimezone", "today", "now", "utcnow"):
            raise UnsupportedError(f"the method {name} is not compiled outside apply")
        result = self.constant(
            lambda *_: getattr(owner, name)(*arguments, **keywords), owner, arguments, keywords
        )
        return result if name == "get" else self.made(result)

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Of a function that is not the user's."""
        if isinstance(function, Member):
            return self.method(function.owner, function.name, *arguments, **keywords)
        given = [*arguments, *keywords.values()]
        terms = given[0] if function is sum and len(given) == 1 and type(given[0]) is list else ()
        if any(isinstance(each, Column) for each in terms):
            return functools.reduce(lambda *pair: self._operator("add", pair), given[0], 0)
        looks_inside = function is pd.DataFrame or function is np.select
        kinds = Symbol if looks_inside else Each | Rows
        if any(isinstance(each, Symbol) for each in given) or any(
            isinstance(leaf, kinds) for leaf in leaves(given)
        ):
            if isinstance(function, np.ufunc) and not keywords:
                ufunc = functools.partial(operations.ufunc, self.p, function.__name__)
                is_chosen = any(isinstance(each, Chosen) for each in given)
                return among_chosen(ufunc, *arguments) if is_chosen else ufunc(*arguments)
            for real, stand_in in functions.FUNCTIONS:
                if real is function:
                    return stand_in(self.p, *arguments, **keywords)
            name = getattr(function, "__name__", describe(function))
            raise UnsupportedError(f"{name} of a series is not elementwise, or is not compiled")
        is_math = type(function) is BuiltinFunctionType and function.__self__ is math
        is_ufunc = isinstance(function, np.ufunc) and len(given) == function.nin
        if not (is_math or is_ufunc or any(function is pure for pure in _PURE)):
            raise UnsupportedError(f"{describe(function)} is not compiled outside apply")
        if function is pd.Timestamp and not re.fullmatch(r"\d{4}-.*|\d+", str(given[0])):
            raise UnsupportedError("this pandas.Timestamp may read the clock")
        result = self.constant(function, *arguments, **keywords)
        result = list(result) if function is reversed else result
        return result if function in (min, max, sum) else self.made(result)
