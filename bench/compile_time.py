#!/usr/bin/env python3
"""Times the planning of each UDF query, with the lifting and compiling of its kernels.

"cold" is from an empty kernel cache, and for the first query includes the start of the lifter's
process. "cached" is the next time in that session. Neither runs the query.
"""

import argparse
import runpy
import tempfile
import time
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame

from sessions import start

WORKLOADS = str(Path(__file__).with_name("workloads.py"))


def seconds_to_compile(frame: DataFrame) -> float:
    jvm: Any = frame.sparkSession._jvm
    began = time.perf_counter()
    frame._jdf.queryExecution().executedPlan()
    jvm.dev.flashover.bridge.Library.trim()  # waits for the compilers
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="a folder that make_data.py wrote")
    parser.add_argument("--device", default="cpu", choices=["cpu", "gpu"])
    options = parser.parse_args()

    queries = runpy.run_path(WORKLOADS, run_name="__main__")
    with tempfile.TemporaryDirectory() as scratch, start(options.device, "2g", scratch) as spark:
        seconds_to_compile(queries["join_rank"](spark, options.data))  # loads the planner
        for name in ("distance_udf", "typo_udf", "logs_udf"):
            cold, cached = (seconds_to_compile(queries[name](spark, options.data)) for _ in "12")
            print(f"{name:14}cold {cold:.2f} s  cached {cached:.2f} s", flush=True)


if __name__ == "__main__":
    main()
