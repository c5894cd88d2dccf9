"""Whether two runs of a job gave the same results: what they printed, and the files they wrote."""

import itertools
import json
import math
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from flashover.insight.native import Json, redacted
from flashover.settings import SubmitArguments
from flashover.submit import spark_environment, submit_command

_FLOAT = re.compile(r"(-?\d+\.\d+(?:[eE][-+]?\d+)?)")
_TOLERANCE = 1e-9
_DIGITS_OF_A_FLOAT = 15
# Spark's log lines, where a job sends them to standard output.
_LOGGED = re.compile(r"\d\d/\d\d/\d\d \d\d:\d\d:\d\d (WARN|INFO|ERROR) ")
_DIGEST_JOB = Path(__file__).with_name("digest_job.py")


class Results(NamedTuple):
    printed: list[str]
    written: list[tuple[str, str | None]]  # each write, and its rows' digest if that can be had


def written_digests(
    writes: list[Json], arguments: SubmitArguments, folder: Path
) -> list[tuple[str, str | None]]:
    """Reads back what a run wrote, with stock Spark. An append would show earlier runs' rows."""
    distinct = list({write["what"]: write for write in writes}.values())
    readable = [write for write in distinct if write.get("format") and write["mode"] != "Append"]
    digests: dict[str, str] = {}
    if readable:
        (folder / "writes").write_text(json.dumps(readable))
        kept = [option for option in arguments.options if option[0] != "--class"]
        head = [word for option in kept for word in option if word]
        job = SubmitArguments(
            kept, head, [str(_DIGEST_JOB), str(folder / "writes"), str(folder / "digests")]
        )
        command = submit_command(
            job, {"spark.flashover.enabled": "false", "spark.eventLog.enabled": "false"}
        )
        if subprocess.run(command, capture_output=True, env=spark_environment()).returncode == 0:
            digests = json.loads((folder / "digests").read_text())
    return [(redacted(write["what"]), digests.get(write["what"])) for write in distinct]


def _words(line: str) -> list[str]:
    """Text and floats by turns. A table's padding and rules depend on its floats' digits."""
    return _FLOAT.split(re.sub(r"-{2,}", "--", re.sub(r" *\| *", "|", line)))


def _same_float(a: str, b: str) -> bool:
    """Only a float that is printed in full shows the order of its sum; a decimal must be equal."""
    is_in_full = max(len(a), len(b)) >= _DIGITS_OF_A_FLOAT
    return a == b or (is_in_full and math.isclose(float(a), float(b), rel_tol=_TOLERANCE))


def _same_line(want: str, got: str) -> bool:
    ours, theirs = _words(want), _words(got)
    return ours[::2] == theirs[::2] and all(map(_same_float, ours[1::2], theirs[1::2]))


def _first_difference(want: list[str], got: list[str]) -> str | None:
    for ours, theirs in itertools.zip_longest(want, got, fillvalue="(nothing)"):
        if ours != theirs and not _same_line(ours, theirs):
            return (
                f"stock Spark printed {redacted(ours)[:200]!r}, and this run "
                f"{redacted(theirs)[:200]!r}"
            )
    return None


def _in_any_order(lines: list[str]) -> list[str]:
    def key(line: str) -> tuple[list[str], list[float]]:
        return _words(line)[::2], [float(number) for number in _words(line)[1::2]]

    rows = (
        row
        for line in lines
        for row in re.split(r"(?<=\)), (?=Row\()|^\[(?=Row\()|(?<=\))\]$", line)
    )
    return sorted(filter(None, rows), key=key)


def agreement(stock: Results, other: Results) -> Json:
    """`agree` is None if there is nothing to go by, or a write that could not be read back."""
    want, got = (
        [line for line in run.printed if line.strip() and not _LOGGED.match(line)]
        for run in (stock, other)
    )
    difference = _first_difference(want, got)
    if difference and _first_difference(_in_any_order(want), _in_any_order(got)):
        return {"agree": False, "evidence": f"{difference} (--ignore skips such lines)"}
    if len(stock.written) != len(other.written):
        counts = f"it made {len(other.written)} writes, and stock Spark {len(stock.written)}"
        return {"agree": False, "evidence": counts}
    unread = []
    for (what, ours), (_, theirs) in zip(stock.written, other.written, strict=True):
        if not (ours and theirs):
            unread.append(what)
        elif ours != theirs:
            return {"agree": False, "evidence": f"the rows differ in {what}"}
    order = " in another order" if difference else ""
    found = [f"{len(want)} printed lines agree{order}"] if want else []
    if read := len(stock.written) - len(unread):
        found.append(f"{read} writes hold the same rows")
    found += [f"{what} could not be read back" for what in unread]
    evidence = "; ".join(found) or "the job printed and wrote nothing"
    return {"agree": True if found and not unread else None, "evidence": evidence}
