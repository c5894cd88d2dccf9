"""Values of each of Spark's types: its boundaries, what constants suggest, and random ones."""

import datetime as dt
import math
import random
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Context, Decimal
from typing import Any

from pyspark.sql import types as T

from flashover.insight.native import InsightError
from flashover.rewrites.lab import texts, times

_BITS: dict[type, int] = {T.ByteType: 8, T.ShortType: 16, T.IntegerType: 32, T.LongType: 64}
_EXACT = Context(prec=80)
_FLOATS = (0.1, 0.5, 1.005, 1.5, 2.5, 2.675, 1e-7, 1e7, 1e16, 1e21, 1e154, 1e308, 5e-324, math.inf)
_BYTES = (b"", b"\0", b"\xff", b"abc", b"\xc3\xa9", b"\xc3", b"\x80\x7f", bytes(range(256)))
_MOST_CONSTANTS = 200
_TIMES = (T.DateType, T.TimestampType, T.TimestampNTZType)


def fitted(kind: T.DataType, value: Any) -> Any:
    """The value of that type nearest to `value`. Raises ValueError or ArithmeticError."""
    if bits := _BITS.get(type(kind)):
        if not -(1 << bits - 1) <= int(value) < 1 << bits - 1:
            raise OverflowError
        return int(value)
    if isinstance(kind, T.DecimalType):
        exact = Decimal(str(value)).quantize(Decimal(1).scaleb(-kind.scale), context=_EXACT)
        if not exact.is_finite() or len(exact.as_tuple().digits) > kind.precision:
            raise OverflowError
        return _EXACT.plus(exact)
    if isinstance(kind, T.FloatType):
        return struct.unpack("<f", struct.pack("<f", float(value)))[0]
    return float(value)


def numbers(kind: T.DataType, values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        with suppress(ValueError, ArithmeticError):
            yield fitted(kind, value)


class Values:
    """years: the first and last that the original can be given."""

    def __init__(self, constants: Sequence[Any], seed: int, years: tuple[int, int]) -> None:
        self.random = random.Random(seed)
        plain = list({repr(value): value for value in _flat(constants)}.values())
        self._numbers = [v for v in plain if type(v) in (int, float)][:_MOST_CONSTANTS]
        self._texts = [v for v in plain if type(v) is str][:_MOST_CONSTANTS]
        self._moments = times.moments(self._texts, self._numbers, years)
        self._years = years

    def boundaries(self, kind: T.DataType) -> list[Any]:
        return [None, *self._boundaries(kind)]

    def _boundaries(self, kind: T.DataType) -> list[Any]:
        if isinstance(kind, T.NumericType):
            powers = [
                (1 << bits) + step for bits in (7, 8, 15, 24, 31, 53, 63) for step in (-1, 0, 1)
            ]
            sizes: list[Any] = [0, 1, 2, 3, 7, 10, 100, *powers]
            if isinstance(kind, T.DecimalType):
                unit = Decimal(1).scaleb(-kind.scale)
                sizes += [unit, 5 * unit, _EXACT.multiply(unit, 10**kind.precision - 1)]
            sizes += [] if type(kind) in _BITS else [0.0, *_FLOATS, 3.4028234e38, math.nan]
            signed = (one for size in sizes for one in (size, _negative(size)))
            return list({repr(one): one for one in numbers(kind, signed)}.values())
        if isinstance(kind, _TIMES):
            return [times.as_type(kind, moment) for moment in times.boundaries(kind, self._years)]
        if isinstance(kind, T.ArrayType):
            items = self.boundaries(kind.elementType)
            plain = self.drawn(kind.elementType)
            return [[], *([item] for item in items), [plain, None], [plain] * 3, items[1:], items]
        if isinstance(kind, T.MapType):
            keys, items = self._boundaries(kind.keyType), self.boundaries(kind.valueType)
            return [{}, *({self.random.choice(keys[:8]): item} for item in items)]
        if isinstance(kind, T.StructType):
            plain = self.drawn(kind)
            return [
                (*plain[:at], item, *plain[at + 1 :])
                for at, field in enumerate(kind)
                for item in self.boundaries(field.dataType)
            ]
        by_type: dict[type, Sequence[Any]] = {
            T.BooleanType: (False, True),
            T.StringType: texts.BOUNDARIES,
            T.BinaryType: _BYTES,
            T.DayTimeIntervalType: [
                dt.timedelta(days) for days in (0, 1e-11, -1e-11, 1, -1.5, 400)
            ],
        }
        if type(kind) not in by_type:
            raise InsightError(f"there are no test values for the type {kind.simpleString()}")
        return list(by_type[type(kind)])

    def suggested(self, kind: T.DataType) -> list[Any]:
        """The constants, and their neighbours."""
        if isinstance(kind, T.NumericType):
            near = [value for number in self._numbers for value in _near(number)]
            seconds = [int(moment.timestamp()) for moment in self._moments if self._texts]
            has_zones = type(kind) is T.LongType and times.zones_among(self._texts)
            return list(numbers(kind, near + (seconds if has_zones else [])))
        if isinstance(kind, T.StringType):
            return texts.suggested(self._texts, self._numbers, self.random)
        if isinstance(kind, T.BinaryType):
            return [text.encode() for text in self.suggested(T.StringType())]
        if isinstance(kind, _TIMES):
            return [times.as_type(kind, moment) for moment in self._moments]
        if isinstance(kind, T.ArrayType):
            item = kind.elementType
            long = [[self.drawn(item) for _ in range(n)] for n in texts.lengths(self._numbers)]
            return [[one] for one in self.suggested(item)] + long
        if isinstance(kind, T.MapType):
            return [{key: self.drawn(kind.valueType)} for key in self.suggested(kind.keyType)]
        if isinstance(kind, T.StructType):
            return [
                tuple(one if field is chosen else self.drawn(field.dataType) for field in kind)
                for chosen in kind
                for one in self.suggested(chosen.dataType)
            ]
        return []

    def drawn(self, kind: T.DataType) -> Any:
        """An everyday value, and never null."""
        draw = self.random
        if isinstance(kind, T.NumericType):
            size = draw.random() * 10 ** draw.choice((0, 1, 1, 2, 2, 3, 4, 6, 9, 12))
            signed = round(size, draw.choice((0, 1, 2, 3, 17))) * draw.choice((1, 1, -1))
            return next(numbers(kind, (signed, signed % 100, 0)))
        if isinstance(kind, T.StringType):
            return texts.drawn(self._texts, draw)
        if isinstance(kind, T.BinaryType):
            return draw.randbytes(draw.randrange(20))
        if isinstance(kind, _TIMES):
            return times.as_type(kind, times.drawn(draw))
        if isinstance(kind, T.ArrayType):
            return [self.drawn(kind.elementType) for _ in range(draw.randrange(6))]
        if isinstance(kind, T.MapType):
            pairs = range(draw.randrange(4))
            return {self.drawn(kind.keyType): self.drawn(kind.valueType) for _ in pairs}
        if isinstance(kind, T.StructType):
            return tuple(self.drawn(field.dataType) for field in kind)
        return draw.choice(self._boundaries(kind))

    def changed(self, kind: T.DataType, value: Any) -> Any:
        """A value much like one that the user gave."""
        if isinstance(value, str):
            return texts.changed(value, self._texts, self.random)
        if isinstance(kind, T.NumericType) and value is not None:
            return self.random.choice([value, *numbers(kind, _near(float(value)))])
        if isinstance(kind, T.ArrayType) and value:
            at = self.random.randrange(len(value))
            middle = [self.changed(kind.elementType, value[at])] * self.random.choice((0, 1, 1, 2))
            return [*value[:at], *middle, *value[at + 1 :]]
        return self.random.choice([self.drawn(kind), *self.boundaries(kind)[:4]])


def _negative(size: Any) -> Any:
    return size.copy_negate() if isinstance(size, Decimal) else -size


def _near(number: float) -> Iterator[float]:
    yield from (number, number - 1, number + 1, -number, 2 * number)
    with suppress(OverflowError):
        yield from (number - 0.01, number + 0.01, number / 2, number * number)
        yield from (math.nextafter(number, way) for way in (-math.inf, math.inf))


def _flat(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, tuple | frozenset):
            yield from _flat(sorted(value, key=repr))
        elif isinstance(value, bytes):
            yield value.decode(errors="replace")
        elif isinstance(value, str):
            yield value.encode(errors="replace").decode()[: texts.LONGEST]
        elif isinstance(value, float) or (isinstance(value, int) and abs(value) < 1 << 128):
            yield value
