"""One walk over a function's bytecode, with a simulated stack, that writes steps.

Each temporary has a register of its own. Paths that meet with different values in a stack slot
share one there; the walk notes such slots in `merged`, and is repeated until it finds no more."""

import heapq
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .bytecode import VERSION, Handler, Instruction
from .lookup import Lookup
from .notation import quoted
from .stack import FILLER, Handling, Held, Shadow, Value, Variable, plain
from .steps import ENDS, NEVER_RAISE, Const, Register, Source, Step, UnsupportedError

Action = Callable[["Machine", Instruction], None]
ACTIONS: dict[str, Action] = {}

_CONSTRUCTS = {
    "a with statement": ("BEFORE_WITH", "SETUP_WITH", "LOAD_SPECIAL"),
    "a class statement": ("LOAD_BUILD_CLASS",),
    "changing an attribute": ("STORE_ATTR", "DELETE_ATTR"),
    "except*": ("CHECK_EG_MATCH",),
    "a mapping pattern": ("MATCH_MAPPING", "MATCH_KEYS"),
    "a template string": ("BUILD_INTERPOLATION", "BUILD_TEMPLATE"),
    "super()": ("LOAD_SUPER_ATTR",),
}


def action(*names: str) -> Callable[[Action], Action]:
    def register(function: Action) -> Action:
        ACTIONS.update(dict.fromkeys(names, function))
        return function

    return register


@dataclass
class Block:
    stack: list[Value]
    guards: tuple[Handler, ...]  # Python 3.10 keeps its handlers on a stack
    steps: list[Step] = field(default_factory=list)
    exception: Register | None = None


class Machine:
    def __init__(
        self,
        source: Source,
        instructions: list[Instruction],
        writes: Counter[str],
        merged: set[tuple[int, int]],
        lookup: Lookup,
    ) -> None:
        self.source, self.instructions, self.writes = source, instructions, writes
        self.merged, self.lookup = merged, lookup
        self.variables: dict[str, Variable] = {}
        self.absorbed: set[Register] = set()  # attributes and lists that a call does without
        self.keywords: tuple[str, ...] = ()
        self.stack: list[Value] = []
        self.guards: tuple[Handler, ...] = ()
        self.steps: list[Step] = []
        self.position = 0
        self._blocks: dict[int, Block] = {}
        self._waiting: list[int] = []
        self._labels = {i.target for i in instructions}
        self._labels |= {i.handler.target for i in instructions if i.handler}

    def run(self) -> list[Step]:
        """Gives the steps that were emitted before the call, and then the function's."""
        steps = self.steps
        self.arrive(0)
        while self._waiting:
            self._walk(heapq.heappop(self._waiting))
        return steps + [step for at in sorted(self._blocks) for step in self._blocks[at].steps]

    def _walk(self, start: int) -> None:
        block = self._blocks[start]
        self.stack, self.guards, self.steps = list(block.stack), block.guards, block.steps
        self.position = start
        self.emit("label", target=start)
        if block.exception:
            self.emit("caught", results=(block.exception,))
        try:
            while True:
                instruction = self.instructions[self.position]
                ACTIONS.get(instruction.name, _refuse)(self, instruction)
                if self.steps[-1].name in ENDS:
                    return
                if self.position + 1 in self._labels:
                    self.jump(self.position + 1)
                    return
                self.position += 1
        except UnsupportedError as reason:
            self.emit("unsupported", quoted(str(reason)))

    # Control flow.

    def arrive(self, target: int, stack: list[Value] | None = None) -> int:
        """Hands the stack to the block at `target`, ahead of a step that may go there."""
        stack = self.stack if stack is None else stack
        if target not in self._blocks:
            entry = [Register() if (target, i) in self.merged else v for i, v in enumerate(stack)]
            self._open(target, Block(entry, self.guards))
        pairs = zip(self._blocks[target].stack, stack, strict=True)
        for slot, (expected, value) in enumerate(pairs):
            if expected == value:
                continue
            if (target, slot) in self.merged:
                self.emit("move", self.register(value), results=(expected,))
            self.merged.add((target, slot))
        return target

    def jump(self, target: int) -> None:
        self.emit("jump", target=self.arrive(target))

    def _open(self, position: int, block: Block) -> None:
        self._blocks[position] = block
        heapq.heappush(self._waiting, position)

    def _handler(self) -> int | None:
        handler = self.guards[-1] if self.guards else self.instructions[self.position].handler
        if handler is None:
            return None
        if handler.target not in self._blocks:
            # What lies below a handler's depth does not change while it is in force.
            stack, error = self.stack[: handler.depth], Register()
            stack += [FILLER] * (handler.depth - len(stack))
            if VERSION == (3, 10):
                stack += [Handling(error), FILLER, FILLER, error, error, error]
            else:
                stack += [FILLER, error] if handler.pushes_position else [error]
            self._open(handler.target, Block(stack, self.guards[:-1], exception=error))
        return handler.target

    def next_name(self) -> str:
        """Of the following instruction, if nothing else leads to it."""
        following = self.position + 1
        return "" if following in self._labels else self.instructions[following].name

    # The stack.

    def push(self, value: Value) -> None:
        self.stack.append(value)

    def pop(self) -> Value:
        return self.stack.pop()

    def pop_many(self, count: int) -> list[Value]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def variable(self, name: str) -> Variable:
        for value in reversed(self.stack):
            if isinstance(value, Shadow) and value.name == name:
                return value.variable
        return self.variables[name]

    # Writing steps.

    def emit(
        self,
        name: str,
        *operands: Any,
        results: tuple[Register, ...] = (),
        target: int | None = None,
    ) -> Step:
        handler = None if name in NEVER_RAISE else self._handler()
        step = Step(name, results, operands, target, handler, self.instructions[self.position].line)
        self.steps.append(step)
        return step

    def compute(self, name: str, *operands: Any) -> Register:
        return self.emit(name, *operands, results=(Register(),)).results[0]

    def op(self, name: str, *arguments: Value) -> Register:
        return self.compute("op", quoted(name), *map(self.register, arguments))

    def register(self, value: Value) -> Register:
        if isinstance(value, Const):
            return self.compute("const", value)
        if not isinstance(value, Register | Held):
            raise UnsupportedError("this expression is not compiled")
        register: Register = plain(value)
        return register


def _refuse(m: Machine, instruction: Instruction) -> None:
    names = (text for text, names in _CONSTRUCTS.items() if instruction.name in names)
    raise UnsupportedError(f"{next(names, f'the instruction {instruction.name}')} is not compiled")
