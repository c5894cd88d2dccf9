#!/usr/bin/env python3
"""Times join_rank and a full sort with the default pool, and with one a tenth of their input.

The input is the trips of make_data.py, read `--copies` times over. Both queries take two columns
of 8 bytes. The answers must agree.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from sessions import in_new_process, start
from workloads import join_rank

ROW_BYTES = 16
FILE_ROWS = 1_000_000


def full_sort(spark: SparkSession, data: str) -> DataFrame:
    """The answer depends on the place of every row in its partition, and these on their order."""
    rows = spark.read.parquet(f"{data}/trips").select("fare_cents", "rider_id")
    ordered = rows.repartition(4, "rider_id").sortWithinPartitions("fare_cents", "rider_id")
    placed = ordered.withColumn("place", F.monotonically_increasing_id())
    return placed.agg(F.count("*"), F.bit_xor(F.xxhash64(*placed.columns)))


def measure(device: str, data: str, pool: int | None) -> dict[str, tuple[float, list[str]]]:
    setting = "spark.flashover." + ("gpuMemory" if device == "gpu" else "hostMemory")
    results = {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        start(device, "4g", scratch, {setting: str(pool)} if pool else {}) as spark,
    ):
        for query in (join_rank, full_sort):
            for run in ("first", "warm"):
                began = time.perf_counter()
                rows = query(spark, data).collect()
                seconds = time.perf_counter() - began
                results[f"{query.__name__}, {run}"] = seconds, sorted(map(repr, rows))
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that make_data.py wrote")
    parser.add_argument("--device", default="cpu", choices=["cpu", "gpu"])
    parser.add_argument("--copies", type=int, default=1)
    options = parser.parse_args()

    parts = [*(options.data / "trips").resolve().glob("*.parquet")] * options.copies
    pool = len(parts) * FILE_ROWS * ROW_BYTES // 10
    with tempfile.TemporaryDirectory() as data:
        Path(data, "riders").symlink_to((options.data / "riders").resolve())
        Path(data, "trips").mkdir()
        for number, part in enumerate(parts):
            Path(data, "trips", f"{number}.parquet").symlink_to(part)
        free, capped = (in_new_process(measure, options.device, data, cap) for cap in (None, pool))
    print(f"{len(parts)} million rows, and a pool of {pool >> 20} MB")
    for name, (seconds, _) in free.items():
        print(f"{name}: {seconds:.2f} s, capped {capped[name][0]:.2f} s")
    if any(capped[name][1] != rows for name, (_, rows) in free.items()):
        print("The answers differ.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
