"""Reads Java's properties format, in which Spark keeps its defaults."""

import re
from collections.abc import Iterator

_BLANKS = " \t\f"
_ENTRY = re.compile(r"((?:\\.|[^\\=: \t\f])*)[ \t\f]*[=:]?(.*)")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


def parse_properties(text: str) -> dict[str, str]:
    """Values are trimmed, as Spark trims them."""
    entries = filter(None, map(_ENTRY.match, _logical_lines(text)))
    return {_unescape(entry[1]): _unescape(entry[2]).strip(_BLANKS) for entry in entries}


def _logical_lines(text: str) -> Iterator[str]:
    so_far = ""
    for physical in re.split(r"\r\n?|\n", text + "\n"):
        line = physical.lstrip(_BLANKS)
        if not so_far and line[:1] in ("", "#", "!"):
            continue
        if (len(line) - len(line.rstrip("\\"))) % 2:  # a last backslash that is not itself escaped
            so_far += line[:-1]
        else:
            yield so_far + line
            so_far = ""


def _unescape(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else _CONTROLS.get(escape[2], escape[2])

    # Through UTF-16, which joins the halves of a character that takes two \u escapes.
    halves = _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")
