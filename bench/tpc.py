#!/usr/bin/env python3
"""Times TPC-H or TPC-DS on stock Spark, Apache DataFusion Comet, DuckDB and Flashover.

Each side has a process of its own, and runs all the queries once "cold" (a new JVM and an empty
kernel cache) and then "warm". A figure is the wall time from the SQL text to the collected rows.
Every answer must be the first side's. These are not audited TPC results.
"""

import argparse
import math
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import tpc_inputs
from flashover.session import explanation
from sessions import DEVICES, in_new_process, start

COMET = "org.apache.datafusion:comet-spark-spark4.1_2.13:1.2.0"
Rows = list[tuple[Any, ...]]


class Result(NamedTuple):
    seconds: float
    rows: Rows
    left_to_spark: list[str]


Engine = Callable[[str, str], Result]


def comet_settings(memory: str) -> dict[str, str]:
    jar = str(tpc_inputs.fetch_jar(COMET))
    return {
        "spark.driver.extraClassPath": jar,
        "spark.plugins": "org.apache.spark.CometPlugin",
        "spark.shuffle.manager": "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
        "spark.memory.offHeap.enabled": "true",
        "spark.memory.offHeap.size": memory,
        "spark.comet.exec.forceShuffledHashJoin": "true",
    }


@contextmanager
def spark_engine(side: str, files: list[Path], options: argparse.Namespace) -> Iterator[Engine]:
    extra = dict(setting.split("=", 1) for setting in options.conf)
    if side == "comet":
        extra |= comet_settings(options.memory)

    def run(name: str, text: str) -> Result:
        spark.sparkContext.setJobDescription(name)
        began = time.perf_counter()
        frame = spark.sql(text)
        rows = frame.collect()
        seconds = time.perf_counter() - began
        lines = explanation(frame).splitlines() if side in DEVICES else []
        left = [" ".join(line.split()[1:]) for line in lines if line.startswith("Spark")]
        return Result(seconds, [tuple(row) for row in rows], left)

    with (
        tempfile.TemporaryDirectory() as scratch,
        start(side, options.memory, scratch, extra) as spark,
    ):
        tpc_inputs.register(spark, files)
        yield run


@contextmanager
def duckdb_engine(files: list[Path]) -> Iterator[Engine]:
    import duckdb

    def run(name: str, text: str) -> Result:
        began = time.perf_counter()
        rows = database.sql(text).fetchall()
        return Result(time.perf_counter() - began, rows, [])

    with duckdb.connect(config={"threads": os.cpu_count() or 1}) as database:
        for file in files:
            database.read_parquet(str(file)).create_view(file.stem)
        yield run


def measure(
    side: str, queries: dict[str, str], files: list[Path], options: argparse.Namespace
) -> list[dict[str, Result]]:
    """The results of each pass over the queries."""
    passes: list[dict[str, Result]] = [
        {} for _ in range(1 if side == options.once else 1 + options.runs)
    ]
    with duckdb_engine(files) if side == "duckdb" else spark_engine(side, files, options) as run:
        for results in passes:
            for name, text in queries.items():
                try:
                    results[name] = run(name, text)
                except Exception as error:  # the other queries are still worth their time
                    print(f"{side} {name} failed: {str(error)[:2000]}", flush=True)
                    results[name] = Result(math.nan, [("failed", side)], ["it failed"])
                print(f"{side} {name} {results[name].seconds:.2f} s", file=sys.stderr, flush=True)
    return passes


def same_rows(want: Rows, got: Rows, rounds_alike: bool) -> bool:
    """Floats are summed in any order. DuckDB divides decimals as floats, and Spark to 6 places."""
    inexact = float if rounds_alike else (float, Decimal)

    def same(a: Any, b: Any) -> bool:
        if isinstance(a, inexact) and isinstance(b, inexact):
            return math.isclose(a, b, rel_tol=1e-9, abs_tol=0 if rounds_alike else 1e-6)
        return bool(a == b)

    def exact_part(row: tuple[Any, ...]) -> str:
        return repr([value for value in row if not isinstance(value, inexact)])

    pairs = zip(sorted(want, key=exact_part), sorted(got, key=exact_part), strict=False)
    return len(want) == len(got) and all(all(map(same, *pair)) for pair in pairs)


def print_times(sides: dict[str, list[dict[str, Result]]], names: list[str]) -> None:
    columns = {}
    for side, (cold, *warm) in sides.items():
        columns[f"{side} cold"] = [cold[name].seconds for name in names]
        if warm:
            columns[f"{side} warm"] = [min(run[name].seconds for run in warm) for name in names]
    print(f"{'seconds':8}", *(f"{heading:>11}" for heading in columns))
    for index, name in enumerate(names):
        print(f"{name:8}", *(f"{times[index]:11.2f}" for times in columns.values()))
    print(f"{'total':8}", *(f"{sum(times):11.1f}" for times in columns.values()))


def print_checks(sides: dict[str, list[dict[str, Result]]], names: list[str]) -> bool:
    """Whether Flashover's answers agree."""
    (first, (expected, *_)), *others = sides.items()
    agree = True
    for side, passes in others:
        wrong = [
            name
            for name in names
            if not all(
                same_rows(expected[name].rows, run[name].rows, "duckdb" not in (first, side))
                for run in passes
            )
        ]
        print(f"{side}: answers differ from {first}'s in {' '.join(wrong) or 'no query'}")
        agree &= not wrong or side not in DEVICES
    for side in filter(sides.__contains__, DEVICES):
        left = {name: result.left_to_spark for name, result in sides[side][0].items()}
        print(f"{side}: {sum(not why for why in left.values())} of {len(left)} are wholly native")
        for name, reasons in left.items():
            for reason in dict.fromkeys(reasons):
                print(f"  {name}: {reason}")
    return agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=["tpch", "tpcds"])
    parser.add_argument("scale", help="about the size of the raw data in GB, such as 5 or 0.1")
    parser.add_argument("--sides", default="stock,comet,duckdb,cpu", help="also gpu and auto")
    parser.add_argument("--only", default="", help="names of queries, with commas between")
    parser.add_argument("--runs", type=int, default=1, help="warm passes, of which the best counts")
    parser.add_argument("--once", metavar="SIDE", help="a slow one, that gets no warm pass")
    parser.add_argument("--memory", default="8g", help="the JVM's heap, and Comet's memory besides")
    parser.add_argument("--conf", action="append", default=[], metavar="SETTING=VALUE")
    options = parser.parse_args()

    known = tpc_inputs.queries(options.suite)
    names = options.only.split(",") if options.only else list(known)
    sides = options.sides.split(",")
    if unknown := {*names, *sides} - {*known, *DEVICES, "stock", "comet", "duckdb"}:
        parser.error(f"no query or side is called {min(unknown)}")
    if options.suite == "tpcds" and "duckdb" in sides:
        parser.error("DuckDB cannot read Spark's wording of TPC-DS; leave it out of --sides")
    queries = {name: known[name] for name in names}
    files = tpc_inputs.tables(options.suite, options.scale)
    results = {side: in_new_process(measure, side, queries, files, options) for side in sides}
    print_times(results, names)
    return 0 if print_checks(results, names) else 1


if __name__ == "__main__":
    sys.exit(main())
