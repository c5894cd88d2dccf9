#!/usr/bin/env python3
"""Draws docs/performance.svg from the first table of docs/performance.md."""

import math
from collections.abc import Iterator
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs/performance.md"
COLOURS = {"Stock Spark": "#8b949e", "Peer": "#4c8dd6", "Flashover": "#e8590c"}
WIDTH, LEFT, BAR, GAP, TOP = 820, 250, 14, 12, 34
LEAST_SECONDS, DECADE = 0.1, 120


def table() -> list[dict[str, str]]:
    text = PAGE.read_text("utf-8")
    lines = text[text.index("\n| ") + 1 :].split("\n\n")[0].splitlines()
    head, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(head, row, strict=True)) for row in rows]


def label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def bars(row: dict[str, str], top: int) -> Iterator[str]:
    """A cell is a time, and then maybe whose it is."""
    for engine in filter(row.get, COLOURS):
        seconds, _, name = row[engine].partition(" ")
        length = DECADE * math.log10(float(seconds) / LEAST_SECONDS)
        place = f'x="{LEFT}" y="{top}" width="{length:.0f}" height="{BAR - 2}"'
        yield f'<rect {place} fill="{COLOURS[engine]}"/>' + label(
            LEFT + length + 5, top + BAR - 4, f"{seconds} s, {name.strip('()') or engine}"
        )
        top += BAR


def main() -> None:
    parts, top = [label(LEFT, 18, "Seconds, on a logarithmic scale; shorter is better")], TOP
    for row in table():
        drawn = list(bars(row, top))
        name = f"{row['Job'].replace('`', '')}, {row['Device']}"
        parts += [label(LEFT - 8, top + len(drawn) * BAR / 2 + 3, name, "end"), *drawn]
        top += len(drawn) * BAR + GAP
    size = f'width="{WIDTH}" height="{top}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">',
        f'<rect {size} fill="white"/>',
        *parts,
        "</svg>\n",
    ]
    PAGE.with_suffix(".svg").write_text("\n".join(lines), "utf-8")


if __name__ == "__main__":
    main()
