"""The parts of Python's library that are written in Python, and compiled along with a UDF.

Every file in library/ is loaded. Its functions are lifted like the user's, and never run:

    @implements("list.sort")
    def sort(self: Any, *, key: Any) -> None:
        builtin("list.sort_by")(self, [key(item) for item in self])

The compiler uses one when no row of its tables accepts a call's arguments. They may use helpers,
constants and the standard library, but not `**keywords` or recursion.
"""

import functools
import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Entry:
    name: str
    function: Callable[..., Any]
    reached_by: tuple[str, ...]
    is_numpys: bool = False


@dataclass(frozen=True)
class Builtin:
    name: str


@dataclass(frozen=True, eq=False)
class Computed:
    """A constant that is costly to make, and so is made only for a unit that uses it."""

    make: Callable[[], Any]


NUMPY = "numpy"  # is among a unit's builtins if it may hold NumPy's values
_ENTRIES: dict[str, Entry] = {}

# The default of a parameter for which None is a value like any other. Test it with `is`.
ABSENT: Any = Builtin("absent")
# A generator returns this where Python's iterator would do more if it were asked again.
UNFINISHED: Any = Builtin("unfinished")


def implements(
    *names: str, reached_by: tuple[str, ...] = (), is_numpys: bool = False
) -> Callable[[Function], Function]:
    """Registers a builtin ("itertools.chain"), a method ("list.sort") or an attribute ("@a.b").

    A unit includes it if its code mentions the builtin, or a method or attribute of that last name.
    For one that the compiler calls by itself, `reached_by` has the builtins and the ".method" names
    whose mention brings it in. The reference page lists those that have a docstring.
    """

    def register(function: Function) -> Function:
        for name in names:
            if name in _ENTRIES:
                raise ValueError(f"{name} is implemented twice")
            _ENTRIES[name] = Entry(name, function, reached_by, is_numpys)
        return function

    return register


def numpys(*names: str, always: bool = False) -> Callable[[Function], Function]:
    """Registers a function that only a unit with NumPy's values includes; `always`, or if named.

    It is compiled for each type of its first arguments in turn. "numpy:NAME" takes the calls of
    NAME that have one of those values as an argument, and "plain:NAME" passes it by."""
    return implements(*names, reached_by=(NUMPY,) * always, is_numpys=True)


def builtin(name: str) -> Any:
    """The compiler's rows of that name. Call this with a literal, anywhere in a library file."""
    return Builtin(name)


def defer() -> NoReturn:
    """Leaves the row to Python."""
    raise NotImplementedError("only compiled code can defer")


def refuse(reason: str) -> NoReturn:
    """Stops compiling if this call can run. Call it with a literal."""
    raise NotImplementedError(reason)


@functools.cache
def entries() -> dict[str, Entry]:
    package = importlib.import_module(".library", __package__)
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f".{module.name}", package.__name__)
    return _ENTRIES
