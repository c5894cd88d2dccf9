"""Lifts UDFs for the plugin, in a worker of Spark's PythonPlannerRunner.

The jar holds this file and the lifter as the package pyspark_flashover. A request is some words and
pickled commands. The answer is a list of strings, whose first says what went wrong or is empty.

    lift [zone] [vectors]    the unit of the chained commands, "", and then each fact that it
                             assumes and its value
    series|iterator ARGUMENTS RESULT ZONE KEYWORD...
                             the same for pandas UDFs, whose types are in JSON. The second string is
                             "batches POSITION..." if they need Spark's batches
    check FACT...            each fact and its value on this machine
"""

import functools
import importlib
import json
import os
import signal
from typing import IO, Any

from pyspark import worker_util
from pyspark.serializers import SpecialLengths, read_int, write_int, write_with_length

from .lift import Unit, fingerprint, lift, registry
from .lift.zone import local_zone, reads_zone, with_zone

MAX_SECONDS = 20
MAX_UNIT_BYTES = 32 << 20
MODULE = "module "
VERSION = "version of "
ZONE = "time zone"

registry.entries()  # loads the library once, before the daemon forks


def main(infile: IO[bytes], outfile: IO[bytes]) -> None:
    """Answers one request. The process then ends, so no user's module outlives it."""
    signal.alarm(MAX_SECONDS)
    try:
        answer = ["", *_answer(infile)]
    except BaseException as error:  # an import may even call sys.exit
        answer = [f"{type(error).__name__}: {error}"]
    write_int(len(answer), outfile)
    for text in answer:
        write_with_length(text.encode(errors="replace"), outfile)
    write_int(0, outfile)  # accumulators
    write_int(SpecialLengths.END_OF_DATA_SECTION, outfile)


def _answer(infile: IO[bytes]) -> list[str]:
    worker_util.check_python_version(infile)
    worker_util.setup_memory_limits(int(os.environ.get("PYSPARK_PLANNER_MEMORY_MB", "-1")))
    worker_util.setup_spark_files(infile)
    worker_util.setup_broadcasts(infile)
    verb, *words = (worker_util.utf8_deserializer.loads(infile) for _ in range(read_int(infile)))
    commands = range(read_int(infile))
    if verb == "check":
        return [text for name in words for text in (name, _fact(name))]

    chain = [worker_util.read_command(worker_util.pickleSer, infile)[0] for _ in commands]
    if verb == "lift":
        unit, batches = lift(*chain, has_vectors="vectors" in words), ""
        needs_zone = "zone" in words or reads_zone(unit.text)
        text = with_zone(unit.text, _fact(ZONE)) if needs_zone else unit.text
        facts = [ZONE] * needs_zone
    else:
        unit, batches = _lift_series(chain, verb == "iterator", *words)
        text = unit.text
        facts = [VERSION + name for name in ("numpy", "pandas", "pyarrow")]
    if len(text) > MAX_UNIT_BYTES:
        raise ValueError(f"its code and constants take more than {MAX_UNIT_BYTES >> 20} MB")
    facts += [MODULE + name for name in unit.modules]
    return [text, batches, *(part for name in facts for part in (name, _fact(name)))]


def _lift_series(
    chain: list[Any], iterates: bool, arguments: str, result: str, zone: str, *keywords: str
) -> tuple[Unit, str]:
    from .lift.series import Signature, lift_series  # which imports pandas

    fields = json.loads(arguments)["fields"]
    types, nullable = ([field[key] for field in fields] for key in ("type", "nullable"))
    signature = Signature(types, json.loads(result), nullable, keywords, iterates, zone)
    lifted = lift_series(chain, signature)
    batches = " ".join(["batches", *map(str, lifted.watched)]) * lifted.needs_whole_batches
    return lifted.unit, batches


@functools.cache
def _fact(name: str) -> str:
    if name.startswith(VERSION):
        return str(importlib.import_module(name.removeprefix(VERSION)).__version__)
    return local_zone() if name == ZONE else fingerprint(name.removeprefix(MODULE))
