"""Prints docs/functions.md, from the table of functions in the library that was last built."""

import textwrap
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from flashover.library import Function, Library

INTRODUCTION = """\
# SQL functions

These are the expressions that Flashover compiles. Spark evaluates any other, and `explain` says so.
This page is the output of `python scripts/function_reference.py`.

Where a note says that *Spark answers*, the kernel hands Spark just those rows, and the
`replayedRows` metric counts them. That also happens for:

- a row that is an error, so that the message is Spark's;
- a string that is not valid UTF-8, where a function depends on its characters;
- a change of case beyond ASCII, if the JVM's language has rules of its own (Armenian, Azerbaijani,
  Greek, Lithuanian and Turkish);
- an instant after the year 2100, in a time zone whose clocks still change.

Results are Spark's, bit for bit, except that the last bits of transcendental functions come from
the device's maths library. Strings must have the default collation. Patterns of dates and times
need a `spark.sql.legacy.timeParserPolicy` other than `LEGACY`.

An `integer` is a `tinyint`, `smallint`, `int` or `bigint`. A `number` is an integer, `float` or
`double`. `ordered` is any type but an array, map or struct (`nested`), which have
[limits of their own](collections.md). A `lambda` is a function, such as `x -> x + 1`."""

NAMES = Path(__file__).resolve().parents[1] / "src/front/sql/names.txt"
COUNT = """
## Names

{count} of the names in `SHOW FUNCTIONS` compile, with aliases, operators, aggregates, window
functions and generators. For each, `pytest --slow tests/spark/test_built_ins.py` runs an example
from Spark's own documentation, and checks that Flashover alone gives Spark's answer. Spark rewrites
many of them to the expressions in the tables below.
"""


@dataclass
class Entry:
    name: str
    forms: list[str]
    note: str


def entries(rows: list[Function]) -> dict[str, list[Entry]]:
    """A row without a name is internal, and one without a summary continues the row above."""
    families: dict[str, list[Entry]] = defaultdict(list)
    for family, name, arguments, result, summary in rows:
        if not name:
            continue
        if summary:
            families[family].append(Entry(name, [], summary))
        forms = families[family][-1].forms
        if (form := f"({arguments}) → {result}") not in forms:
            forms.append(form)
    return families


def main() -> None:
    print(INTRODUCTION)
    names = NAMES.read_text().split()
    print(COUNT.format(count=len(names)))
    print(textwrap.fill(", ".join(f"`{name}`" for name in names), 100, break_on_hyphens=False))
    for family, members in entries(Library().functions()).items():
        print(f"\n## {family}\n\n| Function | Types | Notes |\n| --- | --- | --- |")
        for entry in members:
            cells = (f"`{entry.name}`", "<br>".join(entry.forms), entry.note)
            print("|", " | ".join(cell.replace("|", "\\|") for cell in cells), "|")


if __name__ == "__main__":
    main()
