"""Reads a code object, and spells each instruction the same way in every version that has it."""

import dis
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any

VERSION = sys.version_info[:2]
VERSIONS = ((3, 10), (3, 11), (3, 12), (3, 13), (3, 14))

# An instruction, and those with the same operand that do its work.
_SPELLINGS = {
    "CACHE": (),
    "COPY_FREE_VARS": (),
    "EXTENDED_ARG": (),
    "GEN_START": (),
    "NOP": (),
    "NOT_TAKEN": (),
    "PRECALL": (),
    "RESUME": (),
    "CALL_METHOD": ("CALL",),
    "CLEANUP_THROW": ("RERAISE",),
    "DELETE_FAST": ("DELETE_DEREF",),
    "END_FOR": ("POP_TOP",) * (2 if VERSION == (3, 12) else 1),
    "GET_YIELD_FROM_ITER": ("GET_ITER",),
    "JUMP_ABSOLUTE": ("JUMP",),
    "JUMP_BACKWARD": ("JUMP",),
    "JUMP_BACKWARD_NO_INTERRUPT": ("JUMP",),
    "JUMP_FORWARD": ("JUMP",),
    "JUMP_IF_NOT_EXC_MATCH": ("CHECK_EXC_MATCH", "END_SEND", "POP_JUMP_IF_FALSE"),
    "LOAD_CLOSURE": ("LOAD_FAST",),
    "LOAD_FAST_BORROW": ("LOAD_FAST",),
    "LOAD_FAST_CHECK": ("LOAD_FAST",),
    "LOAD_METHOD": ("LOAD_ATTR", "PUSH_NULL"),
    "LOAD_SMALL_INT": ("LOAD_CONST",),
    "POP_EXCEPT": ("POP_TOP",) * (3 if VERSION == (3, 10) else 1),
    "POP_ITER": ("POP_TOP",),
    "RETURN_CONST": ("LOAD_CONST", "RETURN_VALUE"),
    "RETURN_GENERATOR": ("PUSH_NULL",),
    "STORE_FAST": ("STORE_DEREF",),
}
# Each half takes one of two names.
_PAIRS = {
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": ("LOAD_FAST", "LOAD_FAST"),
    "LOAD_FAST_LOAD_FAST": ("LOAD_FAST", "LOAD_FAST"),
    "STORE_FAST_LOAD_FAST": ("STORE_DEREF", "LOAD_FAST"),
    "STORE_FAST_STORE_FAST": ("STORE_DEREF", "STORE_DEREF"),
}
# An instruction whose operand is implied, and the general ones that it stands for.
_SPECIAL_CASES: dict[str, tuple[tuple[str, Any], ...]] = {
    "BINARY_SLICE": (("BUILD_SLICE", 2), ("BINARY_OP", "[]")),
    "BINARY_SUBSCR": (("BINARY_OP", "[]"),),
    "DUP_TOP": (("COPY", 1),),
    "DUP_TOP_TWO": (("COPY", 2), ("COPY", 2)),
    "FORMAT_SIMPLE": (("FORMAT_VALUE", 0),),
    "FORMAT_WITH_SPEC": (("FORMAT_VALUE", 4),),
    "LOAD_ASSERTION_ERROR": (("LOAD_CONST", AssertionError),),
    "ROT_FOUR": (("ROT_N", 4),),
    "ROT_THREE": (("ROT_N", 3),),
    "ROT_TWO": (("ROT_N", 2),),
    "STORE_SLICE": (("BUILD_SLICE", 2), ("STORE_SUBSCR", None)),
}
_SYMBOLS = {
    "ADD": "+",
    "AND": "&",
    "FLOOR_DIVIDE": "//",
    "LSHIFT": "<<",
    "MATRIX_MULTIPLY": "@",
    "MODULO": "%",
    "MULTIPLY": "*",
    "OR": "|",
    "POWER": "**",
    "RSHIFT": ">>",
    "SUBTRACT": "-",
    "TRUE_DIVIDE": "/",
    "XOR": "^",
}
for _word, _symbol in _SYMBOLS.items():
    _SPECIAL_CASES[f"BINARY_{_word}"] = (("BINARY_OP", _symbol),)
    _SPECIAL_CASES[f"INPLACE_{_word}"] = (("BINARY_OP", f"{_symbol}="),)
_INTRINSICS = {
    "INTRINSIC_LIST_TO_TUPLE": "LIST_TO_TUPLE",
    "INTRINSIC_STOPITERATION_ERROR": "NOP",  # the compiler does this for every version
    "INTRINSIC_UNARY_POSITIVE": "UNARY_POSITIVE",
}
_COMMON_CONSTANTS = (AssertionError, NotImplementedError, tuple, all, any)
# The first version in which the operand's low bit asks for a second stack slot.
_PUSHES_TWO = {"LOAD_GLOBAL": (3, 11), "LOAD_ATTR": (3, 12)}
_JUMPS = frozenset(dis.hasjrel + dis.hasjabs)


@dataclass(frozen=True)
class Handler:
    target: int
    depth: int
    pushes_position: bool = False


@dataclass(frozen=True)
class Instruction:
    name: str
    operand: Any
    line: int
    target: int | None  # a position in the list of instructions
    handler: Handler | None


def decode(code: CodeType) -> list[Instruction]:
    bytecode = dis.Bytecode(code)
    lines = dict(dis.findlinestarts(code))
    spelled = [(raw, list(_spell(raw, code))) for raw in bytecode]
    positions, count = {}, 0
    for raw, parts in spelled:
        positions[raw.offset] = count
        count += len(parts)
    handlers = {
        offset: Handler(positions[entry.target], entry.depth, entry.lasti)
        for entry in getattr(bytecode, "exception_entries", ())
        for offset in range(entry.start, entry.end, 2)
    }
    instructions, line = [], code.co_firstlineno
    for raw, parts in spelled:
        line = lines.get(raw.offset) or line
        target = positions[raw.argval] if raw.opcode in _JUMPS else None
        for name, operand in parts:
            instructions.append(Instruction(name, operand, line, target, handlers.get(raw.offset)))
    return instructions


def count_writes(code: CodeType) -> Counter[str]:
    """How many places assign or delete each variable, here and in nested functions."""
    writes = Counter(i.operand for i in decode(code) if i.name in ("STORE_DEREF", "DELETE_DEREF"))
    for nested in code.co_consts:
        if isinstance(nested, CodeType) and nested.co_freevars:
            writes.update(name for name in count_writes(nested) if name in nested.co_freevars)
    return writes


def _spell(raw: dis.Instruction, code: CodeType) -> Iterator[tuple[str, Any]]:
    name, operand, number = raw.opname, raw.argval, raw.arg or 0
    if name.startswith("POP_JUMP"):
        name = name.replace("_FORWARD", "").replace("_BACKWARD", "")
    elif name == "CALL_INTRINSIC_1":
        name = _INTRINSICS.get(raw.argrepr, name)
    elif name == "BINARY_OP":
        operand = raw.argrepr
    elif name in ("FORMAT_VALUE", "CONVERT_VALUE"):
        operand = number
    elif name == "KW_NAMES":
        operand = code.co_consts[number]
    elif name == "LOAD_COMMON_CONSTANT":
        name, operand = "LOAD_CONST", _COMMON_CONSTANTS[number]

    pushes_two = name in _PUSHES_TWO and _PUSHES_TWO[name] <= VERSION and number & 1
    if pushes_two and name == "LOAD_GLOBAL" and VERSION < (3, 13):
        yield from (("PUSH_NULL", None), (name, operand))
    elif pushes_two:
        yield from ((name, operand), ("PUSH_NULL", None))
    elif name in _PAIRS:
        yield from zip(_PAIRS[name], operand, strict=True)
    elif name in _SPECIAL_CASES:
        yield from _SPECIAL_CASES[name]
    else:
        yield from ((part, operand) for part in _SPELLINGS.get(name, (name,)))
