#!/usr/bin/env python3
"""Writes the benchmark's tables as Snappy Parquet.

Log lines take their request, status, referrer and agent from a pool of requests, and get a fresh
address, time and size, so that no two are alike.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from access_log import Request, invent_requests, read_requests

FILE_ROWS = 1_000_000
TRIPS_PER_RIDER = 10


def text(numbers: np.ndarray) -> pa.Array:
    return pc.cast(pa.array(numbers), pa.string())


def logs(rng: np.random.Generator, rows: int, pool: list[Request]) -> pa.Table:
    picks = pa.array(rng.integers(len(pool), size=rows))
    request, size, tail = (pa.array(column).take(picks) for column in zip(*pool, strict=True))
    size = pc.if_else(pc.equal(size, "-"), size, text(rng.integers(200_000, size=rows)))
    octets = [text(rng.integers(256, size=rows)) for _ in range(2)]
    address = pc.binary_join_element_wise("198.18", *octets, ".")
    seconds = pa.array(rng.integers(1_420_070_400, 1_451_606_400, rows), pa.timestamp("s"))
    when = pc.strftime(seconds, "- - [%d/%b/%Y:%H:%M:%S +0000]")
    line = pc.binary_join_element_wise(address, when, request, size, tail, " ")
    return pa.table({"log_line": line})


def trips(rng: np.random.Generator, rows: int, riders: int) -> pa.Table:
    names = pa.array(["Maple", "Harbour", "Kingsway", "Mühlen", "Station", "Orchard", "Elm"])
    kinds = pa.array(["Rd", "Road", "St", "Street", "Ave"])

    def pick(words: pa.Array) -> pa.Array:
        return words.take(pa.array(rng.integers(len(words), size=rows)))

    name, number = pick(names), rng.integers(1, 9999, rows)
    typed_number = number + rng.integers(3, size=rows)
    return pa.table(
        {
            "rider_id": rng.integers(riders, size=rows),
            "lat1": rng.normal(40.7, 0.1, rows),
            "lon1": rng.normal(-74.0, 0.1, rows),
            "lat2": rng.normal(40.7, 0.1, rows),
            "lon2": rng.normal(-74.0, 0.1, rows),
            "fare_cents": rng.integers(250, 9000, rows),
            "street": pc.binary_join_element_wise(text(number), name, pick(kinds), " "),
            "typed_street": pc.binary_join_element_wise(text(typed_number), name, pick(kinds), " "),
        }
    )


def write_part(options: argparse.Namespace, pool: list[Request], part: int) -> None:
    rng = np.random.default_rng(part)
    tables = {"logs": logs(rng, options.file_rows, pool)}
    if not options.logs_only:
        riders = options.file_rows // TRIPS_PER_RIDER
        ids = np.arange(part * riders, (part + 1) * riders)
        tables["trips"] = trips(rng, options.file_rows, options.files * riders)
        cities = text(rng.integers(500, size=len(ids)))
        tables["riders"] = pa.table({"rider_id": ids, "city": cities})
    for name, table in tables.items():
        (options.folder / name).mkdir(parents=True, exist_ok=True)
        pq.write_table(table, options.folder / name / f"part-{part:04}.parquet")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=int, help="of each table")
    parser.add_argument("--file-rows", type=int, default=FILE_ROWS, help="a million by default")
    parser.add_argument("--access-log", type=Path, help="real requests, in place of made-up ones")
    parser.add_argument("--logs-only", action="store_true")
    options = parser.parse_args()
    pool = read_requests(options.access_log) if options.access_log else invent_requests()
    with ProcessPoolExecutor() as workers:
        list(workers.map(partial(write_part, options, pool), range(options.files)))


if __name__ == "__main__":
    main()
