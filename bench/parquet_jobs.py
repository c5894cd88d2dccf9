#!/usr/bin/env python3
"""Times writing and reading the tables of make_data.py, on stock Spark and with Flashover."""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

import flashover
from flashover.testing import settings

Job = Callable[[], object]
SMALL_FILES = 1000


def digest(frame: DataFrame) -> object:
    """Needs every value, and does little with it."""
    sizes = (
        F.octet_length(name) if kind == "string" else F.col(name) for name, kind in frame.dtypes
    )
    return frame.agg(*map(F.max, sizes)).first()


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*.parquet")) / 1e6


def list_jobs(spark: SparkSession, data: Path, scratch: Path) -> dict[str, tuple[Job | None, Job]]:
    """For each, what to prepare and what to time."""

    def write(table: str, to: str, **options: str | int) -> Job:
        rows = spark.read.parquet(str(data / table))
        return lambda: rows.write.options(**options).mode("overwrite").parquet(str(scratch / to))

    def read(folder: Path) -> Job:
        return lambda: digest(spark.read.parquet(str(folder)))

    def make_small_files() -> None:
        rows = spark.read.parquet(str(data / "trips")).limit(SMALL_FILES * 1000)
        rows.write.option("maxRecordsPerFile", 1000).parquet(str(scratch / "small"))

    jobs: dict[str, tuple[Job | None, Job]] = {
        "read_small_files": (make_small_files, read(scratch / "small"))
    }
    for table in ("logs", "trips"):
        jobs[f"write_{table}"] = None, write(table, "out")
        jobs[f"write_{table}_zstd"] = None, write(table, "out", compression="zstd")
        jobs[f"read_{table}"] = None, read(data / table)
        jobs[f"read_{table}_zstd"] = write(table, table, compression="zstd"), read(scratch / table)
    return jobs


def run(job: Job, output: Path) -> tuple[float, object]:
    shutil.rmtree(output, ignore_errors=True)
    began = time.perf_counter()
    answer = job()
    return time.perf_counter() - began, answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sides", default="stock,cpu")
    parser.add_argument(
        "--only", required=True, help="such as write_logs,read_trips_zstd,read_small_files"
    )
    parser.add_argument("--runs", type=int, default=3, help="after a first, which is not counted")
    options = parser.parse_args()
    builder = SparkSession.builder.master("local[*]").config("spark.ui.showConsoleProgress", False)
    builder = builder.config("spark.driver.memory", f"{os.cpu_count() or 1}g")
    with (
        flashover.configure(builder).getOrCreate() as spark,
        tempfile.TemporaryDirectory() as scratch,
    ):
        jobs, output = list_jobs(spark, options.data, Path(scratch)), Path(scratch, "out")
        for name in options.only.split(","):
            prepare, job = jobs[name]
            if prepare:
                prepare()
            for side in options.sides.split(","):
                key, value = ("enabled", "false") if side == "stock" else ("device", side)
                with settings(spark, {f"spark.flashover.{key}": value}):
                    times, answers = zip(
                        *(run(job, output) for _ in range(1 + options.runs)), strict=True
                    )
                result = f"{megabytes(output):.1f} MB" if output.exists() else answers[-1]
                print(
                    f"{name} on {side}: {statistics.median(times[1:]):.2f} s, {result}", flush=True
                )


if __name__ == "__main__":
    main()
