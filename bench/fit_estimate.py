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
# Each kind of work: its name in C, and a first guess for each device, from the planner's prices. A
# kind keeps its guess as far as the queries say nothing of it.
GUESSES = {
    "parquet_scan": ("SCAN", 0.6, 0.2),
    "text_scan": ("TEXT_SCAN", 0.5, 0.25),
    "expressions": ("ROWS", 0.4, 0.1),
    "patterns": ("PATTERN", 0.25, 0.05),
    "python_udf": ("PYTHON", 0.1, 0.02),
    "jvm_udf": ("JVM", 0.6, 0.15),
    "aggregate": ("AGGREGATE", 0.3, 0.1),
    "join": ("JOIN", 0.3, 0.1),
    "sort": ("SORT", 0.3, 0.1),
    "window": ("WINDOW", 0.3, 0.1),
    "shuffle": ("SHUFFLE", 0.3, 0.1),
    "write": ("WRITE", 0.6, 0.4),
    "task_overhead": ("TASKS", 1, 1),
}
MS_PER_STAGE = 10
PULL_OF_GUESSES = 0.03  # against the queries' squared errors; both are of logarithms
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


def fit(known: list[Pair], device: str) -> tuple[list[float], float]:
    """The rates and the cost of a stage, by Gauss-Newton on their logarithms; and the spread."""
    guesses = np.log([*(row[1 + DEVICES.index(device)] for row in GUESSES.values()), MS_PER_STAGE])
    estimates = [pair.stock["estimate"] for pair in known]
    work = np.array(
        [
            [*(e["native_ms"].get(kind, 0) for kind in GUESSES), e["native_stages"]]
            for e in estimates
        ]
    )
    fixed = np.array([pair.stock["working_ms"] for pair in known]) - work[:, :-1].sum(axis=1)
    actual = np.log([pair.actual_ms for pair in known])
    logs = guesses.copy()
    for _ in range(500):
        predicted = fixed + work @ np.exp(logs)
        slopes, errors = work * np.exp(logs) / predicted[:, None], actual - np.log(predicted)
        curvature = slopes.T @ slopes + PULL_OF_GUESSES * np.eye(len(logs))
        logs += 0.2 * np.linalg.solve(
            curvature, slopes.T @ errors + PULL_OF_GUESSES * (guesses - logs)
        )
    parts = np.array([max(native_part(pair.stock), 0.1) for pair in known])
    return list(np.exp(logs)), math.exp(np.quantile(abs(errors) / parts, COVERED))


def write_rates(known: list[Pair]) -> None:
    (cpu, cpu_spread), (gpu, gpu_spread) = (
        fit([p for p in known if p.device == d], d) for d in DEVICES
    )
    rows = zip(GUESSES.values(), cpu, gpu, strict=False)
    lines = [
        "/* rates.def: the part of Spark's time that each kind of work takes on the CPU and on a "
        "card.",
        " * Written by bench/fit_estimate.py. */",
        *(f"FO_RATE({name}, {on_cpu:.3g}, {on_gpu:.3g})" for (name, *_), on_cpu, on_gpu in rows),
        f"FO_MS_PER_STAGE({cpu[-1]:.3g}, {gpu[-1]:.3g})",
        f"FO_SPREAD({cpu_spread:.3g}, {gpu_spread:.3g})",
    ]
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
