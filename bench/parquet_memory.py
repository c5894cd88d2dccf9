#!/usr/bin/env python3
"""Writes and reads one Parquet file, and then one ten times as large, and prints peak memory."""

import re
import sys
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession

import flashover


def main(rows: int) -> None:
    conf = {
        "spark.flashover.minInputBytes": "0",
        "spark.sql.files.maxPartitionBytes": "1t",
        "spark.ui.showConsoleProgress": "false",
        # The whole heap is resident from the start, so that only our memory can move the peak.
        "spark.driver.memory": "512m",
        "spark.driver.extraJavaOptions": "-Xms512m -XX:+AlwaysPreTouch",
    }
    builder = SparkSession.builder.master("local[1]").config(map=dict(conf))
    with flashover.configure(builder).getOrCreate() as spark:
        status = Path("/proc", str(spark.sparkContext._gateway.proc.pid), "status")  # type: ignore[union-attr]
        for count in (rows, 10 * rows):
            with tempfile.TemporaryDirectory() as folder:
                columns = ["xxhash64(id) AS a", "id % 1000 AS b", "hex(xxhash64(-id)) AS c"]
                spark.range(count).selectExpr(*columns).write.mode("overwrite").parquet(folder)
                spark.read.parquet(folder).selectExpr("max(a)", "max(b)", "max(length(c))").first()
                size = sum(path.stat().st_size for path in Path(folder).glob("*.parquet"))
            [peak] = re.findall(r"VmHWM:\s*(\d+)", status.read_text())
            print(f"a file of {size >> 20} MB: a peak of {int(peak) >> 10} MB", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) * 1_000_000)
