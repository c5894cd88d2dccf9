"""The report of `flashover compare`."""

from flashover.insight.application import charts
from flashover.insight.costs import SIDES, charged_parts
from flashover.insight.formats import duration, joules, provenance
from flashover.insight.native import Json
from flashover.insight.page import Bars, Block, Note, Plans, Power, Report, Table

_RESULTS = {True: "agree", False: "DIFFER", None: "unknown"}
_IN_CSV = (
    "side",
    "seconds",
    "speedup",
    "joules",
    "idle_joules",
    "measured",
    "carbon_grams",
    "cost",
)


def _summary(data: Json) -> Table:
    def figure(value: float | None, unit: str = "") -> str:
        return "?" if value is None else f"{value:.3g}{unit}"

    rows = [
        (
            SIDES[side["side"]],
            duration(side["seconds"] * 1000),
            f"{side['speedup']:.2f}x",
            duration(sum(application["working_ms"] for application in side["applications"])),
            f"{joules(side['joules'])} {provenance(side)}",
            joules(side["idle_joules"]),
            figure(side["carbon_grams"], " g"),
            figure(side["cost"]),
            "baseline"
            if side["side"] == "stock" and side["results"]["agree"] is not False
            else _RESULTS[side["results"]["agree"]],
        )
        for side in data["sides"]
    ]
    columns = (
        "Side",
        "Time",
        "Speed-up",
        "In queries",
        "Energy",
        "Of it idle",
        "CO2e",
        "Cost",
        "Results",
    )
    return Table("", columns, rows, len(rows))


def _meters(data: Json) -> Table:
    sides = data["sides"]
    rows = [
        (
            name,
            *(joules(side["parts"][name]["joules"]) for side in sides),
            f"{data['idle_watts'][name]:.0f} W",
            f"{provenance(part)}: {part['source']}",
        )
        for name, part in sides[-1]["parts"].items()
    ]
    return Table(
        "Energy by part",
        ("Part", *(side["side"] for side in sides), "Idle", "How"),
        rows,
        len(rows),
    )


def _break_even(data: Json) -> Table:
    keys = ("runs_per_day_for_energy", "runs_for_price", "runs_for_carbon")
    rows = [
        (SIDES[b["against"]], *("?" if b[key] is None else b[key] for key in keys))
        for b in data["break_even"]
    ]
    columns = (
        "Against",
        "Runs a day, for energy",
        "Runs, for its price",
        "Runs, for its making's CO2e",
    )
    return Table("When the card breaks even", columns, rows, len(rows))


def _notes(data: Json) -> list[Block]:
    stock, *ours = data["sides"]
    notes = [Note(why, "GPU not run") for why in data["not_run"].values()]
    notes += [
        Note(f"{SIDES[s['side']]}: {s['results']['evidence']}", "Results")
        for s in data["sides"]
        if s is not stock or s["results"]["agree"] is False
    ]
    if "card" in stock["parts"]:
        notes.append(Note("Only the GPU's side is charged for the card.", "Note"))
    elif len(ours) > 1:
        notes.append(Note("NVML was not found, so the card's energy is missing.", "Note"))
    if len(stock["all_seconds"]) == 1:
        caveat = (
            "Each side ran once. The first may have read cold files, and Flashover may have "
            "compiled kernels; --runs 3 evens that out."
        )
        notes.append(Note(caveat, "Note"))
    return [*notes, Note(SIDES.get(data["recommendation"], "no change"), "Recommendation")]


def _charts(data: Json) -> list[Block]:
    def watts(side: Json) -> list[tuple[float, float]]:
        parts = charged_parts(side)
        return [(at["seconds"], sum(at[name] for name in parts)) for at in side["watts"]]

    lines = {f"{SIDES[side['side']]}, {provenance(side)}": watts(side) for side in data["sides"]}
    blocks: list[Block] = [Power("Power over time", lines)]
    for side in data["sides"]:
        for application in side["applications"]:
            for chart in charts(application, "Plans, by where each operator ran"):
                if isinstance(chart, Bars) or (
                    isinstance(chart, Plans) and side["side"] != "stock"
                ):
                    chart.title += f": {SIDES[side['side']]}"
                    blocks.append(chart)
    return blocks


def comparison_report(data: Json) -> Report:
    tests = [(name, test["verdict"], test["evidence"]) for name, test in data["tests"].items()]
    asked = [(question,) for question in data["questions"]]
    blocks = [
        Note(data["command"], "Job"),
        _summary(data),
        *_notes(data),
        _meters(data),
        _break_even(data),
        *_charts(data),
        Table("What only you can know", ("Question",), asked, len(asked)),
        Table("Four tests", ("Test", "Verdict", "Evidence"), tests, len(tests)),
    ]
    records = [
        {key: side[key] for key in _IN_CSV} | {"results_agree": side["results"]["agree"]}
        for side in data["sides"]
    ]
    return Report("Flashover comparison", data, blocks, records)
