"""What a slot of the simulated stack may hold, besides a Register or a Const."""

from dataclasses import dataclass
from typing import Any

from .steps import Const, Register, Step

Value = Any


@dataclass(frozen=True)
class Filler:
    """A slot that only the interpreter needs."""


@dataclass(eq=False)
class Variable:
    register: Register
    known: Const | None = None  # the only value that it is ever given
    is_captured: bool = False  # it belongs to a function that has already returned


@dataclass(frozen=True)
class Shadow:
    """Lies under an inlined comprehension, in which `name` means this variable."""

    name: str
    variable: Variable


@dataclass(frozen=True)
class Cells:
    variables: tuple[Variable, ...]


@dataclass(frozen=True)
class Handling:
    """Lies under an `except` or `finally` clause."""

    exception: Register


@dataclass(frozen=True)
class Slice:
    bounds: tuple[Value, Value, Value]


@dataclass(frozen=True)
class Star:
    iterable: Value
    step: Step  # which walks it


@dataclass(frozen=True)
class Held:
    """A register, and how it was made: a call may then do without it."""

    register: Register


@dataclass(frozen=True)
class Attribute(Held):
    owner: Register
    name: str


@dataclass(frozen=True)
class Sequence(Held):
    items: tuple[Value, ...]
    is_tuple: bool


@dataclass(frozen=True)
class Mapping(Held):
    pairs: tuple[tuple[Value, Value], ...]


@dataclass(frozen=True)
class Function:
    """A nested function that is being put together."""

    code: Const
    cells: tuple[Variable, ...] = ()
    defaults: tuple[tuple[str, Value], ...] = ()


FILLER = Filler()


def plain(value: Value) -> Value:
    return value.register if isinstance(value, Held) else value
