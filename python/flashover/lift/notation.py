"""Writes the notation of src/base/node.h: a str is a bare word, and bytes are quoted."""

import re
from typing import Any

Node = Any  # a str, bytes or int, or a tuple or list of nodes

_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]')


def quoted(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def write(node: Node) -> str:
    if isinstance(node, bytes):
        return f'"{_NEEDS_ESCAPE.sub(_escape, node).decode()}"'
    if isinstance(node, tuple | list):
        return f"({' '.join(map(write, node))})"
    return str(node)


def _escape(match: re.Match[bytes]) -> bytes:
    return b"\\%02x" % match[0][0]
