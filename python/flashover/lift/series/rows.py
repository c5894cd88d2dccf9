"""Python code that takes the items of a series one by one: that is the compiler's own work."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ..library import items
from ..steps import Const, Register, Routine, Source, Step, UnsupportedError
from .program import (
    DATETIME,
    FINAL,
    INFERRED,
    STR,
    TIMEDELTA,
    Column,
    Name,
    Program,
    Symbol,
    refuse_form,
)

_NAN = float("nan")
_BODY = -1  # a label that no lifted code has


@dataclass(eq=False, repr=False)
class Each(Symbol):
    """Every item in turn. A list that holds just this has an item for each row.

    `is_doubtful` tests for an item that is another value if its batch has another dtype."""

    item: Name
    is_doubtful: Any = None

    def through(self, p: Program, function: Any, *more: Any) -> "Each":
        def result(item: Name) -> Name:
            return p.call(items.given_by_function, p.call(function, item, *more))

        answer = result(self.item)
        if self.is_doubtful:
            with p.when(p.call(self.is_doubtful, self.item)):
                other = result(p.call(items.alternative, self.item))
                p.assign(answer, p.call(items.agreed, answer, other))
        return Each(answer, self.is_doubtful and items.has_alternative)

    def sure(self, p: Program) -> Name:
        if self.is_doubtful is items.is_int:
            raise UnsupportedError(
                "this depends on whether the batch has made floats of its integers"
            )
        if self.is_doubtful:
            with p.when(p.call(self.is_doubtful, self.item)):
                p.defer()
        return self.item


@dataclass(eq=False, repr=False)
class Rows(Symbol):
    """An iterator over the items."""

    each: Each | None


def listed(value: Any) -> bool:
    return type(value) is list and len(value) == 1 and isinstance(value[0], Each)


def each_of(p: Program, iterable: Any) -> Each:
    if listed(iterable):
        return iterable[0]  # type: ignore[no-any-return]
    if isinstance(iterable, Rows) and iterable.each is not None:
        each, iterable.each = iterable.each, None
        return each
    if not isinstance(iterable, Column):
        raise UnsupportedError("a loop over a series together with this is not elementwise")
    column = iterable
    if column.form in (DATETIME, TIMEDELTA, FINAL) or (column.is_array and not column.holds_text):
        refuse_form("taking each item" + " from the array" * column.is_array, column)
    if column.form == STR:
        return Each(p.call(items.printed, column.value, _NAN))
    if not column.is_loose and (column.holds_numbers or column.is_given):
        return Each(column.value)
    p.needs_whole_batches |= column.is_loose or column.form == INFERRED
    return Each(column.value, items.is_int if column.is_loose else items.has_alternative)


def _appends_to(step: Step) -> Register | None:
    if step.name == "op" and step.operands[0] == b"list.append":
        return step.operands[1]  # type: ignore[no-any-return]
    is_append = step.name in ("method", "attribute") and step.operands[1] == b"append"
    return step.operands[0] if is_append else None


class Loop:
    """A loop over one or more series, whose turns must know nothing of each other.

    Its body becomes a function of one row, that gives what the turn yields or appends to a list."""

    def __init__(self, routine: Routine, position: int) -> None:
        self._routine = routine
        steps = routine.steps
        self._head = steps[position - 1]
        end = position
        while steps[end].name == "next" and steps[end].target == steps[position].target:
            end += 1
        self.draws = steps[position:end]
        self._first = steps[end]
        self._steps = routine.reached_from(end, until=self._head)
        self.written = {result for step in (*self.draws, *self._steps) for result in step.results}
        read = dict.fromkeys(register for step in self._steps for register in step.reads())
        self.inputs = [register for register in read if register not in self.written]
        self.lists = [r for r in self.inputs if any(_appends_to(step) is r for step in self._steps)]
        self.yields = any(step.name == "yield" for step in self._steps)
        self.changed = [register for register in read if register in self.written]
        if self._head.name != "label" or any(self._leaks(step) for step in self._steps):
            raise UnsupportedError("this loop over a series is not elementwise")

    def _leaks(self, step: Step) -> bool:
        """Whether it leaves the loop, or looks at what earlier turns have given."""
        uses = [register for register in step.reads() if register in self.lists]
        is_fine = not uses or step.name == "bound" or uses == [_appends_to(step)]
        return step.name == "return" or not is_fine

    def body(self, constants: dict[Register, Any], wanted: Register | None) -> Routine:
        """Takes the items that the loop draws. It gives that of the list `wanted`, or yields it."""
        yielded, function, result = Register(), Register(), Register()
        checked = {step.operands[0] for step in self._steps if step.name == "bound"}
        drawn = [draw.results[0] for draw in self.draws]
        arguments = [Register() for _ in drawn]
        start = [
            *(Step("unbind", (r,)) for r in self.changed if r in checked),
            *(Step("move", (r,), (given,)) for r, given in zip(drawn, arguments, strict=True)),
            *(Step("const", (r,), (Const(value),)) for r, value in constants.items()),
            *(Step("list", (r,)) for r in (*self.lists, yielded)),
            Step("jump", target=_BODY),
        ]
        end = [
            self._head,
            Step("const", (function,), (Const(items.only),)),
            Step("call", (result,), (function, wanted or yielded)),
            Step("return", (), (result,)),
        ]
        steps = [new for step in self._steps for new in self._rewritten(step, constants, yielded)]
        parameters = [(b"item%d" % at,) for at in range(len(arguments))]
        return Routine(self._routine.name, parameters, arguments, steps=[*start, *steps, *end])

    def _rewritten(
        self, step: Step, constants: dict[Register, Any], yielded: Register
    ) -> Iterator[Step]:
        if step is self._first:
            yield Step("label", target=_BODY)
        if step.name == "yield":
            operands = (b"list.append", yielded, *step.operands)
            yield replace(step, name="op", results=(Register(),), operands=operands)
        elif step.name == "closure":
            source, (_, *free), *defaults = step.operands
            known = {register: constants[register] for register in free if register in constants}
            rest = [register for register in free if register not in known]
            closed = with_cells(source, free, known.__contains__, known.__getitem__)
            yield replace(step, operands=(closed, ("free", *rest), *defaults))
        else:
            yield step


def with_cells(
    source: Source, free: list[Any], is_known: Callable[[Any], bool], value_of: Callable[[Any], Any]
) -> Source:
    """Makes constants of captured variables, so that assigning to one is refused."""
    names = [name for name in source.code.co_freevars if name not in dict(source.cells)]
    pairs = zip(names, free, strict=True)
    cells = tuple((name, Const(value_of(each))) for name, each in pairs if is_known(each))
    return replace(source, cells=source.cells + cells)
