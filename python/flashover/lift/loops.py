"""Passes over a Routine's loops."""

import sys
from dataclasses import replace

from .steps import Const, Register, Routine, Step


def order_sets(routine: Routine) -> None:
    """Loops over a constant set in the order that it has here.

    Spark gives every worker the same hash seed, and each builds the set in the same way."""
    constants, steps = routine.constants(), []
    for step in routine.steps:
        source = constants.get(step.operands[0]) if step.name == "iter" else None
        if source and type(source.value) in (set, frozenset) and _has_one_order(source.value):
            items = Register()
            steps.append(Step("const", (items,), (Const(tuple(source.value)),), line=step.line))
            step.operands = (items,)
        steps.append(step)
    routine.steps = steps


def _has_one_order(items: set[object]) -> bool:
    kinds = (int,) if sys.flags.hash_randomization else (int, str)
    return all(type(item) in kinds for item in items)


def open_loops(routine: Routine) -> None:
    """`for i, x in enumerate(...)` and `for x, y in zip(...)` then make no tuples."""
    constants = routine.constants()
    readers = routine.readers()
    replacements: dict[Step, list[Step]] = {}
    for position, call in enumerate(routine.steps):
        callee = constants.get(call.operands[0]) if call.name == "call" else None
        if callee not in (Const(enumerate), Const(zip)):
            continue
        chain = [call]
        for name in ("iter", "next", "unpack"):
            found = readers[chain[-1].results[0]]
            if len(found) == 1 and found[0].name == name:
                chain.append(found[0])
            else:
                break
        else:
            _, start, advance, unpack = chain
            is_direct = routine.steps[routine.steps.index(advance, position) + 1] is unpack
            opened = _enumerate if callee == Const(enumerate) else _zip
            if is_direct and (parts := opened(call, advance, unpack.results)):
                replacements |= {call: parts[0], start: [], advance: parts[1], unpack: []}
    routine.steps = [new for step in routine.steps for new in replacements.get(step, [step])]


Parts = tuple[list[Step], list[Step]] | None  # what starts the loop, and what takes each turn


def _enumerate(call: Step, advance: Step, targets: tuple[Register, ...]) -> Parts:
    _, *arguments = call.operands
    if len(arguments) == 2 and isinstance(arguments[1], tuple):
        arguments[1] = arguments[1][2] if arguments[1][:2] == ("keyword", b"start") else None
    if len(targets) != 2 or len(arguments) not in (1, 2) or not _are_plain(arguments):
        return None
    items, count, one, following = Register(), Register(), Register(), Register()
    start = [
        replace(call, name="op", results=(count,), operands=(b"enumerate.start", *arguments[1:])),
        replace(call, name="iter", results=(items,), operands=(arguments[0],)),
    ]
    plain = replace(advance, target=None)
    return start, [
        replace(advance, results=targets[1:], operands=(items,)),
        replace(plain, name="move", results=targets[:1], operands=(count,)),
        replace(plain, name="const", results=(one,), operands=(Const(1),)),
        replace(plain, name="op", results=(following,), operands=(b"operator.add", count, one)),
        replace(plain, name="move", results=(count,), operands=(following,)),
    ]


def _zip(call: Step, advance: Step, targets: tuple[Register, ...]) -> Parts:
    _, *arguments = call.operands
    if not targets or len(arguments) != len(targets) or not _are_plain(arguments):
        return None
    start = [replace(call, name="iter", results=(Register(),), operands=(a,)) for a in arguments]
    pairs = zip(targets, start, strict=True)
    return start, [replace(advance, results=(to,), operands=step.results) for to, step in pairs]


def _are_plain(arguments: list[object]) -> bool:
    return all(isinstance(argument, Register) for argument in arguments)
