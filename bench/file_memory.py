#!/usr/bin/env python3
"""Writes and reads one file, and then one ten times as large, and prints peak memory."""

import argparse
import re
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession

import flashover

COLUMNS = ["xxhash64(id) AS a", "id % 1000 AS b", "hex(xxhash64(-id)) AS c"]
LINES = ["concat_ws(' ', xxhash64(id), hex(xxhash64(-id))) AS value"]


def main(kind: str, rows: int) -> None:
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
                written = spark.range(count).selectExpr(*(LINES if kind == "text" else COLUMNS))
                written.write.save(folder, kind, mode="overwrite")
                read = spark.read.load(folder, kind, written.schema)
                read.selectExpr(*(f"max(hash({name}))" for name in read.columns)).first()
                size = sum(path.stat().st_size for path in Path(folder).glob("part-*"))
            [peak] = re.findall(r"VmHWM:\s*(\d+)", status.read_text())
            print(f"a file of {size >> 20} MB: a peak of {int(peak) >> 10} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("format", choices=["parquet", "csv", "json", "text"])
    parser.add_argument("millions", type=int, help="the rows of the smaller file")
    arguments = parser.parse_args()
    main(arguments.format, arguments.millions * 1_000_000)
