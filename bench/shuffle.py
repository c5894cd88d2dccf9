#!/usr/bin/env python3
"""Times one shuffle between two executors on this machine, through Spark's files and over UCX."""

import argparse
import os
import sys
import tempfile
import time

from flashover.installation import spark_home, spark_version
from sessions import in_new_process, start

RUNS = 4


def measure(options: argparse.Namespace, ucx: bool) -> tuple[float, object]:
    os.environ["SPARK_HOME"] = str(spark_home())
    os.environ["SPARK_SCALA_VERSION"] = "2.12" if str(spark_version()) < "4" else "2.13"
    cores = max((os.cpu_count() or 1) // 2, 1)
    settings = {
        "spark.master": f"local-cluster[2,{cores},2048]",
        "spark.cores.max": str(2 * cores),
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.flashover.minInputBytes": "0",
        "spark.flashover.ucx": str(ucx),
    }
    times = []
    with (
        tempfile.TemporaryDirectory() as scratch,
        start(options.device, "1g", scratch, settings) as spark,
    ):
        for _ in range(RUNS):
            rows = spark.range(options.millions * 10**6, numPartitions=4 * cores)
            rows = rows.selectExpr("xxhash64(id) AS k", "string(id) AS s").repartition(
                4 * cores, "k"
            )
            began = time.perf_counter()
            answer = tuple(rows.selectExpr("bit_xor(k)", "max(s)").collect()[0])
            times.append(time.perf_counter() - began)
    return min(times), answer


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("millions", type=int, help="of rows, each a number and a short string")
    parser.add_argument("--device", default="cpu", choices=["cpu", "gpu"])
    options = parser.parse_args()
    (files, wanted), (ucx, got) = (in_new_process(measure, options, on) for on in (False, True))
    print(f"the best of {RUNS}: Spark's files {files:.2f} s, UCX {ucx:.2f} s")
    if got != wanted:
        print("The answers differ.")
    return int(got != wanted)


if __name__ == "__main__":
    sys.exit(main())
