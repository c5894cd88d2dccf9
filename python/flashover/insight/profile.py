"""Says from a run's event log where its time went, what stayed on Spark and why, and what to try
next. `flashover submit --profile` records such a log."""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from flashover.insight import application as shared
from flashover.insight import output
from flashover.insight.advice import advice
from flashover.insight.formats import (
    duration,
    fraction,
    joules,
    kind_name,
    percent,
    provenance,
    size,
)
from flashover.insight.logs import read_all
from flashover.insight.native import EventLog, InsightError, Json
from flashover.insight.page import Block, Heading, Note, Power, Report, Table
from flashover.insight.progress import warn
from flashover.insight.runs import logging_to, require_client, run_metered
from flashover.settings import SubmitArguments
from flashover.submit import submit_command

_TIMED = ("reading", "copying", "compiling", "computing", "waiting_for_gpu", "replaying")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs",
        nargs="+",
        metavar="LOG",
        help="an event log, or a folder or zip of them; two logs are shown side by side",
    )
    output.add_options(parser)


def run(options: argparse.Namespace) -> int:
    output.prepare(options)
    data = read_all(options.logs, profiled)
    if data["applications"] or options.json:
        output.give(_report(data), options)
    return 0 if data["applications"] else 1


def submit(options: argparse.Namespace, arguments: SubmitArguments) -> int:
    """Runs the job with an event log and a meter, reports on it, and gives the job's status."""
    require_client(arguments, "--profile")
    output.prepare(options)
    options.output = options.output or Path(tempfile.mkdtemp(prefix="flashover-profile-"))
    logs = Path(tempfile.mkdtemp(prefix="events-", dir=options.output))
    finished = run_metered(submit_command(arguments, logging_to(logs)))
    if not any(logs.iterdir()):
        warn("the job left no event log: it started no Spark, or sets spark.eventLog itself")
        return finished.status or 1
    data = read_all([str(logs)], profiled)
    data["energy"] = finished.energy
    if not data["applications"]:
        raise InsightError("the job's event log could not be read")
    output.give(_report(data), options)
    return finished.status


def profiled(log: EventLog) -> Json:
    application = log.sum_up(as_run=True)
    application["fallbacks"] = shared.fallbacks(application)
    application["replays"] = _replays(application)
    application["advice"] = list(advice(application))
    return application


def _replays(application: Json) -> list[Json]:
    rows: Counter[tuple[str, str]] = Counter()
    times: dict[tuple[str, str], float] = defaultdict(float)
    for _, operator in shared.operators(application):
        for cause, count in operator.get("replays", {}).items():
            rows[operator["name"], cause] += count
            times[operator["name"], cause] += shared.replay_time(operator, cause)
    return [
        {"operator": name, "cause": cause, "rows": count, "time_ms": round(times[name, cause], 3)}
        for (name, cause), count in rows.most_common()
    ]


def _operator_table(application: Json) -> Table:
    ours = [
        (q, o)
        for q, o in shared.operators(application)
        if o["place"] == "flashover" and o["time_ms"]
    ]
    rows = [
        (
            query["id"],
            operator["name"].removeprefix("Flashover"),
            "GPU" if operator["gpu_batches"] else "CPU",
            *(duration(operator["time_ms"].get(kind, 0)) for kind in _TIMED),
        )
        for query, operator in sorted(ours, key=lambda pair: -shared.task_time(pair[1]))
    ]
    columns = (
        "Query",
        "Operator",
        "On",
        "Reading",
        "Copying",
        "Compiling",
        "Computing",
        "GPU queue",
        "Replaying",
    )
    return Table("Flashover's operators, by task time", columns, rows, 8)


def _details(application: Json) -> list[Block]:
    versions, queries = application["versions"], application["queries"]
    busy = percent(application["gpu_busy_ms"], application["working_ms"])
    notes = {
        "Flashover": versions.get("flashover"),
        "Device": "; ".join(sorted({query["device"] for query in queries if query["device"]})),
        "Task time": shared.where_time_went(application),
        "Card": application["gpu_busy_ms"]
        and f"had work for at most {busy} of the time in queries",
        "Spilled": application["spilled_bytes"] and size(application["spilled_bytes"]),
    }
    replays = [
        (r["operator"], f"{r['rows']:,}", duration(r["time_ms"]), r["cause"])
        for r in application["replays"]
    ]
    kernels = [(q["id"], name, digest) for q in queries for digest, name in q["kernels"].items()]
    return [
        *shared.opening(application),
        *(Note(text, label) for label, text in notes.items() if text),
        _operator_table(application),
        shared.fallback_table(application, "What stayed on Spark", 5),
        Table("Rows that Spark answered", ("Operator", "Rows", "Time", "Cause"), replays, 5),
        *(Note(text, "Advice") for text in application["advice"]),
        *shared.charts(application, "Plans, by where each operator ran"),
        Table("Audit: versions", ("Part", "Version"), list(versions.items())),
        Table("Audit: kernels", ("Query", "Operator", "SHA-256 of the source"), kernels),
        *shared.closing(application),
    ]


def _by_description(application: Json) -> dict[tuple[str, int], Json]:
    """The queries that ran tasks, by description and how many like them came before."""
    counts: Counter[str] = Counter()
    found = {}
    for query in application["queries"]:
        if query["tasks"]:
            found[query["description"], counts[query["description"]]] = query
            counts[query["description"]] += 1
    return found


def _side_by_side(first: Json, second: Json) -> list[Json]:
    rows = [
        ("whole run", first["duration_ms"], second["duration_ms"]),
        ("in queries and stages", first["working_ms"], second["working_ms"]),
        ("task time", shared.task_time(first), shared.task_time(second)),
    ]
    ours, theirs = _by_description(first), _by_description(second)
    paired = sorted(
        (key for key in ours if key in theirs), key=lambda key: -ours[key]["working_ms"]
    )
    rows += [
        (
            f"query {ours[key]['id']}: {key[0][:60]}",
            ours[key]["working_ms"],
            theirs[key]["working_ms"],
        )
        for key in paired
    ]
    rows += [
        (
            f"task time: {kind_name(kind)}",
            first["time_ms"].get(kind, 0),
            second["time_ms"].get(kind, 0),
        )
        for kind in first["time_ms"] | second["time_ms"]
    ]
    return [{"what": what, "first_ms": a, "second_ms": b} for what, a, b in rows]


def _energy_blocks(energy: Json) -> list[Block]:
    parts = energy["parts"]
    rows = [(name, joules(p["joules"]), provenance(p), p["source"]) for name, p in parts.items()]
    lines = {
        f"{name}, {provenance(p)}": [(at["seconds"], at[name]) for at in energy["watts"]]
        for name, p in parts.items()
    }
    blocks: list[Block] = [
        Table("Energy of this machine", ("Part", "Energy", "How", "From"), rows, len(rows))
    ]
    if energy["card_busy_seconds"] is not None:
        blocks.append(
            Note(
                f"busy for {percent(energy['card_busy_seconds'], energy['seconds'])} of the run, "
                "by NVML",
                "Card",
            )
        )
    return [*blocks, Power("Power over time", lines)]


def _records(application: Json) -> Iterator[Json]:
    for record, piece in shared.records(application):
        yield record | {"gpu_busy_ms": piece["gpu_busy_ms"]} | shared.time_columns(piece)
    for query, operator in shared.operators(application):
        where = {"log": application["log"], "level": "operator", "query": query["id"]}
        facts = {
            key: operator.get(key) for key in ("name", "place", "reason", "rows", "replayed_rows")
        }
        yield where | facts | shared.time_columns(operator)


def _report(data: Json) -> Report:
    applications = data["applications"]
    blocks: list[Block] = []
    if len(applications) > 2:
        rows = [
            (
                shared.name_of(a),
                duration(a["duration_ms"]),
                percent(a["native_time_ms"], shared.task_time(a)),
                shared.where_time_went(a, 3),
            )
            for a in applications
        ]
        blocks.append(Table("", ("Application", "Time", "Native", "Task time"), rows, len(rows)))
    for application in applications:
        blocks += _details(application)
        blocks += [] if "energy" in data else [shared.modelled_power(application)]
    if "energy" in data:
        blocks += _energy_blocks(data["energy"])
    if len(applications) == 2:
        data["side_by_side"] = _side_by_side(*applications)
        pairs = [
            (what, duration(a), duration(b), f"{fraction(a, b):.2f}x" if a and b else "")
            for what, a, b in (row.values() for row in data["side_by_side"])
        ]
        blocks += [
            Heading("Side by side"),
            Table("", ("", "First", "Second", "First / second"), pairs, 16),
        ]
    records = [record for application in applications for record in _records(application)]
    return Report("Flashover profile", data, blocks, records)
