"""Calls, and the making of nested functions."""

import dataclasses
import functools
import inspect
import re
import warnings
from types import FunctionType
from typing import Any

from .. import registry
from ..bytecode import VERSION, Instruction
from ..identity import library_name
from ..lookup import Method
from ..machine import Machine, action
from ..notation import quoted
from ..stack import FILLER, Attribute, Function, Sequence, Star, Value
from ..steps import PURE, Const, Register, Source, UnsupportedError
from .displays import keywords_of
from .operators import is_regex_flag

Keywords = dict[str, Value]

_DEFAULTS, _KEYWORD_DEFAULTS, _CLOSURE = 1, 2, 8


@action("KW_NAMES")
def keyword_names(m: Machine, i: Instruction) -> None:
    m.keywords = i.operand


@action("CALL", "CALL_KW", "CALL_FUNCTION", "CALL_FUNCTION_KW")
def call(m: Machine, i: Instruction) -> None:
    names, m.keywords = m.pop().value if i.name.endswith("KW") else m.keywords, ()
    slots = m.pop_many(i.operand + (1 if "FUNCTION" in i.name else 2))
    callee, *arguments = (slot for slot in slots if slot is not FILLER)
    split = len(arguments) - len(names)
    m.push(_call(m, callee, arguments[:split], dict(zip(names, arguments[split:], strict=True))))


@action("CALL_FUNCTION_EX")
def call_with_stars(m: Machine, i: Instruction) -> None:
    mapping = m.pop() if VERSION >= (3, 14) or i.operand & 1 else FILLER
    pairs = () if mapping is FILLER else keywords_of(mapping)
    keywords = {key.value: value for key, value in pairs}
    if len(keywords) < len(pairs):
        raise UnsupportedError("a call repeats a keyword")
    arguments = _spread(m, m.pop())
    (callee,) = (s for s in m.pop_many(1 if VERSION == (3, 10) else 2) if s is not FILLER)
    m.push(_call(m, callee, arguments, keywords))


def _spread(m: Machine, arguments: Value) -> list[Value]:
    """The parts of a tuple of arguments, if nothing can tell that its stars are walked later."""
    if isinstance(arguments, Const) and type(arguments.value) is tuple:
        return [Const(item) for item in arguments.value]
    if isinstance(arguments, Sequence) and arguments.is_tuple:
        first = next((item.step for item in arguments.items if isinstance(item, Star)), None)
        if first is None or (
            first in m.steps
            and all(step.name in PURE or step.fills for step in m.steps[m.steps.index(first) :])
        ):
            m.absorbed.update([first.fills] if first and first.fills else [])
            return list(arguments.items)
    return [Star(arguments, m.steps[-1])]


def _call(m: Machine, callee: Value, arguments: list[Value], keywords: Keywords) -> Value:
    if isinstance(callee, Attribute):
        m.absorbed.add(callee.register)
        rest = _operands(m, arguments, keywords)
        return m.compute("method", callee.owner, quoted(callee.name), *rest)
    if isinstance(callee, Const):
        return _call_constant(m, m.lookup.callable(callee.value), arguments, keywords)
    return m.compute("call", m.register(callee), *_operands(m, arguments, keywords))


def _call_constant(m: Machine, callee: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if type(callee) is functools.partial:
        given = {name: Const(value) for name, value in callee.keywords.items()}
        return _call(
            m, Const(callee.func), [*map(Const, callee.args), *arguments], given | keywords
        )
    if type(callee) is Method:
        owner = m.register(Const(callee.owner))
        return m.compute("method", owner, quoted(callee.name), *_operands(m, arguments, keywords))
    if callee is registry.builtin:
        return Const(registry.Builtin(arguments[0].value))
    if callee is registry.refuse:
        raise UnsupportedError(arguments[0].value)
    if callee is registry.defer:
        m.emit("defer")
        return FILLER
    name = library_name(callee)
    is_one_star = [type(value) for value in arguments] == [Star] and not keywords
    if is_one_star and f"{name}*" in registry.entries():
        return m.op(f"{name}*", arguments[0].iterable)
    if type(callee) is FunctionType:
        arguments = _fitted(m, callee, arguments, keywords)
    if name and name.startswith("re."):
        arguments = [_flag_as_int(value) for value in arguments]
        keywords = {key: _flag_as_int(value) for key, value in keywords.items()}
        if callee is re.compile and (pattern := _compiled(arguments, keywords)):
            return pattern
    return m.compute("call", m.register(Const(callee)), *_operands(m, arguments, keywords))


def _fitted(
    m: Machine, callee: FunctionType, arguments: list[Value], keywords: Keywords
) -> list[Value]:
    """Unpacks a star whose length the callee's parameters decide, so that it may be a list."""
    stars = [at for at, value in enumerate(arguments) if isinstance(value, Star)]
    count = callee.__code__.co_argcount - len(arguments) + 1
    is_open = callee.__defaults__ or callee.__code__.co_flags & inspect.CO_VARARGS
    if len(stars) != 1 or count < 0 or is_open or keywords:
        return arguments
    items = tuple(Register() for _ in range(count))
    given = (Const(_of_length), arguments[stars[0]].iterable, Const(count))
    m.emit("unpack", m.compute("call", *map(m.register, given)), results=items)
    return [*arguments[: stars[0]], *items, *arguments[stars[0] + 1 :]]


def _of_length(iterable: Any, count: int) -> Any:
    items = iterable if isinstance(iterable, tuple) else list(iterable)
    if len(items) != count:
        raise TypeError
    return items


def _flag_as_int(value: Value) -> Value:
    return Const(int(value.value)) if is_regex_flag(value) else value


def _compiled(arguments: list[Value], keywords: Keywords) -> Const | None:
    values = [*arguments, *keywords.values()]
    if not all(isinstance(v, Const) and type(v.value) in (str, int) for v in values):
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            given = {name: value.value for name, value in keywords.items()}
            return Const(re.compile(*(value.value for value in arguments), **given))
    except (re.error, TypeError, ValueError, OverflowError) as error:
        raise UnsupportedError(f"re.compile fails: {error}") from None


def _operands(m: Machine, arguments: list[Value], keywords: Keywords) -> list[Any]:
    return [
        *(
            ("star", m.register(value.iterable)) if isinstance(value, Star) else m.register(value)
            for value in arguments
        ),
        *(("keyword", quoted(name), m.register(value)) for name, value in keywords.items()),
    ]


@action("MAKE_FUNCTION")
def make_function(m: Machine, i: Instruction) -> None:
    if VERSION == (3, 10):
        m.pop()  # its qualified name
    function = Function(m.pop())
    for flag in (8, 4, 2, 1):
        if (i.operand or 0) & flag:
            function = _with_attribute(function, flag, m.pop())
    _finish(m, function)


@action("SET_FUNCTION_ATTRIBUTE")
def set_function_attribute(m: Machine, i: Instruction) -> None:
    value, function = m.pop_many(2)
    _finish(m, _with_attribute(function, i.operand, value))


def _with_attribute(function: Function, flag: int, value: Value) -> Function:
    code = function.code.value
    if flag == _CLOSURE:
        return dataclasses.replace(function, cells=value.variables)
    if flag == _DEFAULTS:
        items = [*map(Const, value.value)] if isinstance(value, Const) else value.items
        names = code.co_varnames[code.co_argcount - len(items) : code.co_argcount]
        added = tuple(zip(names, items, strict=True))
    elif flag == _KEYWORD_DEFAULTS:
        added = tuple((key.value, item) for key, item in keywords_of(value))
    else:
        return function  # annotations
    return dataclasses.replace(function, defaults=function.defaults + added)


def _finish(m: Machine, function: Function) -> None:
    if m.next_name() == "SET_FUNCTION_ATTRIBUTE":
        m.push(function)
        return
    code, known, free = function.code.value, [], []
    for name, variable in zip(code.co_freevars, function.cells, strict=True):
        if variable.known is None:
            free.append(variable.register)
            continue
        known.append((name, variable.known))
        if not variable.is_captured:
            m.emit("bound", variable.register)
    source = Source(code, m.source.globals, m.source.builtins, tuple(known))
    defaults = [(quoted(name), m.register(value)) for name, value in function.defaults]
    m.push(m.compute("closure", source, ("free", *free), *defaults))
