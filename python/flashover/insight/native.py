"""The library's reader of event logs and its energy meter (src/api/insight.h)."""

import ctypes
import functools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flashover.library import Report, load

Json = dict[str, Any]

_library = functools.cache(load)


class InsightError(Exception):
    """Its text is for the user."""


def call(function: str, *arguments: Any) -> str:
    """Calls an entry point that takes a report last, and gives the report's text."""
    report = Report()
    status = _library()[function](*arguments, ctypes.byref(report))
    text = report.take(_library())
    if status:
        raise InsightError(text or "the library ran out of memory")
    return text


@contextmanager
def _opened(thing: str, *arguments: Any) -> Iterator[ctypes.c_void_p]:
    make, close = (_library()[f"fo_{thing}_{verb}"] for verb in ("open", "close"))
    make.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(make(*arguments))
    if not handle:
        raise MemoryError
    try:
        yield handle
    finally:
        close(handle)


def encoded(text: str) -> bytes:
    return text.encode(errors="replace").replace(b"\0", b" ")


def redacted(text: str) -> str:
    return call("fo_redact", encoded(text))


class EventLog:
    """Make one with `event_log`."""

    def __init__(self, handle: ctypes.c_void_p) -> None:
        self._handle = handle

    def feed(self, piece: bytes) -> None:
        call("fo_event_log_feed", self._handle, piece, ctypes.c_size_t(len(piece)))

    def end_file(self, name: str) -> None:
        call("fo_event_log_end_file", self._handle, encoded(name.replace("\n", " ")))

    def judge_udf(self, name: str, compiles: bool) -> None:
        call("fo_event_log_judge_udf", self._handle, encoded(name), compiles)

    def sum_up(self, *, as_run: bool) -> Json:
        return dict(json.loads(call("fo_event_log_sum_up", self._handle, as_run)))


@contextmanager
def event_log() -> Iterator[EventLog]:
    with _opened("event_log") as handle:
        yield EventLog(handle)


def energy_readings(powercap: str = "/sys/class/powercap") -> Iterator[Json]:
    """Each has the totals since the first was asked for. Ask every second or so."""
    with _opened("meter", encoded(powercap)) as meter:
        while True:
            yield json.loads(call("fo_meter_read", meter))
