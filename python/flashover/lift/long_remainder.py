"""A pass for `int(digest, 16) % n`, where the int outgrows 64 bits and the remainder does not."""

from dataclasses import replace

from .steps import Const, Register, Routine, Step

_REMAINDER = b"int.remainder"


def fuse_long_remainders(routine: Routine) -> None:
    """Where int(text, base) is only ever divided for a remainder, each division reads the text.

    The call's place is taken by a division by 1, so that a bad text still raises there."""
    writes, readers = routine.writes(), routine.readers()
    ints = [
        step.results[0]
        for step in routine.steps
        if step.name == "const" and step.operands == (Const(int),) and writes[step.results[0]] == 1
    ]
    for call in (call for register in ints for call in readers[register]):
        if call.name != "call" or len(call.operands) != 3 or call.operands[0] not in ints:
            continue
        (number,), given = call.results, call.operands[1:]
        if (
            all(isinstance(argument, Register) for argument in given)
            and writes[number] == 1
            and not (number.is_cell or call.operands[0].is_cell)
            and all(_divides(step, number) for step in readers[number])
        ):
            _fuse(routine, call, readers[number])


def _divides(step: Step, number: Register) -> bool:
    return (
        step.name == "op"
        and step.operands[:2] == (b"operator.mod", number)
        and step.operands[2] is not number
    )


def _fuse(routine: Routine, call: Step, divisions: list[Step]) -> None:
    text, base, one = Register(), Register(), Register()
    at = routine.steps.index(call)
    routine.steps[at : at + 1] = [
        replace(call, name="const", results=(one,), operands=(Const(1),)),
        replace(
            call, name="op", results=(Register(),), operands=(_REMAINDER, *call.operands[1:], one)
        ),
        replace(call, name="move", results=(text,), operands=call.operands[1:2]),
        replace(call, name="move", results=(base,), operands=call.operands[2:3]),
    ]
    for division in divisions:
        division.operands = (_REMAINDER, text, base, division.operands[2])
