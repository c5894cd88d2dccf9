"""Times a scan, the UDF and the way back to Spark's rows, with and without a rewrite."""

import time

from pyspark.sql import DataFrame

from flashover.insight.native import InsightError, Json
from flashover.rewrites.folder import Rewrite
from flashover.rewrites.lab import inputs, originals
from flashover.rewrites.lab.bench import Bench, columns
from flashover.rewrites.lab.checking import values_for
from flashover.session import explanation

# The input grows until the original takes this long, so that Spark's fixed costs count for little.
_SECONDS = 2.0
_FIRST_ROWS, _MOST_ROWS, _DRAWN = 20_000, 20_000_000, 2000
_RUNS = 3


def measure(
    bench: Bench, rewrite: Rewrite, examples: list[str], samples: list[str], devices: list[str]
) -> Json:
    bench.use_zone("UTC")
    schema, original = bench.schema(rewrite.arguments), originals.load(bench, rewrite)
    values = values_for(rewrite, original, seed=0)
    rows = inputs.sampled(bench, samples or examples, schema)
    table = bench.table(rows or [values.drawn(schema) for _ in range(_DRAWN)], schema)
    usable = [n for n, outcome in original.outcomes(table, schema).items() if not outcome.error]
    if not usable:
        raise InsightError("the original raises on every row; give some in examples.jsonl")
    table = originals.among(table, usable).select(*columns(schema))

    def seconds(data: DataFrame) -> float:
        start = time.perf_counter()
        data.select(original.call(schema)).write.format("noop").mode("overwrite").save()
        return time.perf_counter() - start

    def best(data: DataFrame) -> float:
        seconds(data)  # which compiles
        return round(min(seconds(data) for _ in range(_RUNS)), 3)

    def grown(device: str) -> tuple[DataFrame, int]:
        times = _FIRST_ROWS // len(usable) + 1
        while True:
            bench.say(f"timing the original on {times * len(usable):,} rows")
            data = bench.repeated(table, times, bench.spark.sparkContext.defaultParallelism)
            with bench.on(device):
                taken = min(seconds(data), seconds(data))
            if taken >= _SECONDS or times * len(usable) >= _MOST_ROWS:
                return data, times * len(usable)
            times = min(int(times * min(2 * _SECONDS / taken, 10)), _MOST_ROWS // len(usable)) + 1

    data, count = grown(devices[0])
    found = {}
    for device in devices:
        with bench.on(device):
            before = best(data)
        bench.say(f"timing the candidate on the {device.upper()}")
        with bench.trying(rewrite, original.identity, device):
            plan, after = explanation(data.select(original.call(schema))), best(data)
        if "uses the rewrite" not in plan:
            raise InsightError(f"the plugin did not use the candidate:\n{plan}")
        found[device] = {"original_seconds": before, "rewrite_seconds": after}
        found[device]["speedup"] = round(before / after, 2)
    origin = "generated rows" if not rows else "the sample" if samples else "the examples"
    cores = bench.spark.sparkContext.defaultParallelism
    return {"rows": count, "repeats": origin, "cores": cores, "devices": found}
