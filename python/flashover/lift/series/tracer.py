"""Follows a pandas UDF's lifted code, with a Column in the place of each Series.

That code may branch and loop on constants alone, so one pass sees all that it does to any batch.
Only operations that are known to be pure are really done."""

import functools
import itertools
import warnings
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from types import CellType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any

from ..constants import source_of
from ..identity import effect_of, home_of, library_name
from ..library import items
from ..lookup import Lookup, Method, Refusal
from ..steps import Const, Register, Routine, Source, Step, UnsupportedError
from ..translate import translate
from .program import Column, Program, Symbol
from .rows import Each, Loop, Rows, each_of, listed, with_cells
from .values import Values

MAX_STEPS = 100_000
MAX_CALL_DEPTH = 40
_UNBOUND = object()


class RefusalError(Exception):
    """Its text names the function and the line."""


class SeriesLookup(Lookup):
    """Sees all of NumPy and pandas."""

    def _of_module(self, module: ModuleType, name: str) -> Any:
        if module.__name__ in ("numpy", "pandas") and name in vars(module):
            return vars(module)[name]
        return super()._of_module(module, name)


@dataclass(eq=False, repr=False)
class Batches(Symbol):
    """What a UDF of the iterator form is given. It is followed through one batch."""

    batch: Any
    draws: int = 0


@dataclass(eq=False)
class _Cell:
    value: Any = _UNBOUND
    is_lasting: bool = False  # it had its value before the first batch


@dataclass(eq=False, repr=False)
class _Closure(Symbol):
    source: Source
    cells: list[_Cell]
    defaults: dict[str, Any]


@dataclass
class _Frame:
    routine: Routine
    cells: dict[Register, _Cell] = field(default_factory=dict)

    def cell(self, register: Register) -> _Cell:
        return self.cells.setdefault(register, _Cell())

    def __getitem__(self, register: Register) -> Any:
        value = self.cell(register).value
        if value is _UNBOUND:
            raise UnsupportedError("a variable has no value, or has it from another row or batch")
        return value

    def __setitem__(self, register: Register, value: Any) -> None:
        if self.cell(register).is_lasting:
            raise UnsupportedError("a variable keeps state between batches")
        self.cell(register).value = value


class Tracer:
    def __init__(self, p: Program, lookup: SeriesLookup) -> None:
        self._p, self._lookup = p, lookup
        self._values = Values(p)
        self._translate = functools.cache(lambda source: translate(source, lookup))
        self._cells: list[_Cell] = []
        self._steps = self._depth = self._drains = 0

    def call(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(function, _Closure):
            return self._enter(
                function.source, function.cells, function.defaults, arguments, keywords
            )
        runs = self._lookup.callable(function)
        if type(runs) is functools.partial:
            return self.call(runs.func, [*runs.args, *arguments], runs.keywords | keywords)
        if type(runs) is Method:
            return self._method(runs.owner, runs.name, arguments, keywords)
        plain, receiver = (
            (runs.__func__, Const(runs.__self__)) if type(runs) is MethodType else (runs, None)
        )
        if type(plain) is FunctionType and self._lookup.is_users(home_of(plain)):
            source, defaults = source_of(plain, receiver, self._lookup)
            return self._enter(source, [], defaults, arguments, keywords)
        is_mapped = function is map and len(arguments) == 2 and type(arguments[1]) in (list, tuple)
        if is_mapped and not listed(arguments[1]):
            results = [self.call(arguments[0], [each], {}) for each in arguments[1]]
            return self._values.made(result for result in results)
        if effect := effect_of(library_name(function) or ""):
            raise UnsupportedError(effect)
        given, named = self._settled(arguments, keywords)
        return self._values.call(function, *given, **named)

    def _method(self, owner: Any, name: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(owner, Column) and name == "pipe":
            return self.call(arguments[0], [owner, *arguments[1:]], keywords)
        if member := self._member(owner, name):
            return self.call(member.value, arguments, keywords)
        given, named = self._settled(arguments, keywords)
        if name in ("apply", "map"):
            given, named = self._frozen(given), self._frozen(named)
        return self._values.method(owner, name, *given, **named)

    def _member(self, owner: Any, name: str) -> Const | None:
        """Of a module, or an object of the user's."""
        is_plain = type(owner) is ModuleType or self._lookup.has_plain_attributes(type(owner))
        found = self._lookup.attribute(owner, name) if is_plain else None
        return found and Const(_usable(found.value))

    def _settled(self, arguments: list[Any], keywords: dict[str, Any]) -> tuple[Any, Any]:
        def settle(value: Any) -> Any:
            return self._frozen(value) if isinstance(value, _Closure) else self._drained(value)

        return [*map(settle, arguments)], {name: settle(value) for name, value in keywords.items()}

    def _drained(self, value: Any) -> Any:
        if type(value) is not GeneratorType:
            return value
        self._values.require_own(value)
        self._drains += 1
        found = list(value)
        self._drains -= 1
        return Rows(found[0]) if listed(found) else found

    def _frozen(self, value: Any, outputs: tuple[Any, ...] = (), depth: int = 0) -> Any:
        """The value as it is now, as a constant for code that each row runs."""

        def inner(part: Any) -> Any:
            return self._frozen(part, outputs, depth + 1)

        if depth > MAX_CALL_DEPTH or any(value is output for output in outputs):
            return Refusal("what a row does depends on the rows before it")
        if isinstance(value, _Closure):
            return _function(value, inner)
        if isinstance(value, Symbol) or value is _UNBOUND:
            return Refusal("a function of one item uses a whole series")
        if type(value) is dict:
            return {key: inner(part) for key, part in value.items()}
        return type(value)(map(inner, value)) if type(value) in (list, tuple, set) else value

    def _enter(
        self,
        source: Source,
        cells: list[_Cell],
        defaults: dict[str, Any],
        arguments: list[Any],
        keywords: dict[str, Any],
    ) -> Any:
        routine = self._translate(source)
        frame = _Frame(routine, dict(zip(routine.free, cells, strict=True)))
        bound = _bind(routine, defaults, arguments, keywords)
        for register, value in zip(routine.arguments, bound, strict=True):
            self._assign(frame, register, value)
        run = self._run(frame)
        if routine.is_generator:
            return self._values.made(run)
        self._depth += 1
        if self._depth > MAX_CALL_DEPTH:
            raise UnsupportedError("its calls are nested too deeply")
        try:
            return next(run)
        except StopIteration as stop:
            return stop.value
        finally:
            self._depth -= 1

    def _assign(self, frame: _Frame, register: Register, value: Any) -> None:
        frame[register] = value
        self._cells.append(frame.cell(register))

    def _run(self, frame: _Frame) -> Generator[Any, None, Any]:
        steps, labels = frame.routine.steps, frame.routine.labels()
        position = 0
        while steps[position].name != "return":
            step, outputs = steps[position], list[Any]()
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    jumps = self._step(frame, position, outputs)
            except RefusalError:
                raise
            except Exception as error:  # such as pandas' own, for arguments that it rejects
                why = error if isinstance(error, UnsupportedError) else _not_compiled(error)
                raise RefusalError(f"in {frame.routine.name}, line {step.line}: {why}") from None
            yield from outputs
            position = labels[step.target] if jumps else position + 1
        return frame.cell(steps[position].operands[0]).value

    def _step(self, frame: _Frame, position: int, yielded: list[Any]) -> bool:
        """Whether it jumps."""
        step = frame.routine.steps[position]
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise UnsupportedError(f"it takes more than {MAX_STEPS} steps for a batch")
        # An exception in one row would send the whole batch to the handler.
        self._p.needs_whole_batches |= step.handler is not None
        match step.name:
            case "label" | "jump":
                return step.name == "jump"
            case "if" | "unless":
                return _truth(frame[step.operands[0]], self._values) == (step.name == "if")
            case "next":
                return not self._next(frame, position, yielded)
            case "yield":
                yielded.append(frame[step.operands[0]])
            case "bound":
                frame[step.operands[0]]
            case "unpack":
                parts = self._values.constant(list, self._drained(frame[step.operands[0]]))
                for register, part in zip(step.results, parts, strict=True):
                    self._assign(frame, register, part)
            case "unsupported":
                raise UnsupportedError(step.operands[0].decode())
            case "raise" | "defer":
                raise UnsupportedError("it raises an exception for every batch")
            case _:
                value = self._compute(frame, step)
                if isinstance(value, Column) and step.name in ("op", "call", "method"):
                    self._values.made(value)
                self._assign(frame, step.results[0], value)
        return False

    def _compute(self, frame: _Frame, step: Step) -> Any:
        operands = step.operands
        match step.name:
            case "const":
                return _usable(operands[0].value)
            case "move":
                return frame[operands[0]]
            case "unbind":
                return _UNBOUND
            case "tuple":
                return tuple(frame[register] for register in operands)
            case "list":
                return self._values.made([frame[register] for register in operands])
            case "closure":
                defaults = {name.decode(): frame[register] for name, register in operands[2:]}
                return _Closure(operands[0], [*map(frame.cell, operands[1][1:])], defaults)
            case "iter":
                return self._iterate(frame[operands[0]])
            case "attribute":
                owner, name = frame[operands[0]], operands[1].decode()
                member = self._member(owner, name)
                return member.value if member else self._values.attribute(owner, name)
            case "op":
                arguments, _ = self._arguments(frame, operands[1:])
                return self._values.operate(operands[0].decode(), *map(self._drained, arguments))
            case "call":
                return self.call(frame[operands[0]], *self._arguments(frame, operands[1:]))
            case _:
                given = self._arguments(frame, operands[2:])
                return self._method(frame[operands[0]], operands[1].decode(), *given)

    def _arguments(
        self, frame: _Frame, operands: tuple[Any, ...]
    ) -> tuple[list[Any], dict[str, Any]]:
        arguments, keywords = [], {}
        for operand in operands:
            if isinstance(operand, Register):
                arguments.append(frame[operand])
            elif operand[0] == "star":
                arguments += self._values.constant(list, self._drained(frame[operand[1]]))
            else:
                keywords[operand[1].decode()] = frame[operand[2]]
        return arguments, keywords

    def _iterate(self, iterable: Any) -> Any:
        iterable = self._drained(iterable)
        if isinstance(iterable, Batches | Rows):
            return iterable
        if isinstance(iterable, Column) or listed(iterable):
            return Rows(each_of(self._p, iterable))
        if isinstance(iterable, _Iterator):
            return iterable
        if type(iterable) in (set, frozenset):
            raise UnsupportedError(
                "the order of a set is Python's secret; loop over sorted() of it"
            )
        return self._values.made(_Iterator(self._values.constant(iter, iterable)))

    def _next(self, frame: _Frame, position: int, yielded: list[Any]) -> bool:
        """Whether there is an item."""
        step = frame.routine.steps[position]
        iterator = frame[step.operands[0]]
        if isinstance(iterator, Rows):
            self._loop(frame, Loop(frame.routine, position), yielded)
            return False
        if isinstance(iterator, Batches):
            item = self._batch(iterator, frame)
        else:
            self._values.require_own(iterator)
            item = next(iterator.items, _UNBOUND)
        if item is not _UNBOUND:
            self._assign(frame, step.results[0], item)
        return item is not _UNBOUND

    def _batch(self, batches: Batches, frame: _Frame) -> Any:
        """What the code knew before its first batch must stay so, for the others to be alike."""
        batches.draws += 1
        if self._drains or self._depth or batches.draws > 2:
            raise UnsupportedError("it does not take its batches in one plain loop")
        if batches.draws == 2:
            return _UNBOUND
        self._values.freeze()
        for cell in self._cells:
            cell.is_lasting = cell.value is not _UNBOUND
        return batches.batch

    def _loop(self, frame: _Frame, loop: Loop, yielded: list[Any]) -> None:
        drawn = [each_of(self._p, frame[draw.operands[0]]) for draw in loop.draws]
        outputs = tuple(frame[register] for register in loop.lists)
        is_carried = any(frame.cell(register).value is not _UNBOUND for register in loop.changed)
        is_fresh = all(type(output) is list and not output for output in outputs)
        if is_carried or not is_fresh or len(set(map(id, outputs))) < len(outputs):
            raise UnsupportedError("what a row does depends on the rows before it")
        if not outputs and not loop.yields:
            raise UnsupportedError("this loop over a series is not elementwise")
        constants = {
            register: self._frozen(frame.cell(register).value, outputs)
            for register in loop.inputs
            if register not in loop.lists
        }

        def result(wanted: Register | None) -> Each:
            body = loop.body(constants, wanted)
            if len(drawn) == 1:
                return drawn[0].through(self._p, body)
            value = self._p.call(body, *(each.sure(self._p) for each in drawn))
            return Each(self._p.call(items.given_by_function, value))

        for register, output in zip(loop.lists, outputs, strict=True):
            self._values.require_own(output)
            output.append(result(register))
        if loop.yields:
            yielded.append(result(None))
        for register in loop.written:
            frame[register] = _UNBOUND


@dataclass(eq=False, repr=False)
class _Iterator(Symbol):
    items: Iterator[Any]


def _usable(constant: Any) -> Any:
    if type(constant) is Refusal:
        raise UnsupportedError(constant.reason)
    return constant


def _truth(value: Any, values: Values) -> bool:
    return bool(values.constant(bool, value))


def _not_compiled(error: Exception) -> str:
    return f"this is not compiled for these values ({type(error).__name__}: {error})"[:200]


def _function(closure: _Closure, frozen: Any) -> FunctionType:
    """It is only ever lifted."""
    source = with_cells(
        closure.source, closure.cells, lambda _: True, lambda cell: frozen(cell.value)
    )
    cells = dict(source.cells)
    captured = tuple(CellType(cells[name].value) for name in source.code.co_freevars)
    function = FunctionType(source.code, source.globals.value, closure=captured)
    function.__kwdefaults__ = frozen(closure.defaults)  # which the lifter reads by name alone
    return function


def _bind(
    routine: Routine, defaults: dict[str, Any], arguments: list[Any], keywords: dict[str, Any]
) -> list[Any]:
    left, named, bound = iter(arguments), dict(keywords), []
    for name, *kind in routine.parameters:
        taken = (
            []
            if kind == ["keyword"]
            else list(itertools.islice(left, None if kind == ["star"] else 1))
        )
        if kind == ["star"] or taken:
            bound.append(tuple(taken) if kind == ["star"] else taken[0])
        elif name.decode() in named and kind != ["positional"]:
            bound.append(named.pop(name.decode()))
        else:
            bound.append(defaults.get(name.decode(), _UNBOUND))
    if named or list(itertools.islice(left, 1)) or any(value is _UNBOUND for value in bound):
        raise UnsupportedError(f"{routine.name} is not compiled with these arguments")
    return bound
