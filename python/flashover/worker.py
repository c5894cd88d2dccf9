"""Lifts UDFs for the plugin, which starts it and writes requests to its standard input.

The jar holds this file and the lifter as the package flashover_lifter. Both sides write lists of
bytes. A request is five of them, as in `Request`, and these are its words:

    lift [zone] [vectors]    the unit of the chained commands, "", and then each fact that it
                             assumes and its value
    series|iterator|items ARGUMENTS RESULT ZONE safe|unsafe KEYWORD...
                             the same for UDFs whose values cross through pandas, with types in
                             JSON. The second string is "batches POSITION..." if they need Spark's
                             batches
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

from .lift import Unit, fingerprint, lift, registry
from .lift.zone import local_zone, reads_zone, with_zone

MAX_SECONDS = 20
MAX_UNIT_BYTES = 32 << 20
MODULE = "module "
VERSION = "version of "
ZONE = "time zone"

_ANSWERED = 42  # an exit status that no user's module is likely to choose
_PYSPARK_ZIP = "/pyspark/python/lib/pyspark.zip"


class Request(NamedTuple):
    words: list[bytes]
    places: list[bytes]  # Python's version, the working folder, that of the files, their archives
    broadcast_ids: list[bytes]
    broadcasts: list[bytes]
    commands: list[bytes]


def main() -> None:
    """Answers each request in a process of its own, so no user's module outlives one."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # a module may read or print as it is imported
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # in a shell, that is for the user's own program
    _import_pyspark()
    registry.entries()
    while (request := Request(*(_read(requests) for _ in Request._fields))).words:
        if (child := os.fork()) == 0:
            _serve(request, answers)
        if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != _ANSWERED:
            return


def _import_pyspark() -> None:
    """Python compiles a zip's files anew each time, and pip may have installed the same ones."""
    folders = {os.path.realpath(entry) for entry in sys.path}
    for entry in [entry for entry in sys.path if entry.endswith(_PYSPARK_ZIP)]:
        if os.path.realpath(entry.removesuffix(_PYSPARK_ZIP)) in folders:
            sys.path.remove(entry)
    importlib.import_module("pyspark.sql")


def _read(stream: IO[bytes]) -> list[bytes]:
    def size() -> int:
        return int.from_bytes(stream.read(4), "big")

    return [stream.read(size()) for _ in range(size())]


def _serve(request: Request, stream: IO[bytes]) -> None:
    signal.alarm(MAX_SECONDS)
    try:
        answer = ["", *_answer(request)]
    except BaseException as error:  # an import may even call sys.exit
        answer = [f"{type(error).__name__}: {error}"]
    stream.write(len(answer).to_bytes(4, "big"))
    for text in (text.encode(errors="replace") for text in answer):
        stream.write(len(text).to_bytes(4, "big") + text)
    stream.flush()
    os._exit(_ANSWERED)


def _settle_in(version: str, working_folder: str, files: str, *archives: str) -> None:
    """Gives the user's code the surroundings that it has in Spark's own worker."""
    from pyspark import SparkFiles

    if version != f"{sys.version_info.major}.{sys.version_info.minor}":
        raise RuntimeError(f"it was pickled by Python {version}, and the workers run another")
    if os.path.isdir(working_folder) and sys.path[0] == os.getcwd():
        os.chdir(working_folder)
        sys.path[0] = working_folder
    SparkFiles._root_directory, SparkFiles._is_running_on_worker = files, True
    for path in (files, *(os.path.join(files, name) for name in archives)):
        if path not in sys.path:
            sys.path.insert(1, path)
    importlib.invalidate_caches()


def _load(request: Request) -> list[Any]:
    """The functions of the commands. PySpark broadcasts a command that is large."""
    from pyspark import Broadcast

    known = sys.modules[Broadcast.__module__]._broadcastRegistry
    for number, value in zip(request.broadcast_ids, request.broadcasts, strict=True):
        known[int(number)] = Broadcast(sock_file=io.BytesIO(value))  # type: ignore[call-overload]
    commands = map(pickle.loads, request.commands)
    return [(pickle.loads(c.value) if isinstance(c, Broadcast) else c)[0] for c in commands]


def _answer(request: Request) -> list[str]:
    _settle_in(*map(bytes.decode, request.places))
    verb, *words = map(bytes.decode, request.words)
    if verb == "check":
        return [text for name in words for text in (name, _fact(name))]

    chain = _load(request)
    if verb == "lift":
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
