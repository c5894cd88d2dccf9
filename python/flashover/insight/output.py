"""Gives a report as text, JSON, CSV and HTML."""

import argparse
import csv
import io
import json
import shutil
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flashover.insight.formats import printable
from flashover.insight.html import as_html
from flashover.insight.native import InsightError
from flashover.insight.page import Heading, Note, Report, Table
from flashover.insight.progress import warn

_WIDEST_CELL = 44
_MOST_SECTIONS = 4


def add_options(parser: argparse.ArgumentParser) -> None:
    printed = parser.add_mutually_exclusive_group()
    printed.add_argument("--json", action="store_true", help="print JSON instead of tables")
    printed.add_argument("--csv", action="store_true", help="print CSV instead of tables")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page with charts")
    parser.add_argument(
        "--output", type=Path, metavar="DIR", help="also write report.html, .json and .csv there"
    )


def prepare(options: argparse.Namespace) -> None:
    """Fails now on what would fail after the long work."""
    if options.output:
        _make_writable(options.output, "--output")
    if page := options.html:
        if page.exists() and not (page.is_file() and page.suffix in (".html", ".htm")):
            raise InsightError(f"--html would overwrite {page}, which is no HTML page")
        _make_writable(page.parent, "--html")


def _make_writable(folder: Path, option: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        why = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InsightError(f"{option} cannot write in the folder {folder}: {why}") from None


def give(report: Report, options: argparse.Namespace) -> None:
    files = {options.html: as_html} if options.html else {}
    if options.output:
        forms = {"html": as_html, "json": as_json, "csv": as_csv}
        files |= {options.output / f"report.{suffix}": form for suffix, form in forms.items()}
    for path, form in files.items():
        path.write_text(form(report), encoding="utf-8", errors="replace", newline="")
    text = (as_json if options.json else as_csv if options.csv else as_text)(report)
    encoding = sys.stdout.encoding
    print(text.encode(encoding, "replace").decode(encoding), end="", flush=True)
    if files:
        warn(f"wrote {', '.join(map(str, files))}")


def as_json(report: Report) -> str:
    return json.dumps(report.data, indent=1) + "\n"


def as_csv(report: Report) -> str:
    def inert(value: Any) -> Any:
        """A spreadsheet would run text that starts like a formula."""
        is_formula = isinstance(value, str) and value.lstrip()[:1] in tuple("=+-@")
        return f"'{value}" if is_formula else value

    text = io.StringIO()
    writer = csv.DictWriter(text, list({key: 0 for record in report.records for key in record}))
    writer.writeheader()
    for record in report.records:
        cells = {key: printable(v) if isinstance(v, str) else v for key, v in record.items()}
        writer.writerow({key: inert(value) for key, value in cells.items()})
    return text.getvalue()


def as_text(report: Report) -> str:
    width = max(shutil.get_terminal_size((120, 0)).columns, 60)
    lines: list[str] = []
    is_long = sum(isinstance(block, Heading) for block in report.blocks) > _MOST_SECTIONS
    for block in report.blocks:
        if isinstance(block, Heading) and is_long:
            lines.append("For the details, name fewer logs, or use --html or --json.")
            break
        if isinstance(block, Heading):
            title = printable(block.text)[:width]
            lines += ["", title, "=" * len(title)]
        elif isinstance(block, Note):
            text = printable(f"{block.label}: " * bool(block.label) + block.text)
            lines += textwrap.wrap(
                text, width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
            )
        elif isinstance(block, Table) and block.rows and block.in_terminal:
            lines += [""] * (lines[-1:] != [""]) + [*_table(block, width), ""]
    return "\n".join(lines).replace("\n\n\n", "\n\n").strip("\n") + "\n"


def _table(table: Table, width: int) -> Iterator[str]:
    """The last column wraps, and the others are cut."""

    def cut(text: str) -> str:
        return text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 3] + "..."

    rows = [
        [printable(str(cell)) for cell in row]
        for row in (table.columns, *table.rows[: table.in_terminal])
    ]
    widths = [max(len(cut(row[at])) for row in rows) for at in range(len(table.columns) - 1)]
    if table.title:
        yield printable(table.title)
    for *cells, last in rows:
        start = "".join(f"  {cut(cell):{room}}" for cell, room in zip(cells, widths, strict=True))
        wrapped = textwrap.wrap(last, max(width - len(start) - 2, 30), break_on_hyphens=False)
        for at, line in enumerate(wrapped or [""]):
            yield f"{' ' * len(start) if at else start}  {line}".rstrip()
    if (more := len(table.rows) - table.in_terminal) > 0:
        yield f"  and {more} more, in --html or --json"
