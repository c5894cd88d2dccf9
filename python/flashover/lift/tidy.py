"""Passes over a Routine that remove what only the stack machine needed."""

import itertools
from collections.abc import Callable

from .literals import freeze_tables
from .long_remainder import fuse_long_remainders
from .loops import open_loops, order_sets
from .registry import UNFINISHED
from .steps import PURE, Const, Register, Routine, Source, Step
from .variables import separate


def tidy(routine: Routine, absorbed: set[Register], translate: Callable[[Source], Routine]) -> None:
    for step in routine.steps:
        if step.operands[:1] == (b"list.extend",) and step.fills not in absorbed:
            step.fills = None  # it may raise, even if the list is never read
    separate(routine)
    _drop_labels(routine)
    _forward_copies(routine)
    _drop_unused(routine)
    _fuse_methods(routine, absorbed)
    open_loops(routine)
    freeze_tables(routine, translate)
    order_sets(routine)
    _skip_empty_handlers(routine)
    if routine.is_generator:
        _check_generator(routine)
    _drop_labels(routine)
    fuse_long_remainders(routine)
    _drop_unused(routine)


def _drop_labels(routine: Routine) -> None:
    """Also drops jumps to the next step, and steps that cannot be reached."""
    steps = routine.reached_from(0)
    steps = [
        step
        for step, following in itertools.zip_longest(steps, steps[1:])
        if not (step.name == "jump" and following and following.target == step.target)
        or following.name != "label"
    ]
    used = {to for step in steps if step.name != "label" for to in (step.target, step.handler)}
    routine.steps = [step for step in steps if step.name != "label" or step.target in used]


def _forward_copies(routine: Routine) -> None:
    """Reads a copy's original instead, wherever that surely still holds the same value."""
    writes = routine.writes()
    originals: dict[Register, Register] = {}
    changing: dict[Register, list[Register]] = {}  # originals that are assigned again, to copies
    for step in routine.steps:
        step.rename(lambda register: originals.get(register, register))
        for original in list(changing) if step.name == "label" else step.results:
            for copy in changing.pop(original, ()):
                del originals[copy]
        if step.name == "move":
            (copy,), (original,) = step.results, step.operands
            if writes[copy] == 1 and not copy.is_cell and not original.is_cell:
                originals[copy] = original
                if writes[original] > 1:
                    changing.setdefault(original, []).append(copy)


def _drop_unused(routine: Routine) -> None:
    while True:
        read = {r for step in routine.steps for r in step.reads() if r is not step.fills}
        kept = [step for step in routine.steps if _is_needed(step, read)]
        if len(kept) == len(routine.steps):
            return
        routine.steps = kept


def _is_needed(step: Step, read: set[Register]) -> bool:
    if step.fills:
        return step.fills in read
    return step.name not in PURE - {"caught"} or step.results[0] in read or step.results[0].is_cell


def _fuse_methods(routine: Routine, absorbed: set[Register]) -> None:
    """A method step looks its name up after the arguments are computed; Python does so before.

    So the attribute is still read if computing them can raise or have an effect."""

    def is_redundant(position: int, step: Step) -> bool:
        if step.name != "attribute" or step.results[0] not in absorbed:
            return False
        following = itertools.islice(routine.steps, position + 1, None)
        call = next((later for later in following if later.name not in PURE), step)
        return call.name == "method" and call.operands[:2] == step.operands

    routine.steps = [step for at, step in enumerate(routine.steps) if not is_redundant(at, step)]


def _skip_empty_handlers(routine: Routine) -> None:
    """Exceptions go straight past a handler that only raises them again."""
    onward: dict[int | None, int | None] = {}
    for label, caught, last in zip(*(routine.steps[n:] for n in range(3)), strict=False):
        if caught.name == "caught" and last.name == "raise" and last.operands == caught.results:
            onward[label.target] = last.handler
    for step in routine.steps:
        while step.handler in onward:
            step.handler = onward[step.handler]


def _check_generator(routine: Routine) -> None:
    """Python runs the handlers around a yield when it drops an unfinished generator."""
    positions = routine.labels()
    constants = routine.constants()
    sees_exit = any(constant in _CATCH_EXIT for constant in constants.values())
    for step in routine.steps:
        reason = None
        if step.name == "return" and constants.get(step.operands[0]) not in _ENDINGS:
            reason = b"returning a value from a generator is not compiled"
        elif step.name == "yield" and step.handler is not None:
            if sees_exit or not _lets_exit_pass(routine, positions, step.handler):
                reason = b"a yield under a finally or a bare except is not compiled"
            step.handler = None
        if reason:
            step.name, step.operands = "unsupported", (reason,)


_ENDINGS = (Const(None), Const(UNFINISHED))
_CATCH_EXIT = (Const(BaseException), Const(GeneratorExit))


def _lets_exit_pass(routine: Routine, positions: dict[int | None, int], handler: int) -> bool:
    """Whether an exception that matches no clause leaves without any other code being run."""
    position = positions[handler]
    while True:
        step = routine.steps[position]
        if step.name == "raise" and step.handler is None:
            return True
        if step.name == "raise":
            position = positions[step.handler]
        elif step.name == "unless" and routine.steps[position - 1].name == "matches":
            position = positions[step.target]
        elif step.name in ("label", "caught", "const", "tuple", "matches"):
            position += 1
        else:
            return False
