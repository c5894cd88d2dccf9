"""The methods of `Series.str`."""

import importlib
import operator
import re
import sys
from collections.abc import Callable
from typing import Any

import pandas as pd

from ..library import items
from ..steps import UnsupportedError
from .frames import Frame
from .numbers import loose
from .program import FLAGS, INFERRED, OBJECTS, STR, TEXT, Column, Name, Program, refuse_form

HAS_STR_DTYPE = pd.Series(["a"]).dtype != object
NEW_TEXT = STR if HAS_STR_DTYPE else TEXT  # the form of what is surely made of strings

_PARSER = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
METHODS: dict[str, Callable[..., Any]] = {}


def _method(function: Callable[..., Any]) -> Callable[..., Any]:
    METHODS[function.__name__.rstrip("_")] = function
    return function


def as_text(p: Program, column: Column, what: str) -> Column:
    if column.holds_text:
        return column
    if column.form not in (INFERRED, OBJECTS):
        refuse_form(what, column)
    p.needs_whole_batches |= column.form == INFERRED
    return column.like(p.call(items.text_or_none, column.value), TEXT)


def call(p: Program, column: Column, name: str, /, *arguments: Any, **keywords: Any) -> Any:
    if name not in METHODS:
        raise UnsupportedError(f"Series.str.{name} is not compiled")
    if name not in ("get", "len", "join"):
        column = as_text(p, column, f"Series.str.{name}")
    if name != "cat":  # pandas checks the arguments
        getattr(pd.Series(["a"]).str, name)(*arguments, **keywords)
    return METHODS[name](p, column, *arguments, **keywords)


def _each(p: Program, function: Any, text: Name, *arguments: Any) -> Name:
    return p.call(items.unless_missing, function, None, text, *arguments)


def _test(p: Program, column: Column, na: Any, function: Any, text: Name, *more: Any) -> Column:
    """Objects give a missing value for one, and pandas' own strings give False."""
    if type(na) is bool or (na is None and column.form == STR):
        return column.like(p.call(items.unless_missing, function, bool(na), text, *more), "bool")
    if na is not None:
        raise UnsupportedError("an `na` other than True or False is not compiled")
    if HAS_STR_DTYPE:
        p.needs_whole_batches = True
        return column.like(p.call(function, p.call(items.present, text), *more), "bool")
    was_missing = p.call(items.is_missing, text)
    return Column(_each(p, function, text, *more), (FLAGS,), was_missing=was_missing)


def _changes_case(name: str) -> None:
    def method(p: Program, column: Column) -> Column:
        return column.like(_each(p, getattr(str, name), p.call(items.usual_letters, column.value)))

    METHODS[name] = method


def _classifies(name: str) -> None:
    def method(p: Program, column: Column) -> Column:
        return _test(p, column, None, getattr(str, name), p.call(items.usual_letters, column.value))

    METHODS[name] = method


def _strips(name: str) -> None:
    def method(p: Program, column: Column, to_strip: str | None = None) -> Column:
        return column.like(_each(p, getattr(str, name), column.value, to_strip))

    METHODS[name] = method


def _as_python(name: str) -> None:
    def method(p: Program, column: Column, /, *arguments: Any) -> Column:
        return column.like(_each(p, getattr(str, name), column.value, *arguments))

    METHODS[name] = method


def _has_affix(name: str) -> None:
    def method(p: Program, column: Column, pat: Any, na: Any = None) -> Column:
        return _test(p, column, na, getattr(str, name), column.value, pat)

    METHODS[name] = method


def _finds(name: str) -> None:
    def method(p: Program, column: Column, sub: str) -> Column:
        return loose(p, column, _each(p, getattr(str, name), column.value, sub))

    METHODS[name] = method


for _register, _names in (
    (_changes_case, "lower upper title capitalize swapcase"),
    (_classifies, "isalnum isalpha isdecimal isdigit islower isnumeric isspace istitle isupper"),
    (_strips, "strip lstrip rstrip"),
    (_as_python, "removeprefix removesuffix zfill ljust rjust center"),
    (_has_affix, "startswith endswith"),
    (_finds, "find rfind"),
):
    for _name in _names.split():
        _register(_name)


@_method
def pad(p: Program, column: Column, width: int, side: str = "left", fillchar: str = " ") -> Column:
    name = {"left": "rjust", "right": "ljust", "both": "center"}[side]
    return column.like(_each(p, getattr(str, name), column.value, width, fillchar))


def _sized(p: Program, column: Column, what: str) -> Name:
    """A string or a list, or None."""
    if not column.holds_text and column.form not in (INFERRED, OBJECTS):
        refuse_form(what, column)
    return p.call(items.choose, p.call(items.is_missing, column.value), None, column.value)


@_method
def len_(p: Program, column: Column) -> Column:
    return loose(p, column, _each(p, len, _sized(p, column, "Series.str.len")))


@_method
def get(p: Program, column: Column, i: int) -> Column:
    item = p.call(items.item_or_none, _sized(p, column, "Series.str.get"), operator.index(i))
    return column.like(item) if column.holds_text else column.like(item, INFERRED)


@_method
def join(p: Program, column: Column, sep: str) -> Column:
    return column.like(_each(p, _joined, _sized(p, column, "Series.str.join"), sep), TEXT)


def _joined(parts: Any, separator: str) -> str:
    return separator.join(parts)


@_method
def slice_(
    p: Program, column: Column, start: Any = None, stop: Any = None, step: Any = None
) -> Column:
    if step is not None and step < 0 and (start, stop) != (None, None):
        raise UnsupportedError("a backward slice of a part of a string is not compiled")
    return column.like(_each(p, _sliced, column.value, start, stop, step))


def _sliced(text: str, start: Any, stop: Any, step: Any) -> str:
    return text[start:stop:step]


@_method
def cat(p: Program, column: Column, others: Any, sep: str = "", na_rep: Any = None) -> Column:
    def filled(part: Column) -> Name:
        text = as_text(p, part, "Series.str.cat").value
        return text if na_rep is None else p.call(items.printed, text, na_rep + "")

    value = filled(column)
    for other in others if type(others) in (list, tuple) else [others]:
        if not isinstance(other, Column):
            raise UnsupportedError("Series.str.cat is compiled only with other series")
        value = _each(p, operator.add, value, sep or "")
        value = p.call(items.unless_either_missing, operator.add, None, value, filled(other))
    return column.like(value)


def _parts(p: Program, column: Column, lists: Name, expand: bool) -> Column | Frame:
    if not expand:
        return column.like(lists, OBJECTS)
    return Frame({}, lambda at: column.like(p.call(items.item_or_none, lists, at), TEXT))


@_method
def split(
    p: Program,
    column: Column,
    pat: Any = None,
    *,
    n: Any = -1,
    expand: bool = False,
    regex: bool | None = None,
) -> Column | Frame:
    most = n if n and n > 0 else -1
    if pat is None or regex is False or (regex is None and type(pat) is str and len(pat) == 1):
        return _parts(p, column, _each(p, str.split, column.value, pat, most), expand)
    return _parts(p, column, _each(p, _split, column.value, re.compile(pat), max(most, 0)), expand)


@_method
def rsplit(
    p: Program, column: Column, pat: Any = None, *, n: Any = -1, expand: bool = False
) -> Column | Frame:
    most = n if n and n > 0 else -1
    return _parts(p, column, _each(p, str.rsplit, column.value, pat, most), expand)


# Patterns. Arrow's are RE2's, whose classes are ASCII and whose `$` is only at the very end.


def _subject(p: Program, column: Column, pattern: re.Pattern[str]) -> Name:
    """The text, unless the two kinds of pattern might differ on it."""
    text = pattern.pattern
    if "[:" in text or "{," in text or (text.count("|") and re.search(r"^\^|\$$", text)):
        raise UnsupportedError(f"pandas has two readings of the pattern {text}")
    if pattern.flags & re.IGNORECASE or re.search(r"\\[wWbB]|\(\?[a-z]*i", text):
        return p.call(items.ascii_line, column.value)
    is_plain = not re.search(r"\\[dDsS]|\$", text)
    return column.value if is_plain else p.call(items.usual_line, column.value)


def _compiled(pat: Any, case: bool | None, flags: int, regex: bool = True) -> re.Pattern[str]:
    flags = int(flags) | (re.IGNORECASE if case is False else 0)
    pattern: re.Pattern[str] = re.compile(pat if regex else re.escape(pat), flags)
    return pattern


def _never_empty(pattern: re.Pattern[str]) -> re.Pattern[str]:
    if _PARSER.parse(pattern.pattern, pattern.flags).getwidth()[0] == 0:
        raise UnsupportedError(f"the pattern {pattern.pattern} can match nothing, and is repeated")
    return pattern


def _split(text: str, pattern: re.Pattern[str], most: int) -> list[str]:
    return pattern.split(text, most)


def _searches(text: str, pattern: re.Pattern[str]) -> bool:
    return pattern.search(text) is not None


def _matches(text: str, pattern: re.Pattern[str]) -> bool:
    return pattern.match(text) is not None


def _matches_all(text: str, pattern: re.Pattern[str]) -> bool:
    return pattern.fullmatch(text) is not None


def _count(text: str, pattern: re.Pattern[str]) -> int:
    return sum(1 for _ in pattern.finditer(text))


def _first_match(text: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
    return pattern.search(text)


def _all_found(text: str, pattern: re.Pattern[str]) -> list[Any]:
    return pattern.findall(text)


def _substituted(text: str, pattern: re.Pattern[str], replacement: Any, most: int) -> str:
    return pattern.sub(replacement, text, most)


@_method
def contains(
    p: Program,
    column: Column,
    pat: Any,
    case: bool = True,
    flags: int = 0,
    na: Any = None,
    regex: bool = True,
) -> Column:
    if not regex and (flags or not (case or pat.isascii())):
        raise UnsupportedError("Series.str.contains is not compiled with these arguments")
    pattern = _compiled(pat, case, flags, regex)
    return _test(p, column, na, _searches, _subject(p, column, pattern), pattern)


def _anchored(name: str, function: Any) -> None:
    def method(
        p: Program, column: Column, pat: Any, case: bool = True, flags: int = 0, na: Any = None
    ) -> Column:
        pattern = _compiled(pat, case, flags)
        return _test(p, column, na, function, _subject(p, column, pattern), pattern)

    METHODS[name] = method


_anchored("match", _matches)
_anchored("fullmatch", _matches_all)


@_method
def count(p: Program, column: Column, pat: Any, flags: int = 0) -> Column:
    pattern = _never_empty(_compiled(pat, True, flags))
    if re.search(r"(?<!\[)\^|\\[AbB]", pattern.pattern):  # Arrow starts afresh after each match
        raise UnsupportedError(f"pandas has two readings of the pattern {pattern.pattern}")
    return loose(p, column, _each(p, _count, _subject(p, column, pattern), pattern))


@_method
def extract(
    p: Program, column: Column, pat: Any, flags: int = 0, expand: bool = True
) -> Column | Frame:
    pattern = _compiled(pat, True, flags)
    match = _each(p, _first_match, column.value, pattern)
    names = {number: name for name, number in pattern.groupindex.items()}
    groups = {
        names.get(at + 1, at): column.like(_each(p, operator.getitem, match, at + 1))
        for at in range(pattern.groups)
    }
    return Frame(groups) if expand or len(groups) > 1 else groups.popitem()[1]


@_method
def findall(p: Program, column: Column, pat: Any, flags: int = 0) -> Column:
    return column.like(_each(p, _all_found, column.value, _compiled(pat, True, flags)), OBJECTS)


@_method
def replace(
    p: Program,
    column: Column,
    pat: Any,
    repl: Any,
    n: int = -1,
    case: bool | None = None,
    flags: int = 0,
    regex: bool = False,
) -> Column:
    if n == 0 or type(repl) is not str or not pat:
        raise UnsupportedError("Series.str.replace is not compiled with these arguments")
    if not regex and case is not False and not flags:
        return column.like(_each(p, str.replace, column.value, pat, repl, n))
    pattern = _never_empty(_compiled(pat, case, flags, regex))
    if (
        re.search(r"\\(?![1-9](?![0-9]))", repl)
        or (n > 0 and regex)
        or ("\\" in repl and not regex)
    ):
        raise UnsupportedError("Series.str.replace is not compiled with these arguments")
    text = _subject(p, column, pattern)
    return column.like(_each(p, _substituted, text, pattern, repl, max(n, 0)))
