#!/usr/bin/env python3
"""Fits the estimate of `flashover qualify` on half of the benchmarks' queries, and scores the rest.

    fit_estimate.py fit DIR...      rewrites src/insight/rates.def; then run scripts/build
    fit_estimate.py score DIR...    prints the errors of the library that was last built

A folder has one machine's event logs of the same queries, on stock Spark and with Flashover. A
query's name is its job description, and its time is that of its last run. In the order of their
names, every second query is held out, on all machines alike.
"""

import argparse
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from flashover.insight.logs import read_all
from flashover.insight.native import Json
from flashover.insight.qualify import qualified
from flashover.insight.udfs import UdfCode

ROOT = Path(__file__).resolve().parent.parent
DEVICES = ("cpu", "gpu")
# Each kind of work: its name in C, and first guesses at its rates, which it keeps as far as the
# queries say nothing of it. For the CPU and then a card, they are of Spark's time and of its rows'
# weight. A rate of 0 is not fitted.
GUESSES = {
    "parquet_scan": ("SCAN", 1, 0, 0.5, 0),
    "text_scan": ("TEXT_SCAN", 0.4, 0, 0.2, 0),
    "expressions": ("ROWS", 0.02, 0.5, 0.005, 0.1),
    "patterns": ("PATTERN", 0.25, 0, 0.03, 0),
    "python_udf": ("PYTHON", 0.1, 0, 0.02, 0),
    "jvm_udf": ("JVM", 0.7, 0, 0.15, 0),
    "aggregate": ("AGGREGATE", 0.02, 0.3, 0.005, 0.1),
    "join": ("JOIN", 0.02, 0.3, 0.005, 0.1),
    "sort_for_join": ("JOIN_SORT", 0, 0.04, 0, 0.02),
    "sort": ("SORT", 0.1, 0.2, 0.02, 0.05),
    "window": ("WINDOW", 0.1, 0.1, 0.02, 0.05),
    "shuffle": ("SHUFFLE", 0.02, 0.04, 0.005, 0.02),
    "write": ("WRITE", 0.5, 0, 0.4, 0),
    "task_overhead": ("TASKS", 1, 0, 1, 0),
}
MS_PER_STAGE = 10
PULL_OF_GUESSES = 0.05  # against the queries' squared errors; both are of logarithms
OUTLIER = 0.3  # a query that is further off counts for less, as a timing may have been disturbed
UNFITTED_SPREAD = 2.0
COVERED = 0.9  # of the fitted queries, by the range


class Pair(NamedTuple):
    machine: str
    name: str
    device: str
    stock: Json  # the query, as `qualify` gives it
    actual_ms: float


def last_runs(application: Json) -> dict[str, Json]:
    named = (q for q in application["queries"] if re.fullmatch(r"[\w-]+", q["description"]))
    return {
        query["description"]: query for query in named if query["tasks"] and not query["failed"]
    }


def pairs(folder: str) -> Iterator[Pair]:
    code = UdfCode([ROOT / "bench/workloads.py"])
    sides: dict[str, dict[str, Json]] = defaultdict(dict)
    for application in read_all([folder], lambda log: qualified(log, code))["applications"]:
        device = application["settings"].get("spark.flashover.device")
        sides[device if application["accelerator"] else "stock"] |= last_runs(application)
    for device in DEVICES:
        for name in sorted(sides["stock"].keys() & sides[device].keys()):
            yield Pair(
                folder, name, device, sides["stock"][name], sides[device][name]["working_ms"]
            )


def native_part(query: Json) -> float:
    return float(sum(query["estimate"]["native_ms"].values()) / query["working_ms"])


def terms(query: Json) -> list[float]:
    """What each rate, and then the cost of a stage, is multiplied by."""
    estimate = query["estimate"]
    times = [
        estimate[basis].get(kind, 0) for kind in GUESSES for basis in ("native_ms", "rated_ms")
    ]
    return [*times, estimate["native_stages"]]


def fit(known: list[Pair], device: str) -> tuple[list[float], float]:
    """The rates and the cost of a stage, by Gauss-Newton on their logarithms; and the spread."""
    first = 1 + 2 * DEVICES.index(device)
    guesses = np.array(
        [*(rate for row in GUESSES.values() for rate in row[first : first + 2]), MS_PER_STAGE]
    )
    if not known:
        return list(guesses), UNFITTED_SPREAD
    work = np.array([terms(pair.stock) for pair in known]) * guesses
    fixed = np.array([pair.stock["working_ms"] * (1 - native_part(pair.stock)) for pair in known])
    actual = np.log([pair.actual_ms for pair in known])
    logs = np.zeros(len(guesses))
    for _ in range(200):
        predicted = fixed + work @ np.exp(logs)
        slopes, errors = work * np.exp(logs) / predicted[:, None], actual - np.log(predicted)
        weighted = slopes.T / (1 + (errors / OUTLIER) ** 2)
        curvature = weighted @ slopes + PULL_OF_GUESSES * np.eye(len(logs))
        logs += 0.3 * np.linalg.solve(curvature, weighted @ errors - PULL_OF_GUESSES * logs)
    parts = np.array([max(native_part(pair.stock), 0.1) for pair in known])
    return list(guesses * np.exp(logs)), math.exp(np.quantile(abs(errors) / parts, COVERED))


def write_rates(known: list[Pair]) -> None:
    (cpu, cpu_spread), (gpu, gpu_spread) = (
        fit([p for p in known if p.device == d], d) for d in DEVICES
    )
    lines = ["/* rates.def: written by bench/fit_estimate.py, which explains the columns. */"]
    for at, (name, *_) in enumerate(GUESSES.values()):
        rates = (f"{rate:.3g}" for rate in cpu[2 * at : 2 * at + 2] + gpu[2 * at : 2 * at + 2])
        lines.append(f"FO_RATES({name}, {', '.join(rates)})")
    lines.append(f"FO_MS_PER_STAGE({cpu[-1]:.3g}, {gpu[-1]:.3g})")
    lines.append(f"FO_SPREAD({cpu_spread:.3g}, {gpu_spread:.3g})")
    (ROOT / "src/insight/rates.def").write_text("\n".join(lines) + "\n")


def score(label: str, scored: list[Pair], *, in_full: bool = False) -> None:
    """An error is that of the speed-up, as a part of the measured one."""
    errors, inside = [], 0
    for pair in scored:
        estimate, actual = (
            pair.stock["estimate"][pair.device],
            pair.stock["working_ms"] / pair.actual_ms,
        )
        errors.append(abs(estimate["speedup"] / actual - 1))
        inside += estimate["low"] <= actual <= estimate["high"]
        if in_full:
            print(
                f"  {pair.name:14} measured {actual:6.2f}x  estimated {estimate['speedup']:6.2f}x"
            )
    if errors:
        median, most = statistics.median(errors), max(errors)
        print(
            f"{label}: median error {median:.0%}, largest {most:.0%}, {inside} of {len(errors)} "
            "in range"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("step", choices=["fit", "score"])
    parser.add_argument("folders", nargs="+", metavar="DIR")
    options = parser.parse_args()
    found = [pair for folder in options.folders for pair in pairs(folder)]
    held_out = sorted({pair.name for pair in found})[1::2]
    known = [pair for pair in found if pair.name not in held_out]
    if options.step == "fit":
        write_rates(known)
        return
    unseen = [pair for pair in found if pair.name in held_out]
    for group in sorted({(pair.machine, pair.device) for pair in unseen}):
        score(
            " on the ".join(group),
            [p for p in unseen if (p.machine, p.device) == group],
            in_full=True,
        )
    score("held-out", unseen)
    score("fitted", known)


if __name__ == "__main__":
    main()
