"""Lifts UDFs for the plugin, in a worker of Spark's PythonPlannerRunner.

The jar holds this file and the lifter as the package pyspark_flashover. A request is some words and
some pickled commands. The answer is a list of strings, whose first says what went wrong or is empty.

    lift [zone]      the unit of the chained commands, then each fact that it assumes and its value
    check FACT...    each fact and its value on this machine
"""

import os
import signal
from typing import IO

from pyspark import worker_util
from pyspark.serializers import SpecialLengths, read_int, write_int, write_with_length

from .lift import fingerprint, lift

MAX_SECONDS = 20
MAX_UNIT_BYTES = 32 << 20
MODULE = "module "
ZONE = "time zone"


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
        return _facts(words)

    unit = lift(*(worker_util.read_command(worker_util.pickleSer, infile)[0] for _ in commands))
    if len(unit.text) > MAX_UNIT_BYTES:
        raise ValueError(f"its code and constants take more than {MAX_UNIT_BYTES >> 20} MB")
    return [unit.text, *_facts([MODULE + name for name in unit.modules] + [ZONE] * len(words))]


def _facts(names: list[str]) -> list[str]:
    return [text for name in names for text in (name, _fact(name))]


def _fact(name: str) -> str:
    return fingerprint(name.removeprefix(MODULE))
