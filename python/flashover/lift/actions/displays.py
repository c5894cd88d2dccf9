"""Building and unpacking tuples, lists, sets and dicts."""

from collections.abc import Iterable

from ..bytecode import Instruction
from ..machine import Machine, action
from ..stack import Cells, Mapping, Sequence, Star, Value, plain
from ..steps import Const, Register, UnsupportedError


@action("BUILD_TUPLE", "BUILD_LIST")
def build_sequence(m: Machine, i: Instruction) -> None:
    items, is_tuple = tuple(m.pop_many(i.operand)), i.name == "BUILD_TUPLE"
    if items and isinstance(items[0], Cells):
        m.push(Cells(tuple(cell.variables[0] for cell in items)))
        return
    register = m.compute("tuple" if is_tuple else "list", *map(m.register, items))
    m.push(Sequence(register, items, is_tuple))


@action("LIST_APPEND", "LIST_EXTEND")
def add_to_list(m: Machine, i: Instruction) -> None:
    item, target = m.pop(), m.stack[-i.operand]
    m.op("list.append" if i.name == "LIST_APPEND" else "list.extend", target, item)
    if i.operand == 1 and isinstance(target, Sequence):  # not in a comprehension
        m.steps[-1].fills = target.register
        added = item if i.name == "LIST_APPEND" else Star(item, m.steps[-1])
        m.stack[-1] = Sequence(target.register, (*target.items, added), False)


@action("LIST_TO_TUPLE")
def list_to_tuple(m: Machine, i: Instruction) -> None:
    source = m.pop()
    register = m.op("tuple", source)
    m.steps[-1].fills = register
    m.push(Sequence(register, source.items, True) if isinstance(source, Sequence) else register)


@action("BUILD_SET")
def build_set(m: Machine, i: Instruction) -> None:
    items, register = m.pop_many(i.operand), m.op("set")
    for item in items:
        m.op("set.add", register, item)
    m.push(register)


@action("SET_ADD", "SET_UPDATE")
def add_to_set(m: Machine, i: Instruction) -> None:
    item = m.pop()
    m.op("set.add" if i.name == "SET_ADD" else "set.update", m.stack[-i.operand], item)


@action("BUILD_MAP")
def build_map(m: Machine, i: Instruction) -> None:
    items = m.pop_many(2 * i.operand)
    m.push(_with_pairs(m, new_dict(m), zip(items[::2], items[1::2], strict=True)))


@action("BUILD_CONST_KEY_MAP")
def build_const_key_map(m: Machine, i: Instruction) -> None:
    *values, keys = m.pop_many(i.operand + 1)
    m.push(_with_pairs(m, new_dict(m), zip(map(Const, keys.value), values, strict=True)))


def new_dict(m: Machine) -> Mapping:
    register = m.op("dict")
    m.steps[-1].fills = register
    return Mapping(register, ())


def _with_pairs(m: Machine, target: Mapping, pairs: Iterable[tuple[Value, Value]]) -> Mapping:
    added = tuple(pairs)
    for key, value in added:
        m.op("operator.setitem", target, key, value)
        if _is_text(key):  # so it cannot raise
            m.steps[-1].fills = target.register
    return Mapping(target.register, target.pairs + added)


def _is_text(value: Value) -> bool:
    return isinstance(value, Const) and type(value.value) is str


@action("MAP_ADD")
def map_add(m: Machine, i: Instruction) -> None:
    key, value = m.pop_many(2)
    target = m.stack[-i.operand]
    if i.operand == 1 and isinstance(target, Mapping):
        m.stack[-1] = _with_pairs(m, target, [(key, value)])
    else:
        m.op("operator.setitem", target, key, value)


@action("DICT_UPDATE")
def dict_update(m: Machine, i: Instruction) -> None:
    """Unlike dict.update, `{**other}` does not take a list of pairs."""
    other = m.pop()
    m.stack[-i.operand] = plain(m.stack[-i.operand])
    m.compute("call", *map(m.register, (Const(_update), m.stack[-i.operand], other)))


def _update(target: dict[object, object], other: object) -> None:
    if not isinstance(other, dict):
        raise TypeError
    target.update(other)


@action("DICT_MERGE")
def dict_merge(m: Machine, i: Instruction) -> None:
    other, target = m.pop(), m.pop()
    m.push(_with_pairs(m, target, keywords_of(other)))


def keywords_of(value: Value) -> tuple[tuple[Value, Value], ...]:
    pairs = None
    if isinstance(value, Mapping):
        pairs = value.pairs
    elif isinstance(value, Const) and type(value.value) is dict:
        pairs = tuple((Const(key), Const(item)) for key, item in value.value.items())
    if pairs is None or not all(_is_text(key) for key, _ in pairs):
        raise UnsupportedError("passing a dict that is not constant with ** is not compiled")
    return pairs


@action("UNPACK_SEQUENCE")
def unpack(m: Machine, i: Instruction) -> None:
    results = tuple(Register() for _ in range(i.operand))
    m.emit("unpack", m.register(m.pop()), results=results)
    m.stack += reversed(results)


@action("UNPACK_EX")
def unpack_with_star(m: Machine, i: Instruction) -> None:
    after, before = divmod(i.operand, 256)
    arguments = (Const(_at_least), m.pop(), Const(before + after))
    items = m.compute("call", *map(m.register, arguments))
    for index in range(-1, -after - 1, -1):
        m.push(m.op("operator.getitem", items, Const(index)))
    m.push(m.op("operator.getslice", items, Const(before), Const(-after or None), Const(None)))
    for index in reversed(range(before)):
        m.push(m.op("operator.getitem", items, Const(index)))


def _at_least(iterable: Iterable[object], count: int) -> list[object]:
    items = list(iterable)
    if len(items) < count:
        raise ValueError
    return items
