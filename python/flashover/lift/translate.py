"""Lifts one code object to a Routine."""

import inspect

from . import actions
from .bytecode import Instruction, count_writes, decode
from .lookup import Lookup, is_ours
from .machine import Machine
from .notation import quoted
from .stack import Variable
from .steps import Const, Register, Routine, Source, Step
from .tidy import tidy

_ASYNC = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR | inspect.CO_ITERABLE_COROUTINE


def translate(source: Source, lookup: Lookup) -> Routine:
    instructions = decode(source.code)
    writes = count_writes(source.code)
    writes.update(_parameter_names(source))
    merged: set[tuple[int, int]] = set()
    while True:
        count = len(merged)
        machine = Machine(source, instructions, writes, merged, lookup)
        routine = _enter(machine)
        routine.steps = machine.run()
        if len(merged) == count:
            break
    if source.code.co_flags & _ASYNC:
        reason = b"an async function is not compiled"
        routine.steps = [Step("unsupported", (), (reason,), line=source.code.co_firstlineno)]
    tidy(routine, machine.absorbed, lambda nested: translate(nested, lookup))
    return routine


def _parameter_names(source: Source) -> tuple[str, ...]:
    code = source.code
    stars = (code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)).bit_count()
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + stars]


def _enter(m: Machine) -> Routine:
    """Declares the variables, and gives each the value that it has at the start."""
    code, constants = m.source.code, dict(m.source.cells)
    routine = Routine(code.co_name, is_generator=bool(code.co_flags & inspect.CO_GENERATOR))
    routine.is_library = is_ours(str(m.source.globals.value.get("__name__")))
    for name in (*code.co_varnames, *code.co_cellvars):
        m.variables[name] = Variable(Register(True, name in code.co_cellvars))
    for name in code.co_freevars:
        known = constants.get(name)
        m.variables[name] = Variable(Register(is_cell=True), known, is_captured=bool(known))
        if not known:
            routine.free.append(m.variables[name].register)
    names = _parameter_names(m.source)
    for name, variable in m.variables.items():
        if name not in names and name not in code.co_freevars:
            m.emit("unbind", results=(variable.register,))
    _declare_parameters(m, routine, list(names))
    return routine


def _declare_parameters(m: Machine, routine: Routine, names: list[str]) -> None:
    code = m.source.code
    if code.co_flags & inspect.CO_VARKEYWORDS:
        # The compiler refuses a keyword that names no parameter, so this dict starts empty.
        name = names.pop()
        empty = Const({}) if _is_only_passed_on(m.instructions, name) else m.op("dict")
        actions.names.assign(m, name, empty)
    kinds: list[tuple[str, ...]] = [("positional",)] * code.co_posonlyargcount
    kinds += [()] * (code.co_argcount - code.co_posonlyargcount)
    kinds += [("keyword",)] * code.co_kwonlyargcount + [("star",)]
    parameters = list(zip(names, kinds, strict=False))
    if m.source.receiver:
        actions.names.assign(m, parameters.pop(0)[0], m.source.receiver)
    for name, kind in sorted(parameters, key=lambda parameter: parameter[1] == ("keyword",)):
        routine.parameters.append((quoted(name), *kind))
        routine.arguments.append(m.variables[name].register)


def _is_only_passed_on(instructions: list[Instruction], name: str) -> bool:
    return all(
        instructions[position + 1].name == "DICT_MERGE"
        for position, instruction in enumerate(instructions)
        if instruction.name in ("LOAD_FAST", "LOAD_DEREF") and instruction.operand == name
    )
