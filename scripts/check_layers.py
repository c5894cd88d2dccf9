#!/usr/bin/env python3
"""Checks that each folder uses only those that docs/architecture.md lists with it or above it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# By a table's first heading: where its folders are, and how a file names one.
TREES = {
    "In `src`": ("src", r'#include ["<]((?:\w+/)+)'),
    "In the plugin": ("jvm/src/main/scala/dev/flashover", r"\bdev\.flashover\.((?:[a-z]+\.)+)"),
}


def ranks_in(page: str, heading: str) -> dict[str, int]:
    rows = page[page.index(f"| {heading} |") :].split("\n\n")[0].splitlines()[2:]
    return {
        folder: rank
        for rank, row in enumerate(rows)
        for folder in re.findall(r"`(.+?)`", row.split("|")[1])
    }


def listed_folder(ranks: dict[str, int], path: str) -> str | None:
    return max((name for name in ranks if path.startswith(f"{name}/")), key=len, default=None)


def faults(tree: Path, mention: str, ranks: dict[str, int]) -> Iterator[str]:
    for file in sorted(file for file in tree.glob("*/**/*") if file.is_file()):
        user = listed_folder(ranks, file.relative_to(tree).as_posix())
        if not user:
            yield f"{file.relative_to(ROOT)}: docs/architecture.md does not list its folder"
            continue
        for path in sorted(set(re.findall(mention, file.read_text("utf-8")))):
            used = listed_folder(ranks, path.replace(".", "/"))
            if used and ranks[used] > ranks[user]:
                yield f"{file.relative_to(ROOT)}: {user} may not use {used}, which comes after it"


def main() -> int:
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    found = [
        fault
        for heading, (tree, mention) in TREES.items()
        for fault in faults(ROOT / tree, mention, ranks_in(page, heading))
    ]
    sys.stderr.writelines(f"{fault}\n" for fault in found)
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
