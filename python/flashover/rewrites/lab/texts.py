"""Strings that tell one function from another."""

import random
import re
import string
import sys
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

if sys.version_info >= (3, 11):
    from re import _parser as regex_parser  # type: ignore[attr-defined]
else:
    import sre_parse as regex_parser

LONGEST = 1000

_SPACES = " \t\n\r\x0b\x0c\x1c\x85\xa0\u2003\u2028"
# Each is old in Unicode, so that Python and the JVM have the same facts about it.
_LETTERS = "éÉßİıǆǅΣςﬁ中\u0301\u0663\u00b2\uff21\u212a\U0001f600\U00010400"
_ODD = _SPACES + _LETTERS + "\0" + string.punctuation
_WORDS = ("a", "A", "ab", "abc", "Hello", "WORLD", "o'neil", "x1", "42", "3.14", "café", "user")
_NUMBERS = (
    "0 1 -1 +1 007 1.0 1. .5 1e3 1_000 1,000 0x1F 1d -0 NaN inf Infinity 2147483648 true null"
)
_FORMS = (
    *("2024-02-29", "2023-02-29", "2024-1-5", "2024-03-10 02:30:00", "2024-11-03T01:30:00Z"),
    *("a@b.c", "a.b@c.d.e", "http://a.b/c?d=e&f=g%20h+i#j", "10.0.0.255", "1.2.3", "a=1;b=2"),
    *('{"a": 1}', '{"a": null}', "[1, 2]", "a,b,,c,", ",a", "a  b", "two words", "a\r\nb", "ΟΔΟΣ"),
)
BOUNDARIES = (
    *("", "  ", *_WORDS, *_NUMBERS.split(), "9" * 20, *_FORMS, "ab" * 200, *_ODD),
    *(f"{space}{word}{space}" for space in _SPACES for word in ("a", "1")),
    *(f"a{odd}b" for odd in _ODD),
    *("a\n", "1\n"),
)
_OF_A_CLASS = {"DIGIT": string.digits * 2 + "\u0663", "SPACE": "   \t\xa0", "WORD": "abXY09_é"}


def lengths(numbers: Sequence[float]) -> list[int]:
    near = {int(n) + step for n in numbers if 0 < n < LONGEST for step in (-1, 0, 1)}
    return sorted(near)[:60]


def suggested(constants: Sequence[str], numbers: Sequence[float], draw: random.Random) -> list[str]:
    found = [str(number) for number in numbers]
    found += [chr(n) for n in numbers if isinstance(n, int) and 0 < n < 0x250]
    for size in lengths(numbers):
        found += [
            "".join(draw.choices(some, k=size)) for some in ("abcXYZ", "0123456789", _LETTERS)
        ]
    for text in constants:
        found += [text, text.upper(), text.lower(), text.title(), text[1:], text[:-1], text * 2]
        found += [f"a{text}", f"{text}b", f"a{text}b", f"a{text}b{text}c", f" {text}", f"{text}\n"]
        for match in _matches(text, draw):
            found += [match, changed(match, constants, draw), f"a {match} b", f"{match}\n"]
    return list(dict.fromkeys(found))


def drawn(constants: Sequence[str], draw: random.Random) -> str:
    sources = [_WORDS, _WORDS, " ", string.digits, string.ascii_letters, _ODD, constants or " "]
    return "".join(draw.choice(draw.choice(sources)) for _ in range(draw.randint(1, 6)))


def changed(text: str, constants: Sequence[str], draw: random.Random) -> str:
    start = draw.randint(0, len(text))
    end = min(start + draw.choice((0, 1, 1, 2, 5)), len(text))
    digits = "".join(draw.choice(string.digits) if c.isdigit() else c for c in text[start:end])
    others = (draw.choice(_ODD), draw.choice(string.digits), draw.choice(constants or " "))
    middle = draw.choice(("", text[start:end] * 2, text[start:end].swapcase(), digits, *others))
    return text[:start] + middle + text[end:]


def _matches(pattern: str, draw: random.Random) -> list[str]:
    """Strings that mostly match, if this reads as a regular expression."""
    if not re.search(r"[\\[(|*+?{]", pattern):
        return []
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            parts = regex_parser.parse(pattern)
        return ["".join(_spelled(parts, draw, 8))[:LONGEST] for _ in range(12)]
    except (re.error, RecursionError, OverflowError):
        return []


def _spelled(parts: Any, draw: random.Random, turns: int) -> Iterator[str]:
    """turns: how far repeats may still nest."""
    for operation, given in parts:
        name = str(operation)
        if name in ("LITERAL", "RANGE"):
            code = given if name == "LITERAL" else draw.choice([*given, draw.randint(*given)])
            yield chr(code).encode(errors="replace").decode()
        elif name == "CATEGORY":
            yield draw.choice(_OF_A_CLASS.get(str(given).removeprefix("CATEGORY_"), "abc/"))
        elif name == "IN" and str(given[0][0]) != "NEGATE":
            yield from _spelled([draw.choice(given)], draw, turns)
        elif name in ("IN", "ANY", "NOT_LITERAL"):
            yield draw.choice("abcX1é")
        elif name == "BRANCH":
            yield from _spelled(draw.choice(given[1]), draw, turns)
        elif name == "SUBPATTERN":
            yield from _spelled(given[-1], draw, turns)
        elif name.endswith("REPEAT") and turns:
            least, most, body = given
            for _ in range(min(draw.randint(least, min(most, least + 3)), 8 * turns)):
                yield from _spelled(body, draw, turns // 2)
