"""Lifts UDFs for the plugin, in a worker of Spark's PythonPlannerRunner.

The jar holds this file and the lifter as the package pyspark_flashover. A request is some words and
pickled commands. The answer is a list of strings, whose first says what went wrong or is empty.

    lift [zone]      the unit of the chained commands, then each fact that it assumes and its value
    check FACT...    each fact and its value on this machine
"""

import os
import signal
from typing import IO

from pyspark import worker_util
from pyspark.serializers import SpecialLengths, read_int, write_int, write_with_length

from .lift import fingerprint, lift, registry
from .lift.zone import local_zone, reads_zone, with_zone

MAX_SECONDS = 20
MAX_UNIT_BYTES = 32 << 20
MODULE = "module "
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

    unit = lift(*(worker_util.read_command(worker_util.pickleSer, infile)[0] for _ in commands))
    if len(unit.text) > MAX_UNIT_BYTES:
        raise ValueError(f"its code and constants take more than {MAX_UNIT_BYTES >> 20} MB")
    facts = [text for name, digest in unit.modules.items() for text in (MODULE + name, digest)]
    if not words and not reads_zone(unit.text):
        return [unit.text, *facts]
    zone = local_zone()
    return [with_zone(unit.text, zone), *facts, ZONE, zone]


def _fact(name: str) -> str:
    return local_zone() if name == ZONE else fingerprint(name.removeprefix(MODULE))
