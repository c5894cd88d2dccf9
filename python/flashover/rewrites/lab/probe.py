"""Calls a Python original inside Spark's worker, to learn which rows it fails on and which of its
branches they reach."""

import dis
import itertools
import json
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from types import CodeType, FrameType
from typing import Any

from pyspark.sql.types import DataType, _make_type_verifier

from flashover.fingerprint import codes_in
from flashover.insight.native import Json

# The first rows may import libraries. Each row that takes too long halves the limit.
_FIRST_SECONDS, _LEAST_SECONDS = 4.0, 0.02
_LARGEST_RESULT = 1 << 20
_CHOOSES_A_HANDLER = ("CHECK_EXC_MATCH", "WITH_EXCEPT_START")


class _TooCostly(BaseException):
    """No handler of the original's should catch this."""


def _interrupt(*_: object) -> None:
    raise _TooCostly


def _key(code: CodeType) -> str:
    return f"{code.co_filename}:{code.co_firstlineno}:{code.co_name}:{len(code.co_code)}"


class Probe:
    """Its verdict on a row is JSON, with `error`, `skipped` or `shape`, and any new `arcs`."""

    def __init__(self, function: Callable[..., Any], result: DataType, codes: list[CodeType]):
        self._function, self._result = function, result
        self._keys = {_key(inner) for code in codes for inner in codes_in(code)}
        self._seconds = _FIRST_SECONDS
        self._arcs: set[tuple[str, int, int]] = set()
        self._new: list[tuple[str, int, int]] = []

    def __call__(self, *arguments: Any) -> str:
        signal.signal(signal.SIGVTALRM, _interrupt)
        try:
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds)
                verdict = self._judge(arguments)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except (_TooCostly, MemoryError):
            self._seconds = max(self._seconds / 2, _LEAST_SECONDS)
            verdict = {"skipped": "costly"}
        except (Exception, SystemExit) as error:
            verdict = {"error": f"{type(error).__name__}: {error}"[:200]}
        arcs, self._new = self._new, []
        return json.dumps(verdict | {"arcs": arcs})

    def _judge(self, arguments: tuple[Any, ...]) -> Json:
        first = self._traced(deepcopy(arguments))
        if len(text := repr(first)) > _LARGEST_RESULT:
            return {"skipped": "costly"}
        if repr(self._function(*arguments)) != text and " at 0x" not in text:
            return {"skipped": "unsteady"}
        try:
            _make_type_verifier(self._result)(first)
        except Exception as error:  # Spark may convert such a value, or give null, or fail
            return {"shape": f"{type(first).__name__} {type(error).__name__}"}
        return {"shape": ""}

    def _traced(self, arguments: tuple[Any, ...]) -> Any:
        sys._getframe().f_trace_opcodes = True  # without which Python 3.12 reports none
        sys.settrace(self._enter)
        try:
            return self._function(*arguments)
        finally:
            sys.settrace(None)

    def _enter(self, frame: FrameType, event: str, _: Any) -> Any:
        if (key := _key(frame.f_code)) not in self._keys:
            return None
        frame.f_trace_opcodes = True
        last = -1

        def step(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal last
            if event == "opcode":
                if (arc := (key, last, frame.f_lasti)) not in self._arcs:
                    self._arcs.add(arc)
                    self._new.append(arc)
                last = frame.f_lasti
            return step

        frame.f_trace = step
        return step


def coverage(codes: list[CodeType], arcs: Iterable[tuple[str, int, int]]) -> Json:
    ways: dict[tuple[str, int], set[int]] = {}
    run = set()
    for key, start, end in arcs:
        ways.setdefault((key, start), set()).add(end)
        run.add((key, end))
    lines: dict[str, bool] = {}
    tests = []
    for code in {_key(inner): inner for outer in codes for inner in codes_in(outer)}.values():
        key, before = _key(code), ""
        for place, name, offsets in _steps(code):
            lines[place] = lines.get(place, False) or any((key, at) in run for at in offsets)
            is_test = name == "FOR_ITER" or ("JUMP" in name and "_IF_" in name)
            if is_test and before not in _CHOOSES_A_HANDLER and "EXC" not in name:
                ends = {end for at in offsets for end in ways.get((key, at), ())} - set(offsets)
                tests.append((place, min(len(ends), 2)))
            before = before if name == "TO_BOOL" else name
    return {
        "branches": 2 * len(tests),
        "reached": sum(count for _, count in tests),
        "one_way": list(dict.fromkeys(place for place, count in tests if count == 1)),
        "never_run": [place for place, has_run in lines.items() if not has_run],
    }


def _steps(code: CodeType) -> Iterator[tuple[str, str, list[int]]]:
    """The place, name and offsets of each instruction of the body, with its prefixes."""
    line_at = {at: line for start, end, line in code.co_lines() for at in range(start, end)}
    steps = list(dis.get_instructions(code))
    start = next((at + 1 for at, step in enumerate(steps) if step.opname == "RESUME"), 0)
    offsets = []
    for step in itertools.islice(steps, start, None):
        offsets.append(step.offset)
        if step.opname != "EXTENDED_ARG":
            if line := line_at.get(step.offset):
                yield f"{os.path.basename(code.co_filename)}:{line}", step.opname, offsets
            offsets = []
