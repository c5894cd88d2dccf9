"""Lifts UDFs for the plugin, which starts it and writes requests to its standard input.

A request is five lists, as in `Request`, and these are its words:

    lift [zone] [vectors]    the unit of the chained commands, "", and then each fact that it
                             assumes and its value
    series|iterator|items ARGUMENTS RESULT ZONE safe|unsafe KEYWORD...
                             the same for UDFs whose values cross through pandas, with types in
                             JSON. The second string is "batches POSITION..." if they need Spark's
                             batches
    rewrite SOURCE [zone] [vectors]
                             the same for the function `rewrite` of that source
    fingerprint              what the one command is known as, and its digests
    check FACT...            each fact and its value on this machine

The answer is one list, whose first string says what went wrong or is empty.
"""

import functools
import importlib
import io
import json
import os
import pickle
import signal
import sys
from typing import IO, Any, NamedTuple

from . import pipes
from .fingerprint import Reach
from .lift import Unit, fingerprint, lift, registry
from .lift.zone import local_zone, reads_zone, with_zone

MAX_SECONDS = 20
MAX_UNIT_BYTES = 32 << 20
MODULE = "module "
VERSION = "version of "
ZONE = "time zone"

_ANSWERED = 42  # an exit status that no user's module is likely to choose


class Request(NamedTuple):
    words: list[bytes]
    places: list[bytes]  # Python's version, the working folder, that of the files, their archives
    broadcast_ids: list[bytes]
    broadcasts: list[bytes]
    commands: list[bytes]


def main() -> None:
    """Answers each request in a process of its own, so no user's module outlives one."""
    requests, answers = pipes.open_pipes()
    importlib.import_module("pyspark.sql")
    registry.entries()
    while (request := Request(*(pipes.read(requests) for _ in Request._fields))).words:
        if (child := os.fork()) == 0:
            _serve(request, answers)
        if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != _ANSWERED:
            return


def _serve(request: Request, stream: IO[bytes]) -> None:
    signal.alarm(MAX_SECONDS)
    try:
        answer = ["", *_answer(request)]
    except BaseException as error:  # an import may even call sys.exit
        answer = [f"{type(error).__name__}: {error}"]
    pipes.write(stream, [text.encode(errors="replace") for text in answer])
    os._exit(_ANSWERED)


def _load(request: Request) -> list[Any]:
    """The functions of the commands. PySpark broadcasts a command that is large."""
    from pyspark import Broadcast

    known = sys.modules[Broadcast.__module__]._broadcastRegistry
    for number, value in zip(request.broadcast_ids, request.broadcasts, strict=True):
        known[int(number)] = Broadcast(sock_file=io.BytesIO(value))  # type: ignore[call-overload]
    commands = map(pickle.loads, request.commands)
    return [(pickle.loads(c.value) if isinstance(c, Broadcast) else c)[0] for c in commands]


def _answer(request: Request) -> list[str]:
    pipes.settle_in(*map(bytes.decode, request.places))
    verb, *words = map(bytes.decode, request.words)
    if verb == "check":
        return [text for name in words for text in (name, _fact(name))]

    chain = [pipes.rewrite_in(words.pop(0))] if verb == "rewrite" else _load(request)
    if verb == "fingerprint":
        reach = Reach(chain[0])
        return [reach.known_as, *reach.fingerprints]
    if verb in ("lift", "rewrite"):
        unit, batches = lift(*chain, has_vectors="vectors" in words), ""
        needs_zone = "zone" in words or reads_zone(unit.text)
        text = with_zone(unit.text, _fact(ZONE)) if needs_zone else unit.text
        facts = [ZONE] * needs_zone
    else:
        unit, batches = _lift_series(chain, verb, *words)
        text = unit.text
        facts = [VERSION + name for name in ("numpy", "pandas", "pyarrow")]
    if len(text) > MAX_UNIT_BYTES:
        raise ValueError(f"its code and constants take more than {MAX_UNIT_BYTES >> 20} MB")
    facts += [MODULE + name for name in unit.modules]
    return [text, batches, *(part for name in facts for part in (name, _fact(name)))]


def _lift_series(
    chain: list[Any], form: str, arguments: str, result: str, zone: str, casts: str, *keywords: str
) -> tuple[Unit, str]:
    from .lift.series import Signature, lift_series  # which imports pandas

    fields = json.loads(arguments)["fields"]
    signature = Signature(
        types=[field["type"] for field in fields],
        result=json.loads(result),
        nullable=[field["nullable"] for field in fields],
        keywords=keywords,
        iterates=form == "iterator",
        takes_items=form == "items",
        zone=zone,
        casts_safely=casts == "safe",
    )
    lifted = lift_series(chain, signature)
    batches = " ".join(["batches", *map(str, lifted.watched)]) * lifted.needs_whole_batches
    return lifted.unit, batches


@functools.cache
def _fact(name: str) -> str:
    if name.startswith(VERSION):
        return str(importlib.import_module(name.removeprefix(VERSION)).__version__)
    return local_zone() if name == ZONE else fingerprint(name.removeprefix(MODULE))


if __name__ == "__main__":
    main()
