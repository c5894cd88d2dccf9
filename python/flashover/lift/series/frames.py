"""A DataFrame that a UDF makes of its series, and the part of a series that a mask chooses."""

from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import pandas as pd

from ..bytecode import decode
from ..registry import builtin
from ..steps import UnsupportedError
from .numbers import converted
from .program import Column, Program, Symbol
from .rows import Each, each_of


@dataclass(eq=False, repr=False)
class Frame(Symbol):
    columns: dict[Any, Column]
    # Makes the column at a position, where the batch decides how many there are.
    column_at: Callable[[int], Column] | None = None

    def column(self, key: Any) -> Column:
        if self.column_at and type(key) is int and key >= 0:
            return self.column_at(key)
        if type(key) not in (str, int) or key not in self.columns:
            raise UnsupportedError("a DataFrame is compiled only for reading one of its columns")
        self.columns[key].is_shared = True
        return self.columns[key]

    def each_row(self, p: Program, function: Any, axis: Any = 0) -> Each:
        """DataFrame.apply. A row is a Series, so it has one dtype."""
        names = {name for name in self.columns if type(name) is str}
        attributes = {name for name in names if not hasattr(pd.Series, name)}
        if axis not in (1, "columns") or not reads_only(function, attributes, names):
            raise UnsupportedError(
                "DataFrame.apply is compiled for a function that reads a row's fields"
            )
        columns = list(self.columns.values())
        if any(column.holds_text for column in columns):
            values = [each_of(p, column).sure(p) for column in columns]
        elif all(c.holds_numbers and c.form != "bool" for c in columns) and any(
            column.form == "float64" for column in columns
        ):
            floats = [converted(p, column, "float64").value for column in columns]
            values = [p.call(builtin("numpy.float64"), value) for value in floats]
        else:
            raise UnsupportedError(
                "DataFrame.apply is compiled only with a column of text or floats"
            )
        fields = dict(zip(self.columns, values, strict=True))
        return Each(p.record({name: fields[name] for name in sorted(names)})).through(p, function)


@dataclass(eq=False, repr=False)
class Chosen(Symbol):
    """`column[mask]`, on its way to an assignment under the same mask."""

    column: Column
    mask: Any  # the Name of its value


def among_chosen(operation: Callable[..., Column], *operands: Any) -> Chosen:
    """It is done for every row, so the operation must be one that never fails."""
    masks = {
        each.mask if isinstance(each, Chosen) else None
        for each in operands
        if isinstance(each, Symbol)
    }
    columns = [each.column if isinstance(each, Chosen) else each for each in operands]
    if len(masks) > 1 or not all(c.holds_numbers for c in columns if isinstance(c, Column)):
        raise UnsupportedError("this use of some items of a series is not elementwise")
    return Chosen(operation(*columns), masks.pop())


def reads_only(function: Any, attributes: set[str], keys: set[str]) -> bool:
    """Whether it does nothing with its first argument but read these, so that a likeness serves."""
    if type(function) is not FunctionType or not function.__code__.co_argcount:
        return False
    code = function.__code__
    name, instructions = code.co_varnames[0], decode(code)

    def is_read(at: int) -> bool:
        first, second = instructions[at + 1], instructions[min(at + 2, len(instructions) - 1)]
        if first.name == "LOAD_ATTR":
            return first.operand in attributes
        is_key = first.name == "LOAD_CONST" and type(first.operand) is str and first.operand in keys
        return is_key and (second.name, second.operand) == ("BINARY_OP", "[]")

    loads = [
        at
        for at, i in enumerate(instructions)
        if i.name.startswith("LOAD_")
        and i.name not in ("LOAD_ATTR", "LOAD_CONST")
        and i.operand == name
    ]
    return name not in code.co_cellvars and all(map(is_read, loads))
