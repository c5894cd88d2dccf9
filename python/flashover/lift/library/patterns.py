"""The parts of `re` that call back or yield, and the methods of a compiled pattern."""

import re
from collections.abc import Iterator
from typing import Any

from ..registry import builtin, defer, implements


def _matches(pattern: Any, string: str, flags: int) -> Iterator[Any]:
    match = builtin("re._next")(pattern, string, flags, None)
    while match is not None:
        yield match
        match = builtin("re._next")(pattern, string, flags, match)


@implements("re.finditer", "Pattern.finditer")
def finditer(pattern: Any, string: Any, *, flags: int = 0) -> Iterator[Any]:
    """Each match in turn."""
    if not isinstance(string, str):
        defer()
    return _matches(pattern, string, flags)


@implements("re.sub")
def sub(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> str:
    """With a function as the replacement."""
    if not callable(repl) or count < 0:
        defer()
    parts = []
    previous = None
    for match in _matches(pattern, string, flags):
        replacement = repl(match)
        if not isinstance(replacement, str):
            defer()
        parts.append(builtin("re._gap")(string, previous, match))
        parts.append(replacement)
        previous = match
        if len(parts) == 2 * count:
            break
    parts.append(builtin("re._gap")(string, previous, None))
    return "".join(parts)


@implements("Pattern.search")
def pattern_search(self: Any, string: str) -> Any:
    """Without `pos` or `endpos`, as are the other methods of a pattern."""
    return re.search(self, string)


@implements("Pattern.match")
def pattern_match(self: Any, string: str) -> Any:
    return re.match(self, string)


@implements("Pattern.fullmatch")
def pattern_fullmatch(self: Any, string: str) -> Any:
    return re.fullmatch(self, string)


@implements("Pattern.findall")
def pattern_findall(self: Any, string: str) -> Any:
    return re.findall(self, string)


@implements("Pattern.split")
def pattern_split(self: Any, string: str, maxsplit: int = 0) -> Any:
    return re.split(self, string, maxsplit=maxsplit)


@implements("Pattern.sub")
def pattern_sub(self: Any, repl: Any, string: str, count: int = 0) -> Any:
    return re.sub(self, repl, string, count=count)


@implements("Match.group")
def several_groups(self: Any, first: Any, second: Any, *rest: Any) -> tuple[Any, ...]:
    """Several groups at once."""
    return tuple([self[group] for group in (first, second) + rest])  # noqa: RUF005


@implements("Match.span")
def span(self: Any, group: int = 0) -> tuple[int, int]:
    """A group's start and end."""
    return self.start(group), self.end(group)
