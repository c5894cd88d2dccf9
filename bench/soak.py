#!/usr/bin/env python3
"""Runs many queries in one session, and prints the memory and files that it holds along the way."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from sessions import start

REPORTS = 5
# The whole heap is resident from the start, so that only other memory can grow.
SETTINGS = {
    "spark.driver.extraJavaOptions": "-Xms1g -XX:+AlwaysPreTouch",
    "spark.flashover.minInputBytes": "0",
    "spark.sql.ui.retainedExecutions": "10",
    "spark.sql.codegen.cache.maxEntries": "10",
}


def query(spark: SparkSession, data: str, number: int) -> DataFrame:
    """Four shapes take turns, each time with other constants."""
    rows = spark.read.schema("id long, s string").parquet(data).where(F.col("id") > number)
    return [
        lambda: rows.groupBy(F.substring("s", 1, 2)).count(),
        lambda: rows.join(rows.select("id").hint("merge"), "id").select(F.max("s")),
        lambda: rows.sort(F.reverse("s")).limit(5),
        lambda: rows.select(F.max(F.udf(lambda s: s.zfill(8), "string")("s"))),
    ][number % 4]()


def holdings(spark: SparkSession, device: str) -> str:
    jvm: Any = spark._jvm
    process = Path(f"/proc/{jvm.ProcessHandle.current().pid()}")
    resident = int((process / "status").read_text().split("VmRSS:")[1].split()[0]) >> 10
    files = len(list((process / "fd").iterdir()))
    text = (
        f"{resident} MiB resident, {files} files; {jvm.dev.flashover.bridge.Library.trim()} at most"
    )
    if device == "gpu":
        asked = ["nvidia-smi", "--query-compute-apps=pid,used_memory", "--format=csv,noheader"]
        users = dict(
            line.split(", ") for line in subprocess.check_output(asked, text=True).splitlines()
        )
        text += f"; {users.get(process.name, 'an unknown amount')} of the card"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu", choices=["cpu", "gpu"])
    parser.add_argument("--queries", type=int, default=1000)
    options = parser.parse_args()
    # What glibc keeps of freed memory, in eight arenas for each core, would hide a leak.
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")
    with (
        tempfile.TemporaryDirectory() as scratch,
        start(options.device, "1g", scratch, SETTINGS) as spark,
    ):
        data = f"{scratch}/data"
        spark.range(100_000).selectExpr("id", "string(id * 7) AS s").write.parquet(data)
        for number in range(1, options.queries + 1):
            query(spark, data, number).collect()
            if number % (options.queries // REPORTS) == 0:
                print(f"after {number}: {holdings(spark, options.device)}", flush=True)


if __name__ == "__main__":
    main()
