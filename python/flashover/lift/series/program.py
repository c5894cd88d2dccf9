"""The function of one row that stands for a pandas UDF, while it is being written."""

import keyword
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

from ..registry import builtin, defer
from ..steps import UnsupportedError

INTEGERS = ("int8", "int16", "int32", "int64")
FLOATS = ("float32", "float64")
NUMBERS = ("bool", *INTEGERS, *FLOATS)

# The other forms. In a row, a missing number is NaN, and any other missing value is None.
STR = "str"  # pandas' own dtype of strings, from its version 3 on
TEXT = "text"  # strings of that dtype or as objects
FLAGS = "flags"  # bool, or objects if one was ever missing
INFERRED = "inferred"  # what a function gave, with the dtype that pandas finds for the whole batch
OBJECTS = "objects"
FINAL = "final"  # of an extension dtype, whose operations are not compiled
DATETIME, TIMEDELTA = "datetime", "timedelta"

Traced = TypeVar("Traced", bound=Callable[..., Any])


@dataclass(frozen=True)
class Name:
    """A variable of the row's function."""

    text: str


class Symbol:
    """Stands for something of a whole batch, at which Python's own operations must not look."""

    def _refuse(self, *_: Any) -> NoReturn:
        raise UnsupportedError("this use of a whole series is not elementwise")

    __bool__ = __len__ = __iter__ = __getitem__ = __eq__ = __repr__ = __array__ = _refuse
    __hash__: Any = _refuse


@dataclass(eq=False, repr=False)
class Column(Symbol):
    """A Series, or with `is_array` an ndarray, with an item for each row.

    With two forms, the batch has an integer dtype or a float one. The row's value tells which,
    unless the column `is_loose`: then an int may be either, and only a float is certain."""

    value: Name
    forms: tuple[str, ...]
    is_array: bool = False
    is_loose: bool = False
    was_missing: Name | None = None  # whether this row has made objects of a batch of bools
    is_given: bool = False  # it is an argument, so its missing values are as Arrow made them
    is_shared: bool = False  # a change to it may show elsewhere

    @property
    def form(self) -> str:
        return self.forms[0]

    @property
    def holds_numbers(self) -> bool:
        return self.form in NUMBERS

    @property
    def holds_text(self) -> bool:
        return self.form in (STR, TEXT)

    def like(self, value: Name, *forms: str, is_loose: bool = False) -> "Column":
        return Column(value, forms or self.forms, self.is_array, is_loose)


class Program:
    def __init__(self) -> None:
        # Whether a row's answer counts only if no other row of Spark's batch defers.
        self.needs_whole_batches = False
        self._lines: list[str] = []
        self._constants: dict[str, Any] = {}
        self._count = 0
        self._indent = 1

    def name(self) -> Name:
        self._count += 1
        return Name(f"v{self._count}")

    def call(self, function: Any, *arguments: Any) -> Name:
        """Each of these is a Name, or any constant."""
        return self.call_with(function, arguments, {})

    def call_with(self, function: Any, arguments: Sequence[Any], keywords: dict[str, Name]) -> Name:
        for name in keywords:
            if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
                raise UnsupportedError("a name that is not an identifier is not compiled")
        result = self.name()
        named = (f"{name}={value.text}" for name, value in keywords.items())
        listed = ", ".join([*map(self._text, arguments), *named])
        self._write(f"{result.text} = {self._text(function)}({listed})")
        return result

    def record(self, fields: dict[str, Name]) -> Name:
        """A Row."""
        return self.call_with(builtin("Row"), (), fields)

    def assign(self, to: Name, value: Any) -> None:
        self._write(f"{to.text} = {self._text(value)}")

    def value(self, value: Any) -> Name:
        result = self.name()
        self.assign(result, value)
        return result

    def defer(self) -> None:
        self._write(f"{self._text(defer)}()")

    @contextmanager
    def when(self, condition: Name | None) -> Iterator[None]:
        """An `if`, or with None its `else`."""
        self._write(f"if {condition.text}:" if condition else "else:")
        self._indent += 1
        try:
            yield
        finally:
            self._indent -= 1

    def function(self, parameters: list[Name], result: Name) -> Callable[..., Any]:
        """The text has nothing but names. The function is only ever lifted."""
        head = f"def row({', '.join(name.text for name in parameters)}):"
        namespace = {"__name__": __name__, **self._constants}
        exec("\n".join([head, *self._lines, f" return {result.text}"]), namespace)
        function: Callable[..., Any] = namespace["row"]
        return function

    def _write(self, line: str) -> None:
        self._lines.append(" " * self._indent + line)

    def _text(self, value: Any) -> str:
        if isinstance(value, Name):
            return value.text
        name = f"c{len(self._constants)}"
        self._constants[name] = value
        return name


def refuse_form(what: str, column: Column) -> NoReturn:
    words = {STR: "strings", TEXT: "strings", FLAGS: "booleans", FINAL: "an extension dtype"}
    held = "objects" if column.form == INFERRED else words.get(column.form, column.form)
    raise UnsupportedError(f"{what} of a series of {held} is not compiled")
