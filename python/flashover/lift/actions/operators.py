"""Operators, subscripts and formatted strings."""

import functools
import re

from ..bytecode import Instruction
from ..identity import home_of, is_class, is_standard
from ..lookup import TypeHint
from ..machine import Machine, action
from ..stack import Sequence, Slice, Value
from ..steps import Const

_ARITHMETIC = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "@": "matmul",
    "<<": "lshift",
    ">>": "rshift",
    "&": "and_",
    "|": "or_",
    "^": "xor",
}
_BINARY = {
    **_ARITHMETIC,
    **{f"{symbol}=": f"i{name.rstrip('_')}" for symbol, name in _ARITHMETIC.items()},
    "<": "lt",
    "<=": "le",
    "==": "eq",
    "!=": "ne",
    ">": "gt",
    ">=": "ge",
}
_UNARY = {
    "UNARY_INVERT": "invert",
    "UNARY_NEGATIVE": "neg",
    "UNARY_NOT": "not_",
    "UNARY_POSITIVE": "pos",
}
_CONVERSIONS = (None, "str", "repr", "ascii")


@action("BINARY_OP", "COMPARE_OP")
def binary(m: Machine, i: Instruction) -> None:
    left, right = m.pop_many(2)
    if i.operand in ("[]", "|") and (hint := _type_hint(i.operand, left, right)):
        m.push(hint)
    elif i.operand == "[]":
        m.push(_subscript(m, "get", left, right))
    elif i.operand == "|" and is_regex_flag(left) and is_regex_flag(right):
        m.push(Const(left.value | right.value))
    else:
        m.push(m.op(f"operator.{_BINARY[i.operand]}", left, right))


def _type_hint(symbol: str, left: Value, right: Value) -> Const | None:
    """A nested function's annotations are computed, and then never used."""
    parts = (left, *right.items) if isinstance(right, Sequence) else (left, right)
    if not all(isinstance(part, Const) for part in parts) or not _is_type(left.value):
        return None
    if symbol == "[]" or not isinstance(right, Const):
        return Const(TypeHint())
    return Const(TypeHint(_classes(left.value) + _classes(right.value)))


def _classes(value: object) -> tuple[object, ...]:
    if type(value) is TypeHint:
        return value.classes or (value,)
    return (type(None) if value is None else value,)


def _is_type(value: object) -> bool:
    return _is_standard_class(value) or type(value) is TypeHint or home_of(value) == "typing"


def _is_standard_class(value: object) -> bool:
    return is_class(value) and is_standard(home_of(value))


def is_regex_flag(value: Value) -> bool:
    return isinstance(value, Const) and type(value.value) is re.RegexFlag


@action(*_UNARY)
def unary(m: Machine, i: Instruction) -> None:
    m.push(m.op(f"operator.{_UNARY[i.name]}", m.pop()))


@action("TO_BOOL")
def to_bool(m: Machine, i: Instruction) -> None:
    if m.next_name() not in ("POP_JUMP_IF_TRUE", "POP_JUMP_IF_FALSE", "UNARY_NOT"):
        m.push(m.op("operator.truth", m.pop()))


@action("IS_OP")
def identity(m: Machine, i: Instruction) -> None:
    left, right = m.pop_many(2)
    m.push(is_same(m, left, right, negated=bool(i.operand)))


def is_same(m: Machine, left: Value, right: Value, negated: bool = False) -> Value:
    if all(isinstance(side, Const) and m.lookup.is_itself(side.value) for side in (left, right)):
        return Const((left == right) != negated)
    return m.op("operator.is_not" if negated else "operator.is_", left, right)


@action("CONTAINS_OP")
def contains(m: Machine, i: Instruction) -> None:
    item, container = m.pop_many(2)
    classes = container.items if isinstance(container, Sequence) else ()
    if classes and all(isinstance(c, Const) and _is_standard_class(c.value) for c in classes):
        tests = [is_same(m, item, kind) for kind in classes]  # as in `type(x) in (int, float)`
        found = functools.reduce(functools.partial(m.op, "operator.or_"), tests)
    else:
        found = m.op("operator.contains", container, item)
    m.push(m.op("operator.not_", found) if i.operand else found)


@action("BUILD_SLICE")
def build_slice(m: Machine, i: Instruction) -> None:
    start, stop, *step = m.pop_many(i.operand)
    m.push(Slice((start, stop, step[0] if step else Const(None))))


@action("STORE_SUBSCR")
def store_subscript(m: Machine, i: Instruction) -> None:
    value, container, key = m.pop_many(3)
    _subscript(m, "set", container, key, value)


@action("DELETE_SUBSCR")
def delete_subscript(m: Machine, i: Instruction) -> None:
    _subscript(m, "del", *m.pop_many(2))


def _subscript(m: Machine, verb: str, container: Value, key: Value, *value: Value) -> Value:
    if isinstance(key, Slice):
        return m.op(f"operator.{verb}slice", container, *key.bounds, *value)
    return m.op(f"operator.{verb}item", container, key, *value)


@action("CONVERT_VALUE")
def convert_value(m: Machine, i: Instruction) -> None:
    if conversion := _CONVERSIONS[i.operand & 3]:
        m.push(m.op(conversion, m.pop()))


@action("FORMAT_VALUE")
def format_value(m: Machine, i: Instruction) -> None:
    specification = m.pop() if i.operand & 4 else Const("")
    convert_value(m, i)
    m.push(m.op("format", m.pop(), specification))


@action("BUILD_STRING")
def build_string(m: Machine, i: Instruction) -> None:
    m.push(m.op("operator.concat_all", *m.pop_many(i.operand) or [Const("")]))
