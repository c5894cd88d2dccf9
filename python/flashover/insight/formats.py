"""How figures and a log's text are written for people."""

import re
from collections.abc import Mapping

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_KINDS = {
    "parquet_scan": "Parquet scans",
    "text_scan": "CSV, JSON and text scans",
    "patterns": "regexes and JSON",
    "python_udf": "Python UDFs",
    "jvm_udf": "JVM UDFs",
    "sort_for_join": "sorts for joins",
    "io_wait": "waiting for I/O",
    "rdd": "RDD code",
    "waiting_for_gpu": "waiting for the GPU",
}


def printable(text: str) -> str:
    """One line, which cannot steer a terminal."""
    return _CONTROLS.sub(" ", text)


def kind_name(kind: str) -> str:
    return _KINDS.get(kind, kind.replace("_", " "))


def provenance(energy: Mapping[str, object]) -> str:
    return "measured" if energy["measured"] else "modelled"


def fault(error: Exception) -> str:
    """An error's text, without the number that an OSError starts with."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def duration(ms: float | None) -> str:
    if ms is None:
        return "unfinished"
    for unit, size, least in (("h", 3.6e6, 2), ("min", 6e4, 10), ("s", 1e3, 1)):
        if abs(ms) >= size * least:
            return f"{ms / size:.1f} {unit}"
    return f"{ms:.0f} ms"


def fraction(some: float, whole: float) -> float:
    return some / whole if whole else 0


def percent(some: float, whole: float) -> str:
    return f"{fraction(some, whole):.0%}"


def size(count: float) -> str:
    return f"{count / 2**30:.1f} GB" if count >= 2**30 else f"{count / 2**20:.1f} MB"


def joules(amount: float) -> str:
    return f"{amount / 1e3:.1f} kJ" if abs(amount) >= 1e4 else f"{amount:.0f} J"
