"""Runs a job several times: on stock Spark, and with Flashover on the CPU and on the GPU. Says
whether the results agree, and measures each run's time and energy."""

import argparse
import json
import math
import multiprocessing
import re
import shlex
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from flashover.insight import output
from flashover.insight.agreement import Results, agreement, written_digests
from flashover.insight.comparison import comparison_report
from flashover.insight.costs import PRICES, SIDES, add_costs
from flashover.insight.formats import printable
from flashover.insight.logs import read_all
from flashover.insight.native import InsightError, Json, redacted
from flashover.insight.profile import profiled
from flashover.insight.progress import Progress, warn
from flashover.insight.runs import idle_draw, logging_to, require_client, run_metered
from flashover.insight.verdicts import four_tests, questions, recommended
from flashover.library import Library
from flashover.settings import DEFAULT_PLUGINS, PLUGIN, PLUGINS, SubmitArguments, extended
from flashover.submit import submit_command

_WATCHER = "dev.flashover.compare.WriteWatcher"
_IDLE_SECONDS = 2
_LINES_OF_A_FAILURE = 25


class _Run(NamedTuple):
    energy: Json
    results: Results
    applications: list[Json]


def _amount(text: str) -> float:
    if not (re.fullmatch(r"[0-9.e]+", text) and math.isfinite(amount := float(text))):
        raise argparse.ArgumentTypeError(f"{text!r} is not a plain number, such as 0.25")
    return amount


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--allow-writes", action="store_true", help="let every run write to its tables and paths")
    add("--runs", type=int, default=1, metavar="N", help="runs of each side; the median counts")
    add("--no-gpu", action="store_true", help="leave out the GPU")
    add("--ignore", type=_pattern, metavar="REGEX", help="printed lines that may differ")
    for name, (unit, meaning, _) in PRICES.items():
        add(f"--{name.replace('_', '-')}", type=_amount, metavar=unit, help=meaning)
    output.add_options(parser)


def _settings(
    side: str, arguments: SubmitArguments, folder: Path, allows_writes: bool
) -> dict[str, str]:
    current = arguments.settings()
    settings = logging_to(folder / "events") | {
        DEFAULT_PLUGINS: extended(current, DEFAULT_PLUGINS, ",", _WATCHER),
        "spark.flashoverCompare.notes": str(folder / "notes"),
        "spark.flashoverCompare.allowWrites": str(allows_writes),
        "spark.flashover.enabled": str(side != "stock").lower(),
    }
    if side != "stock":
        return settings | {"spark.flashover.device": side}
    others = [name for name in current.get(PLUGINS, "").split(",") if name.strip() != PLUGIN]
    return settings | {PLUGINS: ",".join(others)}


def _check(side: str, status: int, notes: list[Json], errors: Path) -> None:
    if refusal := next((note for note in notes if note["event"] == "refused"), None):
        raise InsightError(
            f"stopped the job before {printable(redacted(refusal['what']))}. It would write in "
            "every run: point it at a scratch place that it may overwrite, and pass --allow-writes."
        )
    if status:
        tail = errors.read_text(errors="replace").splitlines()[-_LINES_OF_A_FAILURE:]
        print(*(printable(redacted(line)) for line in tail), sep="\n", file=sys.stderr)
        has_written = any(note["event"] == "wrote" for note in notes)
        hint = " If it found an earlier run's output, make it overwrite that." * has_written
        raise InsightError(f"the job failed on {SIDES[side]}, with status {status}.{hint}")
    if not notes:
        raise InsightError(
            "the job started no Spark on this machine, so there is nothing to compare"
        )


def _run_once(
    side: str, options: argparse.Namespace, arguments: SubmitArguments, label: str
) -> _Run:
    progress = Progress()
    warn(label)
    with tempfile.TemporaryDirectory(prefix="flashover-compare-") as scratch:
        folder = Path(scratch)
        (folder / "events").mkdir()
        (folder / "notes").touch()
        command = submit_command(
            arguments, _settings(side, arguments, folder, options.allow_writes)
        )
        with (folder / "out").open("wb") as out, (folder / "errors").open("wb") as errors:
            status, energy = run_metered(
                command, out, errors, lambda s: progress.show(f"{label}, {s:.0f} s")
            )
        progress.clear()
        notes = [json.loads(line) for line in (folder / "notes").read_bytes().splitlines()]
        if status:  # PySpark's traceback comes on standard output
            with (folder / "errors").open("ab") as errors:
                errors.write((folder / "out").read_bytes())
        _check(side, status, notes, folder / "errors")
        lines = (folder / "out").read_text(errors="replace").splitlines()
        printed = [line for line in lines if not (options.ignore and options.ignore.search(line))]
        writes = [note for note in notes if note["event"] == "wrote"]
        results = Results(printed, written_digests(writes, arguments, folder))
        logs = [str(log) for log in (folder / "events").iterdir()]
        return _Run(energy, results, read_all(logs, profiled)["applications"])


def _overridden(side: str, application: Json) -> bool:
    settings = application["settings"]
    if side == "stock":
        return bool(application["accelerator"] == "Flashover")
    return bool(settings.get("spark.flashover.device") != side or not application["versions"])


def _side(name: str, runs: list[_Run], stock: Results) -> Json:
    median = sorted(runs, key=lambda run: run.energy["seconds"])[(len(runs) - 1) // 2]
    if any(map(partial(_overridden, name), median.applications)):
        raise InsightError(
            f"the run on {SIDES[name]} was not that: the job sets spark.plugins or spark.flashover "
            "settings itself, or Flashover cannot load here (see `flashover doctor`)"
        )
    verdicts = [agreement(stock, run.results) for run in runs]
    return {
        "side": name,
        "all_seconds": [run.energy["seconds"] for run in runs],
        "results": next(
            (verdict for verdict in verdicts if verdict["agree"] is False), verdicts[0]
        ),
        **median.energy,
        "applications": median.applications,
    }


def run(options: argparse.Namespace, arguments: SubmitArguments) -> int:
    require_client(arguments, "compare")
    if options.runs < 1:
        raise InsightError("--runs must be 1 or more")
    output.prepare(options)
    has_gpu, why_not = (False, "--no-gpu was given") if options.no_gpu else _probe_gpu()
    names = list(SIDES)[: 2 + has_gpu]
    order = names * options.runs
    writes = (
        "and writes each time" if options.allow_writes else "and is stopped if Spark would write"
    )
    warn(
        f"the job runs {len(order)} times ({', '.join(SIDES[name] for name in names)}), {writes}. "
        "Whatever else it does, such as calling a service, it does every time."
    )
    idle = idle_draw(_IDLE_SECONDS)
    runs = [
        _run_once(side, options, arguments, f"run {at} of {len(order)}: {SIDES[side]}")
        for at, side in enumerate(order, 1)
    ]

    data: Json = {
        "format": 1,
        "command": redacted(shlex.join([*arguments.head, *arguments.application])),
        "not_run": {} if has_gpu else {"gpu": why_not},
        "idle_watts": idle,
        "prices": {name: getattr(options, name) for name in PRICES},
        "sides": [
            _side(name, runs[at :: len(names)], runs[0].results) for at, name in enumerate(names)
        ],
    }
    agreed = [side["results"]["agree"] for side in data["sides"]]
    data["results_agree"] = False if False in agreed else None if None in agreed else True
    add_costs(data)
    data["recommendation"] = recommended(data)
    data["questions"] = questions(data)
    data["tests"] = four_tests(data)
    output.give(comparison_report(data), options)
    return int(data["results_agree"] is False)


def _probe_gpu() -> tuple[bool, str]:
    """In a child, since a process that has opened a card keeps it from idling."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(_probe_here).result()


def _probe_here() -> tuple[bool, str]:
    return Library().probe("gpu")
