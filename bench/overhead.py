#!/usr/bin/env python3
"""Times small queries with the default settings, and with the plugin switched off.

Two processes differ by more than the plugin costs, so the sides take turns in one session.
"""

import argparse
import statistics
import tempfile
import time

from sessions import start
from workloads import join_rank, logs_regex

TURNS = 15


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="a folder that make_data.py wrote, of under 32 MB a table")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, start("auto", "8g", scratch) as spark:
        for query in (logs_regex, join_rank):
            times: dict[str, list[float]] = {"false": [], "true": []}
            for turn in range(TURNS):
                for enabled in sorted(times, reverse=bool(turn % 2)):
                    spark.conf.set("spark.flashover.enabled", enabled)
                    began = time.perf_counter()
                    query(spark, options.data).collect()
                    times[enabled].append(time.perf_counter() - began)
            off, on = map(statistics.median, times.values())
            print(f"{query.__name__:12}off {off:.3f} s  on {on:.3f} s  {on / off:.2f} times")


if __name__ == "__main__":
    main()
