#!/usr/bin/env python3
"""Meters the queries of workloads.py: the energy of a warm run, by part, with idle draw included.

A card's counter moves about ten times a second, so a query is repeated for some seconds, and the
figures are means. Each is marked if it is modelled.
"""

import argparse
import runpy
import tempfile
from pathlib import Path

from flashover.insight.native import energy_readings
from flashover.insight.runs import idle_draw
from sessions import start

WORKLOADS = str(Path(__file__).with_name("workloads.py"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="a folder that make_data.py wrote")
    parser.add_argument("--side", default="gpu", choices=["stock", "cpu", "gpu"])
    parser.add_argument("--only", default="", help="names of queries, with commas between")
    parser.add_argument("--seconds", type=float, default=5, help="of warm runs, for each query")
    options = parser.parse_args()

    queries = {q.__name__: q for q in runpy.run_path(WORKLOADS, run_name="__main__")["ALL"]}
    meter = energy_readings()
    print(*(f"{name}: {p['source']}" for name, p in next(meter)["parts"].items()), sep="\n")
    print("idle watts:", idle_draw(1), flush=True)
    with tempfile.TemporaryDirectory() as scratch, start(options.side, "8g", scratch) as spark:
        for name in options.only.split(",") if options.only else queries:
            queries[name](spark, options.data).collect()
            before = after = next(meter)
            runs = 0
            while after["seconds"] - before["seconds"] < options.seconds:
                queries[name](spark, options.data).collect()
                after, runs = next(meter), runs + 1
            parts = (
                f"{part} {(now['joules'] - before['parts'][part]['joules']) / runs:.0f} J"
                + " (modelled)" * (not now["measured"])
                for part, now in after["parts"].items()
            )
            seconds = (after["seconds"] - before["seconds"]) / runs
            print(f"{name:14}{runs} runs of {seconds:.2f} s", *parts, sep="  ", flush=True)


if __name__ == "__main__":
    main()
