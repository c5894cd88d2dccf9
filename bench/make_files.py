#!/usr/bin/env python3
"""Writes the files of file_jobs.py: access logs, trips as CSV, and events as nested JSON Lines.

Each is made of parts of a million rows. Only the first few differ; the rest are hard links.
"""

import argparse
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from access_log import AGENTS, WORDS, invent_requests
from make_data import FILE_ROWS, logs, text, trips

Rng = np.random.Generator


def joined(*pieces: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*pieces, "")


def pick(rng: Rng, words: list[str]) -> pa.Array:
    return pa.array(words).take(pa.array(rng.integers(len(words), size=FILE_ROWS)))


def numbers(rng: Rng, limit: int) -> pa.Array:
    return text(rng.integers(limit, size=FILE_ROWS))


def times(rng: Rng, pattern: str) -> pa.Array:
    seconds = rng.integers(1_704_067_200, 1_735_689_600, FILE_ROWS)
    return pc.strftime(pa.array(seconds, pa.timestamp("s")), pattern)


def log_lines(rng: Rng) -> pa.Array:
    return logs(rng, FILE_ROWS, invent_requests())["log_line"].chunk(0)


def trip_lines(rng: Rng) -> pa.Array:
    table = trips(rng, FILE_ROWS, 1_000_000)
    return pc.binary_join_element_wise(
        text(table["rider_id"].to_numpy()),
        times(rng, "%Y-%m-%d %H:%M:%S"),
        *(text(table[name].to_numpy().round(6)) for name in ("lat1", "lon1", "lat2", "lon2")),
        text(table["fare_cents"].to_numpy() / 100),
        pick(rng, ["card", "card", "cash", "voucher", ""]),
        joined('"', table["street"].chunk(0), ", ", pick(rng, WORDS), '"'),
        ",",
    )


def event_lines(rng: Rng) -> pa.Array:
    def item(before: str, share: float) -> pa.Array:
        price = text(rng.integers(20_000, size=FILE_ROWS) / 100)
        members = joined(
            *(before + '{"sku":"', pick(rng, WORDS), "-", numbers(rng, 1000)),
            *('","quantity":', numbers(rng, 5), ',"price":', price, "}"),
        )
        return pc.if_else(pa.array(rng.random(FILE_ROWS) < share), members, "")

    return joined(
        *('{"id":', numbers(rng, 2**40), ',"time":"', times(rng, "%Y-%m-%dT%H:%M:%SZ")),
        *('","kind":"', pick(rng, ["view", "cart", "purchase"]), '","user":{"id":'),
        *(numbers(rng, 10**6), ',"agent":"', pick(rng, AGENTS), '","address":{"country":"'),
        *(pick(rng, ["DE", "FR", "IN", "JP", "US"]), '","city":"'),
        *(pick(rng, ["Lyon", "Köln", "Pune", "Osaka", "Austin"]), '"}},"tags":["'),
        *(pick(rng, WORDS), '","', pick(rng, WORDS), '"],"items":['),
        *(item("", 1), item(",", 0.5), item(",", 0.25), "]}"),
    )


# Writing takes longer than reading, so the job that writes has trips of its own, "raw".
TABLES = {"access": log_lines, "trips": trip_lines, "raw": trip_lines, "events": event_lines}


def part_path(folder: Path, name: str, part: int) -> Path:
    return folder / name / f"part-{part:04}"


def write_part(folder: Path, name: str, part: int) -> None:
    lines = joined(TABLES[name](np.random.default_rng(part)), "\n")
    size = pc.sum(pc.binary_length(lines)).as_py()
    part_path(folder, name, part).write_bytes(lines.buffers()[2][:size])


def repeat_parts(options: argparse.Namespace, name: str, millions: int) -> None:
    path = partial(part_path, options.folder, name)
    for part in range(options.distinct, millions):
        path(part).hardlink_to(path(part % options.distinct))
    if options.one_file:
        with (options.folder / name / "all").open("wb") as whole:
            for part in range(millions):
                with path(part).open("rb") as source:
                    shutil.copyfileobj(source, whole, 1 << 24)
                path(part).unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name in TABLES:
        parser.add_argument(f"--{name}", type=int, default=0, metavar="MILLIONS")
    parser.add_argument("--distinct", type=int, default=2, help="how many parts differ")
    parser.add_argument("--one-file", action="store_true", help="join each table's parts")
    options = parser.parse_args()
    sizes = {name: millions for name in TABLES if (millions := getattr(options, name))}
    with ProcessPoolExecutor() as workers:
        writes = []
        for name, millions in sizes.items():
            (options.folder / name).mkdir(parents=True)
            parts = range(min(millions, options.distinct))
            writes += [workers.submit(write_part, options.folder, name, part) for part in parts]
        for write in writes:
            write.result()
    for name, millions in sizes.items():
        repeat_parts(options, name, millions)


if __name__ == "__main__":
    main()
