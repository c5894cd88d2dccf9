"""Turns Python objects into the neutral form's constants."""

import decimal
import functools
import json
from collections.abc import Callable, Iterable
from types import FunctionType, MethodType, ModuleType
from typing import Any

from .foreign import is_numpy_value, numpy_constant
from .identity import WRITES, describe, effect_of, home_of, is_class, library_name
from .lookup import DATA, Getter, Lookup, Method, Refusal
from .notation import Node, quoted
from .registry import NUMPY, Computed
from .scalars import SCALARS
from .steps import Const, Routine, Source, UnsupportedError

MAX_CONSTANT_BYTES = 16 << 20
MAX_DEPTH = 32
_BYTES_PER_VALUE = 16

_EXCEPTIONS = {
    json.JSONDecodeError: "JSONDecodeError",
    decimal.InvalidOperation: "InvalidOperation",
}
# With one of these, an object would not behave as the compiler assumes.
_SPECIAL_METHODS = {"__bool__", "__len__", "__getattr__", "__iter__", "__getitem__"}


class LimitError(Exception):
    """The whole unit is refused, with this reason."""


class Constants:
    def __init__(self, lookup: Lookup, index_of: Callable[[Source | Routine], int]) -> None:
        self._lookup, self._index_of = lookup, index_of
        self.builtins: set[str] = set()
        self._objects: list[tuple[Any, list[Node], set[str], int]] = []
        self._forwarders: dict[int, Callable[..., Any]] = {}
        self._size = 0

    def node(self, value: Any, depth: int = 0) -> Node:
        try:
            return self._convert(value, depth)
        except UnsupportedError as reason:
            return "message" if str(reason).endswith(WRITES) else "unsupported", quoted(str(reason))

    def add_attributes(self, names: set[str]) -> bool:
        """Gives every object those of these attributes that it has. Whether there was any to do."""
        work = [(entry, sorted(names - entry[2])) for entry in self._objects]
        for (owner, node, done, depth), missing in work:
            done.update(missing)
            for name in missing:
                try:
                    found = self._lookup.attribute(owner, name)
                except UnsupportedError as reason:
                    found = Const(Refusal(str(reason)))
                assert found
                node.append((quoted(name), self.node(found.value, depth + 1)))
        return any(missing for _, missing in work)

    def _convert(self, value: Any, depth: int) -> Node:
        kind = type(value)
        self._size += _BYTES_PER_VALUE + (len(value) if kind in (str, bytes) else 0)
        if self._size > MAX_CONSTANT_BYTES:
            raise LimitError(f"its constants take more than {MAX_CONSTANT_BYTES >> 20} MB")
        if depth > MAX_DEPTH:
            raise UnsupportedError(f"a constant is nested more than {MAX_DEPTH} deep")
        if kind in SCALARS:
            return SCALARS[kind](value)
        if kind in (tuple, list, set, frozenset, dict):
            return kind.__name__, *(self._convert(item, depth + 1) for item in _parts(value))
        if is_numpy_value(value):
            self.builtins.add(NUMPY)
            return numpy_constant(value, lambda part: self._convert(part, depth + 1))
        if kind is Computed:
            return self._convert(value.make(), depth)
        if kind is Routine:
            return "function", self._index_of(value)
        if kind is Refusal:
            raise UnsupportedError(value.reason)
        if kind is Getter:
            raise UnsupportedError("a property of an object that varies by row is not compiled")
        if is_class(value) and issubclass(value, BaseException):
            return _exception(value)
        if name := library_name(value):
            return self._builtin(name)
        return self._callable(value, depth) or self._object(value, depth)

    def _builtin(self, name: str) -> Node:
        if effect := effect_of(name):
            raise UnsupportedError(effect)
        self.builtins.add(name)
        if name.startswith(("numpy.", "pyspark.ml.")):
            self.builtins.add(NUMPY)
        return "builtin", quoted(name)

    def _callable(self, value: Any, depth: int) -> Node | None:
        if _is_special(type(value)):
            return None
        runs = self._lookup.callable(value)
        if type(runs) is FunctionType:
            return self._function(runs, None, depth)
        if type(runs) is MethodType and type(runs.__func__) is FunctionType:
            return self._function(runs.__func__, Const(runs.__self__), depth)
        if type(runs) in (functools.partial, Method):
            forwarder = self._forwarders.setdefault(id(value), forward_to(value))
            return self._callable(forwarder, depth)
        return None

    def _function(self, function: FunctionType, receiver: Const | None, depth: int) -> Node:
        source, defaults = source_of(function, receiver, self._lookup)
        return (
            "function",
            self._index_of(source),
            *((quoted(name), self.node(value, depth + 1)) for name, value in defaults.items()),
        )

    def _object(self, value: Any, depth: int) -> Node:
        kind = type(value)
        if kind is ModuleType:
            name = value.__name__
        elif self._lookup.has_plain_attributes(kind) and not _is_special(kind):
            name = describe(value)
        else:
            raise UnsupportedError(self._lookup.reason(value))
        node: list[Node] = ["object", quoted(name)]
        self._objects.append((value, node, set(), depth))
        return node


def source_of(
    function: FunctionType, receiver: Const | None, lookup: Lookup
) -> tuple[Source, dict[str, Any]]:
    """With the function's defaults."""
    code = function.__code__
    if not lookup.is_users(home_of(function)):
        raise UnsupportedError(lookup.reason(function))
    if receiver and not code.co_argcount:
        raise UnsupportedError(f"the method {function.__qualname__} has no self parameter")
    lookup.note(function.__globals__)
    cells = tuple(map(_captured, code.co_freevars, function.__closure__ or ()))
    namespaces = Const(function.__globals__), Const(function.__builtins__)
    names = reversed(code.co_varnames[bool(receiver) : code.co_argcount])
    defaults = dict(zip(names, reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    return Source(code, *namespaces, cells, receiver), defaults


def forward_to(target: Any) -> Callable[..., Any]:
    """A function of Python's own, for any callable."""

    def call(*arguments: Any) -> Any:
        return target(*arguments)

    return call


def _is_special(kind: type) -> bool:
    return any(
        base in DATA or not _SPECIAL_METHODS.isdisjoint(vars(base)) or _has_own_equality(base)
        for base in kind.__mro__
    )


def _has_own_equality(kind: type) -> bool:
    """The __eq__ that a dataclass is given never accepts a value of another class."""
    method = vars(kind).get("__eq__")
    if type(method) is not FunctionType:
        return False
    return "__dataclass_fields__" not in vars(kind) or method.__code__.co_filename != "<string>"


def _parts(container: Any) -> Iterable[Any]:
    if type(container) is dict:
        return (part for pair in container.items() for part in pair)
    # A set's order changes from one process to the next, which would defeat the caches.
    is_ordered = type(container) in (tuple, list)
    return list(container) if is_ordered else sorted(container, key=_sort_key)


def _sort_key(item: Any) -> str:
    if type(item) is tuple:
        return ",".join(map(_sort_key, item))
    return repr(item) if type(item) in SCALARS else ""


def _captured(name: str, cell: Any) -> tuple[str, Const]:
    try:
        return name, Const(cell.cell_contents)
    except ValueError:
        return name, Const(Refusal(f"the variable {name} has no value yet"))


def _exception(kind: type) -> Node:
    is_builtin = library_name(kind) == kind.__name__
    name = kind.__name__ if is_builtin else f"{kind.__module__}.{kind.__name__}"
    return "exception", quoted(_EXCEPTIONS.get(kind, name))
