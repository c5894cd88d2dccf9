"""Finds which assignments reach each read of a variable.

Assignments that never reach the same read get different registers, and so different types: after
`x = float(x)`, x is only a float. A read that no `unbind` reaches needs no check."""

from collections import defaultdict
from collections.abc import Iterator

from .steps import ENDS, Register, Routine, Step


def separate(routine: Routine) -> None:
    # Parameters count as assignments. A set of assignments is the bits of an int.
    writers = [Step("parameter", (register,)) for register in routine.arguments]
    writers += [step for step in routine.steps if step.results and step.results[0].is_variable]
    bits = {step: 1 << index for index, step in enumerate(writers)}
    assignments: dict[Register, int] = defaultdict(int)
    for step, bit in bits.items():
        assignments[step.results[0]] |= bit
    unbinds = sum(bit for step, bit in bits.items() if step.name == "unbind")
    reaching = _reaching(routine, bits, assignments)

    def needs_check(step: Step) -> bool:
        (register,) = step.operands
        return not register.is_variable or bool(reaching[step] & assignments[register] & unbinds)

    routine.steps = [s for s in routine.steps if s.name != "bound" or needs_check(s)]
    groups: dict[Register, list[int]] = defaultdict(list)
    for step, register in _variable_reads(routine):
        _join(groups[register], reaching[step] & assignments[register])

    registers: dict[int, Register] = {}

    def renamed(register: Register, reached_by: int) -> Register:
        if register.is_cell or not register.is_variable:
            return register
        group = next((g for g in groups[register] if g & reached_by), reached_by)
        return registers.setdefault(group, Register())

    for step in routine.steps:
        step.rename(lambda r, at=step: renamed(r, reaching[at] & assignments[r]))  # type: ignore[misc]
    for step, bit in bits.items():
        step.results = (renamed(step.results[0], bit),)
    routine.arguments = [step.results[0] for step in writers[: len(routine.arguments)]]

    # A cell that is assigned before anything can see it need not start unbound.
    seen = sum(group for found in groups.values() for group in found)
    start = next(index for index, step in enumerate(routine.steps) if step.name in ENDS | {"label"})
    routine.steps[:start] = [
        step for step in routine.steps[:start] if step.name != "unbind" or bits[step] & seen
    ]


def _variable_reads(routine: Routine) -> Iterator[tuple[Step, Register]]:
    return ((step, r) for step in routine.steps for r in step.reads() if r.is_variable)


def _join(groups: list[int], members: int) -> None:
    """Keeps the groups disjoint."""
    touched = [group for group in groups if group & members]
    groups[:] = [group for group in groups if not group & members] + [members | sum(touched)]


def _reaching(
    routine: Routine, bits: dict[Step, int], assignments: dict[Register, int]
) -> dict[Step, int]:
    """The assignments that may be in force just before each step."""
    at_label: dict[int | None, int] = defaultdict(int)
    while True:
        before, reaching = dict(at_label), {}
        current = (1 << len(routine.arguments)) - 1
        for step in routine.steps:
            if step.name == "label":
                current |= at_label[step.target]
            reaching[step] = current
            for successor in (step.target, step.handler):
                if successor is not None:
                    at_label[successor] |= current
            if step in bits:
                current = current & ~assignments[step.results[0]] | bits[step]
            if step.name in ENDS:
                current = 0
        if at_label == before:
            return reaching
