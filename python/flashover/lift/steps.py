"""The neutral form's instructions, while a function is being lifted."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import Any


class UnsupportedError(Exception):
    """Its text is the reason that the user reads."""


@dataclass(eq=False)
class Register:
    is_variable: bool = False
    is_cell: bool = False  # other functions may read and write it


@dataclass(frozen=True, eq=False)
class Const:
    """A Python object that is known while lifting."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


@dataclass(frozen=True)
class Source:
    """A code object, and the names that are constants in it."""

    code: CodeType
    globals: Const
    builtins: Const
    cells: tuple[tuple[str, Const], ...] = ()
    receiver: Const | None = None  # the first parameter of a bound method


@dataclass(eq=False)
class Step:
    """Written as its name, results, operands and target. Operands are nodes that hold registers."""

    name: str
    results: tuple[Register, ...] = ()
    operands: tuple[Any, ...] = ()
    target: int | None = None
    handler: int | None = None
    line: int = 0
    fills: Register | None = None  # the step is needed only if another reads this register

    def reads(self) -> Iterator[Register]:
        return _registers_in(self.operands)

    def rename(self, new: Callable[[Register], Register]) -> None:
        self.operands = _renamed(self.operands, new)


@dataclass(eq=False)
class Routine:
    name: str
    parameters: list[tuple[Any, ...]] = field(default_factory=list)
    arguments: list[Register] = field(default_factory=list)  # one for each parameter
    free: list[Register] = field(default_factory=list)
    is_generator: bool = False
    is_library: bool = False  # so messages name the user's line that led here
    steps: list[Step] = field(default_factory=list)

    def constants(self) -> dict[Register, Const]:
        return {step.results[0]: step.operands[0] for step in self.steps if step.name == "const"}

    def readers(self) -> dict[Register, list[Step]]:
        found = defaultdict(list)
        for step in self.steps:
            for register in step.reads():
                found[register].append(step)
        return found

    def writes(self) -> Counter[Register]:
        """How often each register is assigned. A call assigns the arguments."""
        return Counter([*self.arguments, *(r for step in self.steps for r in step.results)])

    def labels(self) -> dict[int | None, int]:
        """The position of each."""
        return {step.target: at for at, step in enumerate(self.steps) if step.name == "label"}

    def reached_from(self, start: int, until: Step | None = None) -> list[Step]:
        """In order, the steps that can run from the position `start` without coming to `until`."""
        labels = self.labels()
        reached: set[int] = set()
        waiting = [start]
        while waiting:
            at = waiting.pop()
            step = self.steps[at]
            if at not in reached and step is not until:
                reached.add(at)
                waiting += [labels[to] for to in (step.target, step.handler) if to is not None]
                waiting += [] if step.name in ENDS else [at + 1]
        return [self.steps[at] for at in sorted(reached)]


# These neither raise nor do anything but set their results.
PURE = frozenset({"const", "move", "unbind", "tuple", "list", "closure", "caught"})
NEVER_RAISE = PURE | {"label", "jump", "return", "bound", "defer", "unsupported"}
ENDS = frozenset({"jump", "return", "raise", "defer", "unsupported"})


def _registers_in(operands: tuple[Any, ...]) -> Iterator[Register]:
    for operand in operands:
        if isinstance(operand, Register):
            yield operand
        elif isinstance(operand, tuple):
            yield from _registers_in(operand)


def _renamed(operand: Any, new: Callable[[Register], Register]) -> Any:
    if isinstance(operand, tuple):
        return tuple(_renamed(part, new) for part in operand)
    return new(operand) if isinstance(operand, Register) else operand
