"""Estimates from the event logs of jobs on stock Spark whether they would gain, and on which
device. Spark keeps a log if spark.eventLog.enabled is true, in the folder spark.eventLog.dir."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from flashover.insight import application as shared
from flashover.insight import output
from flashover.insight.formats import duration, kind_name, percent
from flashover.insight.logs import read_all
from flashover.insight.native import EventLog, Json
from flashover.insight.page import Block, Note, Report, Table
from flashover.insight.udfs import UdfCode, rank_udfs
from flashover.installation import LINES, line_of
from flashover.settings import PLUGIN, PLUGINS

_CHOICES = {"gpu": "GPU", "cpu": "CPU", "no change": "no change"}
# Settings that hold Flashover back when they are false.
_WANTED = ("spark.sql.adaptive.enabled", "spark.sql.parquet.enableVectorizedReader")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs", nargs="+", metavar="LOG", help="an event log, or a folder or zip of them"
    )
    parser.add_argument(
        "--udfs",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="a Python file, folder or jar with the UDFs, to learn whether they compile",
    )
    output.add_options(parser)


def run(options: argparse.Namespace) -> int:
    output.prepare(options)
    code = UdfCode(options.udfs)
    data = read_all(options.logs, lambda log: qualified(log, code))
    if data["applications"] or options.json:
        output.give(_report(data), options)
    return 0 if data["applications"] else 1


def qualified(log: EventLog, code: UdfCode) -> Json:
    application = log.sum_up(as_run=False)
    verdicts = code.judge(application)
    for name, verdict in verdicts.items():
        if verdict.compiles is not None:
            log.judge_udf(name, verdict.compiles)
    if any(verdict.compiles is not None for verdict in verdicts.values()):
        application = log.sum_up(as_run=False)
    application["udfs"] = rank_udfs(application, verdicts)
    application["fallbacks"] = shared.fallbacks(application)
    application["recommendation"] |= {
        "settings": _settings(application),
        "notes": list(_notes(application)),
    }
    return application


def _settings(application: Json) -> dict[str, str]:
    choice, current = application["recommendation"]["choice"], application["settings"]
    if choice == "no change":
        return {}
    plugins = ",".join(filter(None, (current.get(PLUGINS), PLUGIN)))
    mended = {key: "true" for key in _WANTED if current.get(key, "").lower() == "false"}
    return {PLUGINS: plugins, "spark.flashover.device": choice, **mended}


def _notes(application: Json) -> Iterator[str]:
    whole, version = shared.task_time(application), application["spark_version"] or ""
    is_advised = application["recommendation"]["choice"] != "no change"
    if is_advised and line_of(version) not in LINES:
        yield f"Flashover needs Spark {LINES[0]} to {LINES[-1]}, so the job must move first."
    if application["unknown_time_ms"] > whole / 20:
        yield (
            f"{percent(application['unknown_time_ms'], whole)} of the task time is in UDFs that "
            "may or may not compile. The estimate counts half of it; --udfs narrows the range."
        )
    if application["recommendation"]["choice"] == "gpu":
        yield (
            "The GPU's estimate is for a data-centre card to each 16 cores. Measure yours with "
            "`flashover compare` before you buy."
        )


def _speedup(part: Json, device: str) -> str:
    return "{speedup:.1f}x ({low:.1f}-{high:.1f})".format(**part["estimate"][device])


def _figures(part: Json) -> tuple[str, ...]:
    native = percent(part["native_time_ms"], shared.task_time(part))
    return duration(part["working_ms"]), native, _speedup(part, "cpu"), _speedup(part, "gpu")


_FIGURES = ("Working", "Native", "CPU, estimated", "GPU, estimated")


def _details(application: Json) -> list[Block]:
    advice, whole, rows = application["recommendation"], shared.task_time(application), 5
    udfs = [
        (
            u["name"],
            kind_name(u["kind"]).removesuffix("s"),
            duration(u["estimated_time_ms"]),
            percent(u["estimated_time_ms"], whole),
            f"{u['compiles']}" + f": {u['reason']}" * bool(u["reason"]),
        )
        for u in application["udfs"]
    ]
    queries = [
        (q["id"], *_figures(q), q["description"][:60])
        for q in shared.longest_first(application["queries"])
    ]
    stages = [
        (
            s["id"],
            "none" if s["query"] is None else s["query"],
            *_figures(s),
            shared.where_time_went(s, 3),
        )
        for s in shared.longest_first(application["stages"])
    ]
    settings = " ".join(f"--conf {key}={value}" for key, value in advice["settings"].items())
    notes = {
        "Task time": shared.where_time_went(application),
        "Recommendation": f"{_CHOICES[advice['choice']]}, because {advice['reason']}",
        "Settings": settings,
    }
    return [
        *shared.opening(application),
        *(Note(text, label) for label, text in notes.items() if text),
        *(Note(text, "Note") for text in advice["notes"]),
        Table("Longest queries", ("Query", *_FIGURES, "Description"), queries, rows),
        Table("UDFs, by estimated time", ("UDF", "Kind", "Time", "Share", "Compiles"), udfs, rows),
        shared.fallback_table(application, "What would stay on Spark", rows),
        *shared.charts(application, "Plans, by where each operator would run"),
        shared.modelled_power(application),
        Table("Stages", ("Stage", "Query", *_FIGURES, "Task time"), stages),
        *shared.closing(application),
    ]


def _records(application: Json) -> Iterator[Json]:
    for record, part in shared.records(application):
        for device in ("cpu", "gpu"):
            record |= {
                f"{device}_{key}": part["estimate"][device][key]
                for key in ("speedup", "low", "high")
            }
        record["recommendation"] = part.get("recommendation", {}).get("choice")
        yield record | shared.time_columns(part)


def _report(data: Json) -> Report:
    applications = sorted(
        data["applications"], key=lambda a: a["estimate"]["gpu"]["working_ms"] - a["working_ms"]
    )
    rows = [
        (shared.name_of(a), *_figures(a), _CHOICES[a["recommendation"]["choice"]])
        for a in applications
    ]
    blocks: list[Block] = [
        Table("", ("Application", *_FIGURES, "Recommendation"), rows, len(rows)),
        Note("Speed-ups are of the time in queries and stages, with kernels already compiled."),
        Table("Not read", ("File", "Why"), [(e["log"], e["error"]) for e in data["errors"]]),
    ]
    blocks += [block for application in applications for block in _details(application)]
    records = [record for application in data["applications"] for record in _records(application)]
    return Report("Flashover qualification", data, blocks, records)
