"""A report as one HTML page. It has no script and loads nothing, and its policy forbids both."""

import html
import math
from collections.abc import Iterator, Mapping
from importlib.resources import files
from typing import Any

from flashover.insight.formats import duration, kind_name, printable
from flashover.insight.native import Json
from flashover.insight.page import Bars, Block, Heading, Note, Plans, Power, Report, Table

_MOST_ROWS = 1000
_DEEPEST_INDENT = 30
_GREY = "#9aa3af"
_KIND_COLOURS = {
    "parquet_scan": "#4e79a7",
    "text_scan": "#a0cbe8",
    "expressions": "#8cd17d",
    "patterns": "#59a14f",
    "python_udf": "#f28e2b",
    "jvm_udf": "#ffbe7d",
    "aggregate": "#499894",
    "join": "#b07aa1",
    "sort": "#d4a6c8",
    "window": "#86bcb6",
    "shuffle": "#f1ce63",
    "write": "#9d7660",
    "task_overhead": "#cfd4db",
    "io_wait": "#ff9d9a",
    "rdd": "#e15759",
    "reading": "#2f5d9e",
    "copying": "#b6992d",
    "compiling": "#7b52ab",
    "computing": "#1f9d6b",
    "waiting_for_gpu": "#d37295",
    "replaying": "#c8511b",
    "sort_for_join": "#e6c7dd",
}
_PLACES = {
    "gpu": ("Flashover on the GPU", "#1f9d6b"),
    "flashover": ("Flashover on the CPU", "#3b82d6"),
    "native": ("would be native", "#1f9d6b"),
    "unknown": ("native if its UDF compiles", "#e0b020"),
    "spark": ("Spark", "#e1673c"),
}
_LINE_COLOURS = ("#e1673c", "#3b82d6", "#1f9d6b", "#7b52ab")


def as_html(report: Report) -> str:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    body = "\n".join(part for block in report.blocks for part in _block(block))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_text(report.title)}</title>
<style>{style}</style>
<h1>{_text(report.title)}</h1>
{body}
</html>
"""


def _text(value: Any) -> str:
    return html.escape(printable(str(value)))


def _block(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield f"<h2>{_text(text)}</h2>"
        case Note(text, label):
            yield f"<p>{f'<b>{_text(label)}:</b> ' * bool(label)}{_text(text)}</p>"
        case Table(rows=[_, *_]):
            yield from _table(block)
        case Bars(bars=[_, *_]):
            yield from _bars(block)
        case Plans(queries=[_, *_]):
            yield from _plans(block)
        case Power(lines=lines) if any(lines.values()):
            yield from _power(block)


def _table(table: Table) -> Iterator[str]:
    def cell(value: Any) -> str:
        verdict = f" {value}" if value in ("passed", "failed", "unknown") else ""
        return f'<td class="{"short" * (len(str(value)) < 20)}{verdict}">{_text(value)}</td>'

    if not table.in_terminal:
        yield f'<details class="fold"><summary>{_text(table.title)}</summary>'
    elif table.title:
        yield f"<h3>{_text(table.title)}</h3>"
    heads = "".join(f"<th>{_text(column)}</th>" for column in table.columns)
    yield f'<div class="scroll"><table><tr>{heads}</tr>'
    for row in table.rows[:_MOST_ROWS]:
        yield f"<tr>{''.join(map(cell, row))}</tr>"
    yield "</table></div>"
    if len(table.rows) > _MOST_ROWS:
        yield f"<p>The JSON has {len(table.rows) - _MOST_ROWS} more.</p>"
    if not table.in_terminal:
        yield "</details>"


def _legend(colours: Mapping[str, str]) -> str:
    keys = (
        f'<span><i style="background:{c}"></i>{_text(name)}</span>' for name, c in colours.items()
    )
    return f'<p class="legend">{"".join(keys)}</p>'


def _bars(chart: Bars) -> Iterator[str]:
    colours = {kind: _KIND_COLOURS.get(kind, _GREY) for _, times in chart.bars for kind in times}
    longest = max(sum(times.values()) for _, times in chart.bars) or 1
    yield f"<h3>{_text(chart.title)}</h3>"
    yield _legend({kind_name(kind): colour for kind, colour in colours.items()})
    yield '<div class="bars">'
    for name, times in chart.bars:
        pieces = "".join(
            f'<i style="width:{ms / longest:.2%};background:{colours[kind]}" '
            f'title="{_text(kind_name(kind))}: {duration(ms)}"></i>'
            for kind, ms in times.items()
        )
        yield f'<span title="{_text(name)}">{_text(name)}</span><div>{pieces}</div>'
        yield f"<span>{duration(sum(times.values()))}</span>"
    yield "</div>"


def _place(operator: Json) -> tuple[str, str]:
    return _PLACES["gpu" if operator.get("gpu_batches") else operator["place"]]


def _plans(plans: Plans) -> Iterator[str]:
    yield f"<h3>{_text(plans.title)}</h3>"
    yield _legend(dict(_place(step) for query in plans.queries for step in query["operators"]))
    for at, query in enumerate(plans.queries):
        title = (
            f"Query {query['id']}, {duration(query['duration_ms'])}: {query['description'][:120]}"
        )
        yield f'<details class="plan"{" open" * (at == 0)}><summary>{_text(title)}</summary>'
        yield from map(_step, query["operators"][:_MOST_ROWS])
        yield "</details>"


def _step(operator: Json) -> str:
    place, colour = _place(operator)
    facts = [place + f": {operator['reason']}" * bool(operator["reason"])]
    facts += [
        f"{kind_name(kind)} {duration(ms)}" for kind, ms in operator["time_ms"].items() if ms >= 1
    ]
    if operator["rows"]:
        facts.append(f"{operator['rows']:,} rows")
    indent = min(operator["depth"], _DEEPEST_INDENT) * 0.8
    return (
        f'<div class="step" style="margin-left:{indent:.1f}rem;border-color:{colour}">'
        f"<b>{_text(operator['name'])}</b> {_text(' · '.join(facts))}"
        f'<small title="{_text(operator["text"])}">{_text(operator["text"][:200])}</small></div>'
    )


def _ticks(most: float) -> list[float]:
    """Round numbers from 0 to `most` or just past it."""
    most = max(most, 1)
    unit = 10 ** math.floor(math.log10(most / 5))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= most / 6)
    return [step * at for at in range(math.ceil(most / step) + 1)]


def _power(chart: Power) -> Iterator[str]:
    left, right, top, bottom = 64, 970, 10, 200
    points = [point for line in chart.lines.values() for point in line]
    seconds, watts = (_ticks(max(point[axis] for point in points)) for axis in (0, 1))

    def x(second: float) -> float:
        return round(left + (right - left) * second / seconds[-1], 1)

    def y(watt: float) -> float:
        return round(bottom - (bottom - top) * watt / watts[-1], 1)

    colours = dict(zip(chart.lines, _LINE_COLOURS, strict=False))
    yield f"<h3>{_text(chart.title)}</h3>{_legend(colours)}"
    yield f'<svg viewBox="0 0 1000 225" role="img" aria-label="{_text(chart.title)}">'
    for watt in watts:
        yield f'<line x1="{left}" x2="{right}" y1="{y(watt)}" y2="{y(watt)}"/>'
        yield f'<text x="{left - 8}" y="{y(watt) + 4}" text-anchor="end">{watt:g} W</text>'
    for second in seconds:
        yield f'<text x="{x(second)}" y="{bottom + 18}" text-anchor="middle">{second:g} s</text>'
    for name, colour in colours.items():
        path = " ".join(f"{x(second)},{y(watt)}" for second, watt in chart.lines[name])
        yield f'<polyline points="{path}" stroke="{colour}"/>'
    yield "</svg>"
