"""Functions of str, string and base64 that others express."""

from typing import Any

from ..registry import ABSENT, builtin, defer, implements


@implements("str.maketrans")
def maketrans(old: Any, new: Any = ABSENT, removed: str = "", /) -> dict[int, Any]:
    """A table for str.translate. One that is made outside the UDF is made only once."""
    table: dict[int, Any] = {}
    if new is ABSENT:
        if not isinstance(old, dict):
            defer()
        for key, value in old.items():
            if not isinstance(key, str) or len(key) != 1:
                defer()
            table[ord(key)] = value
        return table
    if not (isinstance(old, str) and isinstance(new, str) and isinstance(removed, str)):
        raise TypeError
    if len(old) != len(new):
        raise ValueError
    for at, c in enumerate(old):
        table[ord(c)] = ord(new[at])
    for c in removed:
        table[ord(c)] = None
    return table


@implements("string.capwords")
def capwords(s: str, sep: str | None = None) -> str:
    """Capitalizes each word."""
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


@implements("base64.b64encode", "base64.standard_b64encode")
def b64encode(s: bytes) -> Any:
    """Without altchars."""
    return builtin("base64.encode_with")(s, b"+/")


@implements("base64.urlsafe_b64encode")
def urlsafe_b64encode(s: bytes) -> Any:
    """With - and _ for + and /."""
    return builtin("base64.encode_with")(s, b"-_")


@implements("base64.b64decode", "base64.standard_b64decode")
def b64decode(s: bytes | str) -> Any:
    """Text defers if it lacks its padding, or has other characters."""
    return builtin("base64.decode_with")(s, b"+/")


@implements("base64.urlsafe_b64decode")
def urlsafe_b64decode(s: bytes | str) -> Any:
    """Text defers if it lacks its padding, or has other characters."""
    return builtin("base64.decode_with")(s, b"-_")
