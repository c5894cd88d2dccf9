"""The parts of a report on an application that `qualify` and `profile` share."""

import re
from collections import defaultdict
from collections.abc import Iterator

from flashover.insight.formats import duration, fraction, kind_name, percent
from flashover.insight.native import Json
from flashover.insight.page import Bars, Block, Heading, Note, Plans, Power, Table

_MOST_CHARTED = 20
ASKED = "a function that does not compile"  # as a cause of replays, in the plugin's words


def name_of(application: Json) -> str:
    return str(application["app_name"] or application["log"])


def task_time(part: Json) -> float:
    """Of an application, query, stage or operator."""
    return float(sum(part["time_ms"].values()))


def longest_first(parts: list[Json]) -> list[Json]:
    return sorted((part for part in parts if part["tasks"]), key=lambda part: -part["working_ms"])


def operators(application: Json) -> Iterator[tuple[Json, Json]]:
    """Each with its query, of the queries that ran tasks."""
    for query in application["queries"]:
        for operator in query["operators"] if query["tasks"] else ():
            yield query, operator


def replay_time(operator: Json, cause: str) -> float:
    """An operator's time in replays is divided among its causes by their rows."""
    rows = operator["replays"].get(cause, 0)
    return float(
        operator["time_ms"].get("replaying", 0) * fraction(rows, operator["replayed_rows"])
    )


def _without_figures(reason: str | None) -> str:
    """Pricing's reasons differ in their figures from query to query."""
    if not reason:
        return "Flashover was off, or did not plan it"
    return re.sub(r" \(estimates: [^)]*\)| of \d+ bytes", "", reason)


def fallbacks(application: Json) -> list[Json]:
    """What stays on Spark and why, the longest first."""
    times: dict[tuple[str, str], float] = defaultdict(float)
    for query, operator in operators(application):
        name = " ".join(operator["name"].split()[:2])
        if operator["place"] == "spark":
            times[name, _without_figures(operator["reason"])] += task_time(operator)
        elif query.get("too_small"):
            times["Whole queries", "their input is under spark.flashover.minInputBytes"] += (
                task_time(operator)
            )
        else:
            for call in operator["calls"]:
                if call["place"] == "spark":
                    times[name, f"Spark answers {call['name']}, which does not compile"] += call[
                        "estimated_time_ms"
                    ]
        for function, why in operator.get("answered", {}).items():
            ms = replay_time(operator, ASKED) / len(operator["answered"])
            times[name, f"Spark answers {function} ({why})"] += ms
    if rdd := application["time_ms"].get("rdd"):
        times["RDD code", "it is not Spark SQL"] = rdd
    found = [
        {"operator": name, "reason": why, "time_ms": round(ms, 3)}
        for (name, why), ms in times.items()
    ]
    return sorted(found, key=lambda fallback: -float(str(fallback["time_ms"])))


def opening(application: Json) -> list[Block]:
    facts = (
        f"Spark {application['spark_version'] or 'of an unknown version'}, "
        f"{application['cores']} cores, {application['sql_executions']} queries, "
        f"{application['tasks']} tasks; {duration(application['duration_ms'])}, "
        f"with {duration(application['working_ms'])} in queries and stages"
    )
    return [Heading(name_of(application)), Note(application["log"], "Log"), Note(facts, "Run")]


def where_time_went(part: Json, most: int = 6) -> str:
    whole = task_time(part)
    kinds = sorted(part["time_ms"].items(), key=lambda kind: -kind[1])[:most]
    return ", ".join(
        f"{kind_name(kind)} {percent(ms, whole)}" for kind, ms in kinds if ms >= whole / 100
    )


def fallback_table(application: Json, title: str, rows: int) -> Table:
    whole = task_time(application)
    found = [
        (f["operator"], percent(f["time_ms"], whole), f["reason"]) for f in application["fallbacks"]
    ]
    return Table(title, ("Work", "Task time", "Why"), found, rows)


def charts(application: Json, plans: str) -> list[Block]:
    stages = sorted(application["stages"], key=task_time, reverse=True)
    bars = [
        (f"{stage['id']}: {stage['name']}", stage["time_ms"]) for stage in stages[:_MOST_CHARTED]
    ]
    some = f" (the longest {_MOST_CHARTED} of {len(stages)})" * (len(stages) > _MOST_CHARTED)
    return [
        Bars(f"Task time by stage{some}", bars),
        Plans(plans, longest_first(application["queries"])[:_MOST_CHARTED]),
    ]


def modelled_power(application: Json) -> Power:
    power = application["modelled_power"]
    line = [
        ((at + 0.5) * power["step_ms"] / 1000, watts) for at, watts in enumerate(power["watts"])
    ]
    name = f"{application['cores']} cores, each at 0.74 W idle and 3.5 W with a task"
    return Power("Power over time: modelled, not measured", {name: line})


def closing(application: Json) -> list[Block]:
    return [
        Table("Warnings", ("Warning",), [(warning,) for warning in application["warnings"]]),
        Table("Settings", ("Name", "Value"), sorted(application["settings"].items())),
    ]


def records(application: Json) -> Iterator[tuple[Json, Json]]:
    """A row of CSV for the application, each query and each stage, with the part that it is of."""
    shared = ("duration_ms", "tasks", "executor_run_time_ms", "native_time_ms", "spilled_bytes")
    levels = [("application", application, None, None, name_of(application))]
    levels += [("query", q, q["id"], None, q["description"]) for q in application["queries"]]
    levels += [("stage", s, s["query"], s["id"], s["name"]) for s in application["stages"]]
    for level, part, query, stage, name in levels:
        place = {"log": application["log"], "level": level, "query": query, "stage": stage}
        yield {**place, "name": name, **{key: part[key] for key in shared}}, part


def time_columns(part: Json) -> Json:
    return {f"{kind}_ms": ms for kind, ms in part["time_ms"].items()}
