"""Case, classes and normal forms. This Python makes their tables, so they match its version."""

import functools
import itertools
import struct
import unicodedata
from collections.abc import Callable
from typing import Any

from ..registry import Computed, builtin, defer, implements

# The format is in runtime/python/unicode.h. A text with a character past a table's end defers.
_UNCHANGED, _UNKNOWN = 0xFE, 0xFF
_ASCII_END, _SYMBOLS_END, _EMOJI_END = 0x80, 0x2200, 0x20000
_JAMO = range(0x1100, 0x1200)  # Hangul's letters join up, though they are not marks


def _pack(answer: Callable[[str], Any], end: int) -> bytes:
    """`answer` gives a str; a bool for a class; or None where the neighbours matter."""
    characters = "".join(map(chr, range(end)))
    answers: list[Any] = [
        _UNCHANGED if text == c else text
        for c, text in zip(characters, map(answer, characters), strict=True)
    ]
    runs = list(enumerate(answers[:_ASCII_END]))
    first = _ASCII_END
    for text, alike in itertools.groupby(answers[_ASCII_END:]):
        runs.append((first, text))
        first += len(list(alike))
    runs.append((end, None))

    words, texts = [len(runs)], b""
    places = {None: _UNKNOWN, _UNCHANGED: _UNCHANGED, False: 0, True: 1}
    for first, text in runs:
        if text not in places:
            places[text] = 4 + 8 * len(runs) + len(texts) << 8 | len(text.encode())
            texts += text.encode()
        words += first, places[text]
    return struct.pack(f"<{len(words)}I", *words) + texts


def _table(answer: Callable[[str], Any], end: int = _EMOJI_END) -> Any:
    return Computed(functools.cache(lambda: _pack(answer, end)))


def _but_sigma(recase: Callable[[str], str]) -> Callable[[str], str | None]:
    return lambda c: None if c == "\N{GREEK CAPITAL LETTER SIGMA}" else recase(c)


def _normal_form(form: Any) -> Any:
    def answer(c: str) -> str | None:
        first = unicodedata.normalize("NFKD", c)[0]
        stands_alone = unicodedata.category(first)[0] != "M" and ord(first) not in _JAMO
        return unicodedata.normalize(form, c) if stands_alone else None

    return _table(answer, _SYMBOLS_END)


_LOWER, _SWAPPED = _table(_but_sigma(str.lower)), _table(_but_sigma(str.swapcase))
_UPPER, _TITLE, _FOLDED = _table(str.upper), _table(str.title), _table(str.casefold)
_SMALL, _CAPITALS = _table(str.islower), _table(str.isupper)
_STARTS_TITLE = _table(str.istitle)
_CASED = _table(lambda c: c.islower() or c.istitle())
_CASED_BUT_NOT_CAPITAL = _table(lambda c: c.islower() or (c.istitle() and not c.isupper()))
_LETTERS, _ALPHANUMERIC = _table(str.isalpha), _table(str.isalnum)
_DECIMALS, _DIGITS, _NUMERALS = _table(str.isdecimal), _table(str.isdigit), _table(str.isnumeric)
_SPACES, _PRINTABLE = _table(str.isspace), _table(str.isprintable)
_STARTS_NAME, _IN_NAME = _table(str.isidentifier), _table(lambda c: f"a{c}".isidentifier())
_NFC, _NFD, _NFKC, _NFKD = map(_normal_form, ("NFC", "NFD", "NFKC", "NFKD"))
_CATEGORIES = _table(unicodedata.category)
_COMBINING = _table(lambda c: str(unicodedata.combining(c)))


@implements("str.lower")
def lower(self: str, /) -> Any:
    """A Greek capital sigma defers, here and wherever it may become small."""
    return builtin("unicode.lower")(self, _LOWER)


@implements("str.upper")
def upper(self: str, /) -> Any:
    """In capitals."""
    return builtin("unicode.upper")(self, _UPPER)


@implements("str.casefold")
def casefold(self: str, /) -> Any:
    """In a form for comparing without regard to case."""
    return builtin("unicode.lower")(self, _FOLDED)


@implements("str.swapcase")
def swapcase(self: str, /) -> Any:
    """With each letter in the other case."""
    return builtin("unicode.map")(self, _SWAPPED)


@implements("str.title")
def title(self: str, /) -> Any:
    """With a capital at the start of each word."""
    return builtin("unicode.title")(self, _TITLE, _LOWER, _CASED)


@implements("str.capitalize")
def capitalize(self: str, /) -> Any:
    """With a capital only at the start."""
    return builtin("unicode.map")(self[:1], _TITLE) + builtin("unicode.lower")(self[1:], _LOWER)


def _all_in(table: Any) -> Callable[[str], Any]:
    def test(self: str, /) -> Any:
        """Whether there are characters, and all are of that class."""
        return builtin("unicode.all")(self, table)

    return test


implements("str.isalpha")(_all_in(_LETTERS))
implements("str.isalnum")(_all_in(_ALPHANUMERIC))
implements("str.isdecimal")(_all_in(_DECIMALS))
implements("str.isdigit")(_all_in(_DIGITS))
implements("str.isnumeric")(_all_in(_NUMERALS))
implements("str.isspace")(_all_in(_SPACES))


@implements("str.isprintable")
def isprintable(self: str, /) -> Any:
    """Whether repr() would escape nothing but quotes and backslashes."""
    return len(self) == 0 or builtin("unicode.all")(self, _PRINTABLE)


@implements("str.isidentifier")
def isidentifier(self: str, /) -> Any:
    """Whether it is spelled like a name."""
    return builtin("unicode.all")(self[:1], _STARTS_NAME) and builtin("unicode.all")(self, _IN_NAME)


@implements("str.islower")
def islower(self: str, /) -> Any:
    """Whether it has letters with a case, and all are small."""
    return builtin("unicode.any")(self, _SMALL) and not builtin("unicode.any")(self, _STARTS_TITLE)


@implements("str.isupper")
def isupper(self: str, /) -> Any:
    """Whether it has letters with a case, and all are capitals."""
    has_others = builtin("unicode.any")(self, _CASED_BUT_NOT_CAPITAL)
    return not has_others and builtin("unicode.any")(self, _CAPITALS)


@implements("str.istitle")
def istitle(self: str, /) -> Any:
    """Whether it has words, and each has a capital at its start and nowhere else."""
    has_words = is_in_word = False
    for c in self:
        is_cased = builtin("unicode.any")(c, _CASED)
        if is_cased and builtin("unicode.any")(c, _STARTS_TITLE) == is_in_word:
            return False
        is_in_word = is_cased
        has_words = has_words or is_cased
    return has_words


@implements("unicodedata.normalize")
def normalize(form: str, text: str, /) -> Any:
    """Text defers if it has a combining mark already, or a character from U+2200 on."""
    if form == "NFKD" or form == "NFD":
        table = _NFKD if form == "NFKD" else _NFD
    elif form == "NFKC" or form == "NFC":
        table = _NFKC if form == "NFKC" else _NFC
    else:
        defer()
    if text is None:
        raise TypeError
    return text if text.isascii() else builtin("unicode.map")(text, table)


@implements("unicodedata.category")
def category(c: str, /) -> Any:
    """Such as Lu or Mn."""
    if len(c) != 1:
        raise TypeError
    return builtin("unicode.map")(c, _CATEGORIES)


@implements("unicodedata.combining")
def combining(c: str, /) -> int:
    """The canonical combining class."""
    if len(c) != 1:
        raise TypeError
    return int(builtin("unicode.map")(c, _COMBINING))
