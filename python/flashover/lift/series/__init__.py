"""Turns an elementwise pandas UDF into a function of one row, and lifts it: see docs/pandas.md."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from types import GeneratorType
from typing import Any

from ..foreign import numpy_raises
from ..lookup import Lookup, Refusal
from ..steps import UnsupportedError
from ..unit import Unit, unit_of
from ..zone import named_zone, reads_zone, with_zone
from . import crossing, itemwise
from .program import Program
from .tracer import Batches, RefusalError, SeriesLookup, Tracer

_UTC = ("UTC", "Etc/UTC", "GMT")


@dataclass(frozen=True)
class Signature:
    """Types are in Spark's JSON."""

    types: Sequence[Any]
    result: Any
    nullable: Sequence[bool]
    keywords: Sequence[str] = ()  # of the last arguments
    iterates: bool = False  # it takes an iterator of batches
    zone: str = "UTC"  # the session's
    takes_items: bool = False  # it is an Arrow UDF of one row, which Spark calls through pandas
    casts_safely: bool = True  # Arrow refuses a result that its type cannot hold


@dataclass(frozen=True)
class SeriesUnit:
    """Its function takes the arguments, and for each of `watched` whether the batch has a null.

    With `needs_whole_batches`, a row that defers must take the rest of Spark's batch with it."""

    unit: Unit
    watched: tuple[int, ...] = ()
    needs_whole_batches: bool = False


def lift_series(chain: Sequence[Callable[..., Any]], signature: Signature) -> SeriesUnit:
    p, lookup, tracing = Program(), Lookup(chain), SeriesLookup(chain)
    tracing.modules = lookup.modules
    given = list(zip(signature.types, signature.nullable, strict=True))
    values = [p.name() for _ in given]
    flags = {
        at: p.name()
        for at, (kind, is_nullable) in enumerate(given)
        if is_nullable and str(kind) in crossing.INTEGERS
    }
    try:
        if numpy_raises() or not given:
            raise UnsupportedError("it has no arguments, or NumPy's handling of errors is changed")
        cross = itemwise.argument if signature.takes_items else crossing.argument
        arguments = [
            cross(p, kind, values[at], is_nullable, flags.get(at))
            for at, (kind, is_nullable) in enumerate(given)
        ]
        target = crossing.Target(signature.zone in _UTC, signature.casts_safely)
        if signature.takes_items:
            returned = _call_in_turn(p.call_with, chain, arguments, signature)
            result = itemwise.result(p, signature.result, returned, target)
        else:
            returned = _trace(Tracer(p, tracing), chain, arguments, signature)
            result = crossing.result(p, signature.result, returned, target)
        unit = unit_of(p.function([*values, *flags.values()], result), lookup)
        unit = _zoned(unit, signature)
    except (UnsupportedError, RefusalError) as reason:
        return SeriesUnit(unit_of(Refusal(str(reason)), lookup))
    return SeriesUnit(unit, tuple(flags), p.needs_whole_batches or bool(flags))


def _zoned(unit: Unit, signature: Signature) -> Unit:
    if reads_zone(unit.text):
        raise UnsupportedError("it works in the local time zone, and pandas in the session's")
    if '"timestamp"' not in json.dumps([signature.types, signature.result]):
        return unit
    try:
        zone = "(zone 0)" if signature.zone in _UTC else named_zone(signature.zone)
    except (KeyError, ValueError):
        raise UnsupportedError(f"the time zone {signature.zone} is not compiled") from None
    return replace(unit, text=with_zone(unit.text, zone))


def _trace(
    tracer: Tracer, chain: Sequence[Callable[..., Any]], columns: list[Any], signature: Signature
) -> Any:
    if not signature.iterates:
        return _call_in_turn(tracer.call, chain, columns, signature)
    if len(chain) > 1:
        raise UnsupportedError("a chain of UDFs that take iterators is not compiled")
    return _trace_batches(tracer, chain[0], columns[0] if len(columns) == 1 else tuple(columns))


def _call_in_turn(
    call: Callable[..., Any],
    chain: Sequence[Callable[..., Any]],
    arguments: list[Any],
    signature: Signature,
) -> Any:
    split = len(arguments) - len(signature.keywords)
    keywords = dict(zip(signature.keywords, arguments[split:], strict=True))
    result = call(chain[0], arguments[:split], keywords)
    for function in chain[1:]:
        result = call(function, [result], {})
    return result


def _trace_batches(tracer: Tracer, function: Callable[..., Any], batch: Any) -> Any:
    batches = Batches(batch)
    results = tracer.call(function, [batches], {})
    if type(results) is GeneratorType:
        given = [(batches.draws, result) for result in results]
        if [draws for draws, _ in given] == [1] and batches.draws == 2:
            return given[0][1]
    raise UnsupportedError("it does not yield one series for each batch that it takes")
