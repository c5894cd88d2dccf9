"""Calls, and the making of nested functions."""

import dataclasses
import functools
import re
import string
import warnings
from typing import Any

from .. import registry
from ..bytecode import VERSION, Instruction
from ..identity import library_name, named_tuple_fields
from ..lookup import Method, TypeHint
from ..machine import Machine, action
from ..notation import quoted
from ..stack import FILLER, Attribute, Function, Sequence, Star, Value
from ..steps import PURE, Const, Source, UnsupportedError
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
        if callee.name == "format" and _is_one_star(arguments, keywords):
            arguments = _format_arguments(m, callee.owner, arguments[0])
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
    if _is_one_star(arguments, keywords) and f"{name}*" in registry.entries():
        return m.op(f"{name}*", arguments[0].iterable)
    if fields := named_tuple_fields(callee):
        return _named_tuple(m, callee, fields, arguments, keywords)
    if callee is isinstance and len(arguments) == 2:
        arguments = [arguments[0], _as_one_class(_union_as_tuple(arguments[1]))]
    if name and name.startswith("re."):
        arguments = [_flag_as_int(value) for value in arguments]
        keywords = {key: _flag_as_int(value) for key, value in keywords.items()}
        if callee is re.compile and (pattern := _compiled(arguments, keywords)):
            return pattern
    return m.compute("call", m.register(Const(callee)), *_operands(m, arguments, keywords))


def _is_one_star(arguments: list[Value], keywords: Keywords) -> bool:
    return [type(value) for value in arguments] == [Star] and not keywords


def _format_arguments(m: Machine, template: str, star: Star) -> list[Value]:
    """As many items as the template's plain fields need, so that the star may be a list."""
    try:
        fields = [part[1:3] for part in string.Formatter().parse(template) if part[1] is not None]
    except ValueError:
        return [star]
    if any("{" in str(spec) or not re.fullmatch("[0-9]?", str(name)) for name, spec in fields):
        return [star]
    count = max((int(name or at) + 1 for at, (name, _) in enumerate(fields)), default=0)
    items = m.compute("call", *map(m.register, (Const(_enough), star.iterable, Const(count))))
    return [m.op("operator.getitem", items, Const(at)) for at in range(count)]


def _enough(iterable: Any, count: int) -> Any:
    items = iterable if isinstance(iterable, tuple) else list(iterable)
    if len(items) < count:
        registry.defer()
    return items


def _named_tuple(
    m: Machine, kind: Any, fields: tuple[str, ...], arguments: list[Value], keywords: Keywords
) -> Value:
    given = dict(zip(fields, arguments, strict=False)) | keywords
    values = {name: Const(value) for name, value in kind._field_defaults.items()} | given
    has_star = any(isinstance(value, Star) for value in arguments)
    if has_star or len(given) != len(arguments) + len(keywords) or set(values) != set(fields):
        raise UnsupportedError(f"{kind.__name__} is not compiled with these arguments")
    in_order = {name: values[name] for name in fields}
    return m.compute("op", b"collections.namedtuple.new", *_operands(m, [], in_order))


def _union_as_tuple(value: Value) -> Value:
    is_union = isinstance(value, Const) and type(value.value) is TypeHint and value.value.classes
    return Const(value.value.classes) if is_union else value


def _as_one_class(value: Value) -> Value:
    """Spares each row the making of a tuple."""
    parts = value.items if isinstance(value, Sequence) and value.is_tuple else ()
    names = [library_name(part.value) if isinstance(part, Const) else None for part in parts]
    return Const(registry.Builtin("|".join(map(str, names)))) if names and all(names) else value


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
