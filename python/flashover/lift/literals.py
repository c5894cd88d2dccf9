"""Makes a constant of a table that a function spells out and only reads, as in

    names = {1: "one", 2: "two"}
    return names.get(n)

which would otherwise be built again for every row."""

from collections.abc import Callable
from typing import Any

from .steps import Const, Register, Routine, Source, Step

_KINDS: dict[bytes, type] = {b"dict": dict, b"set": set}
_FILLERS: dict[bytes, Callable[..., None]] = {
    b"list.extend": list.extend,
    b"operator.setitem": dict.__setitem__,
    b"set.add": set.add,
    b"set.update": set.update,
}
_READING_OPS = (b"operator.getitem", b"operator.getslice", b"operator.contains")
_READING_METHODS = (b"get", b"keys", b"values", b"items", b"index", b"count", b"intersection")
_READING_CALLS = tuple(map(Const, (len, enumerate, zip, sorted, reversed)))
_SCALARS = (type(None), bool, int, float, str, bytes)


def freeze_tables(routine: Routine, translate: Callable[[Source], Routine]) -> None:
    uses = _Uses(routine, translate)
    dropped: set[Step] = set()
    for position, step in enumerate(routine.steps):
        table = _start(step, uses.constants)
        if table is None:
            continue
        fillers = _fill(table, routine.steps[position:], uses.constants)
        if table and uses.only_read(step.results[0], fillers):
            step.name, step.operands, step.handler = "const", (Const(table),), None
            dropped |= fillers
    routine.steps = [step for step in routine.steps if step not in dropped]


def _is_immutable(value: Any) -> bool:
    if type(value) in (tuple, frozenset):
        return all(map(_is_immutable, value))
    return type(value) in _SCALARS


def _start(step: Step, constants: dict[Register, Const]) -> Any:
    if step.name == "op" and len(step.operands) == 1 and step.operands[0] in _KINDS:
        return _KINDS[step.operands[0]]()
    if step.name == "list" and all(register in constants for register in step.operands):
        items = tuple(constants[register].value for register in step.operands)
        return list(items) if _is_immutable(items) else None
    return None


def _fill(table: Any, steps: list[Step], constants: dict[Register, Const]) -> set[Step]:
    """Does the steps that directly follow the first and put constants in its result."""
    done = set()
    for step in (step for step in steps[1:] if step.name != "const"):
        fills_it = step.name == "op" and step.operands[1:2] == steps[0].results
        if not fills_it or step.operands[0] not in _FILLERS:
            break
        if not all(register in constants for register in step.operands[2:]):
            break
        values = [constants[register].value for register in step.operands[2:]]
        if not _is_immutable(tuple(values)):
            break
        try:
            _FILLERS[step.operands[0]](table, *values)
        except TypeError:
            break
        done.add(step)
    return done


class _Uses:
    def __init__(self, routine: Routine, translate: Callable[[Source], Routine]) -> None:
        self._routine, self._translate = routine, translate
        self.constants, self._readers = routine.constants(), routine.readers()

    def only_read(self, register: Register, checked: set[Step]) -> bool:
        """Whether nothing changes the value, or takes it where that cannot be seen."""
        readers = [step for step in self._readers[register] if step not in checked]
        checked = checked | set(readers)
        return all(self._only_reads(step, register, checked) for step in readers)

    def _only_reads(self, step: Step, register: Register, checked: set[Step]) -> bool:
        if step.name == "move":
            (copy,) = step.results
            return copy not in self._routine.free and self.only_read(copy, checked)
        if step.name == "call":
            is_reading = self.constants.get(step.operands[0]) in _READING_CALLS
            return is_reading and all(isinstance(part, Register) for part in step.operands)
        if step.name == "closure" and list(step.reads()).count(register) == 1:
            source, (_, *free), *_ = step.operands
            if register in free:
                nested = self._translate(source)
                return _Uses(nested, self._translate).only_read(
                    nested.free[free.index(register)], set()
                )
        if list(step.reads()).count(register) > 1:
            return False
        if step.name == "op":
            return step.operands[0] in _READING_OPS and step.operands[1] is register
        if step.name in ("method", "attribute"):
            return step.operands[0] is register and step.operands[1] in _READING_METHODS
        return step.name in ("iter", "bound", "unpack", "if", "unless")
