"""The constants that hold no others."""

import datetime
import decimal
import re
import struct
from collections.abc import Callable
from typing import Any

from .notation import Node
from .steps import UnsupportedError

_EPOCH = datetime.datetime(1970, 1, 1)


def _int(value: int) -> Node:
    if not -(2**63) <= value < 2**63:
        raise UnsupportedError("an integer constant of more than 64 bits is not compiled")
    return "int", value


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise UnsupportedError("a string constant with a lone surrogate is not compiled") from None


def _pattern(value: re.Pattern[Any]) -> Node:
    if type(value.pattern) is not str:
        raise UnsupportedError("a regular expression over bytes is not compiled")
    return "pattern", _utf8(value.pattern), value.flags


def _range(value: range) -> Node:
    if max(map(abs, (value.start, value.stop, value.step))) >= 2**30:
        raise UnsupportedError("a constant range this large is not compiled")
    return "raw", "range", value.start, len(value), value.step


def _micros(span: datetime.timedelta) -> int:
    micros = span // datetime.timedelta(microseconds=1)
    _int(micros)
    return micros


def _datetime(value: datetime.datetime) -> Node:
    if value.fold or not (value.tzinfo is None or value.tzinfo is datetime.timezone.utc):
        raise UnsupportedError("a constant datetime must be naive, or in UTC")
    local = _micros(value.replace(tzinfo=None) - _EPOCH)
    return "raw", "datetime", local, 0, int(value.tzinfo is not None)


def _time(value: datetime.time) -> Node:
    if value.fold or value.tzinfo:
        raise UnsupportedError("a constant time must be naive")
    return "raw", "time", _micros(datetime.datetime.combine(_EPOCH, value) - _EPOCH), 0, 0


def _decimal(value: decimal.Decimal) -> Node:
    sign, digits, exponent = value.as_tuple()
    coefficient = int("".join(map(str, digits[:20])) or "0")
    if isinstance(exponent, str) or abs(exponent) > 4000 or coefficient >= 2**63:
        raise UnsupportedError("a constant Decimal must be finite, with at most 18 digits")
    return "raw", "Decimal", coefficient, exponent, sign


SCALARS: dict[type, Callable[[Any], Node]] = {
    type(None): lambda _: ("none",),
    bool: lambda value: ("bool", int(value)),
    int: _int,
    float: lambda value: ("float", *struct.unpack("q", struct.pack("d", value))),
    str: lambda value: ("str", _utf8(value)),
    bytes: lambda value: ("bytes", value),
    range: _range,
    re.Pattern: _pattern,
    decimal.Decimal: _decimal,
    datetime.date: lambda value: ("raw", "date", (value - _EPOCH.date()).days, 0, 0),
    datetime.datetime: _datetime,
    datetime.time: _time,
    datetime.timedelta: lambda value: ("raw", "timedelta", _micros(value), 0, 0),
}
