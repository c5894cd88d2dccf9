"""Runs a Spark job to its end while the energy meter is read."""

import itertools
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from flashover.insight.native import InsightError, Json, energy_readings
from flashover.settings import SubmitArguments
from flashover.submit import spark_environment

_SECONDS_BETWEEN_READINGS = 0.25
_MOST_POINTS = 400


class Finished(NamedTuple):
    status: int
    energy: Json  # the meter's last reading, with `watts` over time


def logging_to(folder: Path) -> dict[str, str]:
    return {"spark.eventLog.enabled": "true", "spark.eventLog.dir": f"file:{folder.resolve()}"}


def require_client(arguments: SubmitArguments, what: str) -> None:
    options, settings = dict(arguments.options), arguments.settings()
    if not arguments.application:
        name, value = arguments.options[-1] if arguments.options else ("", "")
        hint = f"; {value} was read as the value of {name}" if value else ""
        raise InsightError(f"{what} needs a job to run, as spark-submit does{hint}")
    mode = options.get("--deploy-mode") or settings.get("spark.submit.deployMode")
    if mode == "cluster" or "--remote" in options or "spark.remote" in settings:
        raise InsightError(
            f"{what} needs the driver on this machine: no cluster mode, and no remote server"
        )


def _with_watts(readings: list[Json]) -> Json:
    kept = readings[:: len(readings) // _MOST_POINTS + 1]
    watts = [
        {"seconds": now["seconds"]}
        | {
            name: round((part["joules"] - before["parts"][name]["joules"]) / seconds, 1)
            for name, part in now["parts"].items()
        }
        for before, now in itertools.pairwise(kept)
        if (seconds := now["seconds"] - before["seconds"]) >= _SECONDS_BETWEEN_READINGS / 2
    ]
    return {**readings[-1], "watts": watts}


def idle_draw(seconds: float) -> dict[str, float]:
    """Each part's watts, while this process does nothing."""
    meter = energy_readings()
    next(meter)
    time.sleep(seconds)
    reading = next(meter)
    return {
        name: round(part["joules"] / reading["seconds"], 2)
        for name, part in reading["parts"].items()
    }


def run_metered(
    command: Sequence[str],
    stdout: IO[bytes] | None = None,
    stderr: IO[bytes] | None = None,
    on_tick: Callable[[float], None] = lambda seconds: None,
) -> Finished:
    """Without `stdout`, the job has this process's streams."""
    meter = energy_readings()
    readings = [next(meter)]
    stdin = subprocess.DEVNULL if stdout else None
    job = subprocess.Popen(
        command, stdin=stdin, stdout=stdout, stderr=stderr, env=spark_environment()
    )
    try:
        while job.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                job.wait(_SECONDS_BETWEEN_READINGS)
            readings.append(next(meter))
            on_tick(readings[-1]["seconds"])
    finally:
        job.terminate()  # which does nothing to one that has ended
        job.wait()
    return Finished(
        job.returncode if job.returncode >= 0 else 128 - job.returncode, _with_watts(readings)
    )
