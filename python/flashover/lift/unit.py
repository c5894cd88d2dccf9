"""Gathers a function, and all that it reaches, into a unit."""

import decimal
import hashlib
import importlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from . import registry
from .bytecode import VERSION, VERSIONS
from .constants import Constants, LimitError, forward_to
from .foreign import numpy_raises
from .lookup import Lookup
from .notation import Node, quoted, write
from .steps import NEVER_RAISE, Const, Register, Routine, Source
from .translate import translate

MAX_BYTECODE = 200_000
# A name under one of these is no method: the lifter reads a module's attributes itself.
_ONLY_MODULES = sys.stdlib_module_names - {"datetime", "decimal", "time"}


@dataclass(frozen=True)
class Unit:
    text: str  # in ASCII
    modules: dict[str, str]  # the user's imported modules that it draws on, with fingerprints


def lift(*chain: Callable[..., Any], has_vectors: bool = False) -> Unit:
    """Each later function takes the result of the one before. `has_vectors` if ML vectors cross.

    What cannot be lifted is in the unit as `unsupported`, with the reason."""
    lookup = Lookup(chain)
    main = chain[0] if type(chain[0]) is FunctionType else forward_to(chain[0])
    for function in chain[1:]:
        main = _then(main, function)
    return unit_of(main, lookup, has_vectors)


def unit_of(main: Any, lookup: Lookup, has_vectors: bool = False) -> Unit:
    try:
        if VERSION not in VERSIONS:
            raise LimitError(f"Python {VERSION[0]}.{VERSION[1]} is not supported")
        if not _has_default_decimal_context():  # a decimal may arrive as an argument, unmentioned
            raise LimitError("a module that it imports changes the context of decimal")
        parts = _Builder(lookup).build(main, has_vectors)
    except LimitError as reason:
        parts = [("main", ("unsupported", quoted(str(reason)))), ("codes",), ("library",)]
    modules = {name: fingerprint(name) for name in sorted(lookup.modules)}
    return Unit(write(("unit", ("python", *VERSION), *parts)), modules)


def fingerprint(module: str) -> str:
    """A digest of the file that the module of this name is imported from; "" if there is none."""
    spec = importlib.import_module(module).__spec__
    read = getattr(spec and spec.loader, "get_data", None)
    if not (spec and spec.has_location and read):
        return ""
    return hashlib.sha256(read(spec.origin)).hexdigest()


def _has_default_decimal_context() -> bool:
    context = decimal.getcontext()
    traps = {signal for signal, is_set in context.traps.items() if is_set}
    numbers = (context.prec, context.Emin, context.Emax, context.capitals, context.clamp)
    return (
        numbers == (28, -999999, 999999, 1, 0)
        and context.rounding == decimal.ROUND_HALF_EVEN
        and traps == {decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow}
    )


def _then(first: Callable[..., Any], second: Callable[..., Any]) -> Callable[..., Any]:
    def chain(*arguments: Any) -> Any:
        return second(first(*arguments))

    return chain


class _Builder:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._constants = Constants(lookup, self._index_of)
        self._indexes: dict[Source | Routine, int] = {}
        self._sources: list[Source | Routine] = []
        self._attributes: set[str] = set()
        self._size = 0

    def build(self, main: Callable[..., Any], has_vectors: bool) -> list[Node]:
        if has_vectors:
            self._constants.builtins |= {registry.NUMPY, "vector.from_sql", "vector.to_sql"}
        entry = self._constants.node(main)
        codes: list[Node] = []
        library: dict[str, Node] = {}
        while True:
            while len(codes) < len(self._sources):
                source = self._sources[len(codes)]
                routine = translate(source, self._lookup) if isinstance(source, Source) else source
                codes.append(self._code(routine))
            reached = [e for e in registry.entries().values() if self._reaches(e)]
            added = [entry for entry in reached if entry.name not in library]
            library |= {entry.name: self._entry(entry) for entry in added}
            if not self._constants.add_attributes(self._attributes) and not added:
                break
        if registry.NUMPY in self._constants.builtins and numpy_raises():
            raise LimitError("a module that it imports changes NumPy's handling of errors")
        return [("main", entry), ("codes", *codes), ("library", *library.values())]

    def _entry(self, entry: registry.Entry) -> Node:
        function = self._constants.node(entry.function)
        return quoted(entry.name), function, *["by-type"] * entry.is_numpys

    def _index_of(self, source: Source | Routine) -> int:
        if source not in self._indexes:
            self._size += len(source.code.co_code if isinstance(source, Source) else source.steps)
            if self._size > MAX_BYTECODE:
                raise LimitError(f"it reaches more than {MAX_BYTECODE} bytes of bytecode")
            self._indexes[source] = len(self._sources)
            self._sources.append(source)
        return self._indexes[source]

    def _reaches(self, entry: registry.Entry) -> bool:
        if entry.is_numpys and registry.NUMPY not in self._constants.builtins:
            return False
        name = entry.name.removeprefix("numpy:")
        names = [name, *entry.reached_by]
        if name.startswith("operator."):  # operator.iadd goes on to operator.add
            names.append(f"operator.i{name.removeprefix('operator.').rstrip('_')}")
        return any(map(self._is_mentioned, names))

    def _is_mentioned(self, name: str) -> bool:
        owner, dot, member = name.rpartition(".")
        builtins = self._constants.builtins
        may_be_read = owner in builtins or owner.partition(".")[0] not in _ONLY_MODULES
        return name in builtins or (bool(dot) and may_be_read and member in self._attributes)

    def _code(self, routine: Routine) -> Node:
        numbers = {register: at for at, register in enumerate(routine.arguments)}

        def convert(operand: Any) -> Node:
            if isinstance(operand, tuple):
                return tuple(map(convert, operand))
            if isinstance(operand, Register):
                return numbers.setdefault(operand, len(numbers))
            if isinstance(operand, Const):
                return self._constants.node(operand.value)
            return self._index_of(operand) if isinstance(operand, Source) else operand

        for step in routine.steps:
            if step.name == "op":
                self._constants.builtins.add(step.operands[0].decode())
            elif step.name in ("attribute", "method"):
                self._attributes.add(step.operands[1].decode())
        free = convert(("free", *routine.free))
        body = convert(("body", *_instructions(routine)))
        flags = ["generator"] * routine.is_generator + ["library"] * routine.is_library
        head = ("registers", len(numbers)), ("parameters", *routine.parameters)
        return "code", quoted(routine.name), *head, free, *flags, body


def _instructions(routine: Routine) -> Iterator[tuple[Any, ...]]:
    labels = {s.target: at for at, s in enumerate(s for s in routine.steps if s.name == "label")}
    line, handler = 0, None
    for step in routine.steps:
        if step.line != line and step.name not in ("label", "jump"):
            line = step.line
            yield "line", line
        if step.handler != handler and step.name not in NEVER_RAISE:
            handler = step.handler
            yield ("handler",) if handler is None else ("handler", labels[handler])
        if step.name == "unpack":
            yield step.name, *step.operands, *step.results
        else:
            target = () if step.target is None else (labels[step.target],)
            yield step.name, *step.results, *step.operands, *target
