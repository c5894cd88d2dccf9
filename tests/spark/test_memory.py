"""Queries whose input is several times the pool. The limits need a process of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

JOB = """
import json, sys
import flashover
from compare import total
from pyspark.sql import SparkSession

builder = SparkSession.builder.master("local[2]").config(map=json.loads(sys.argv[1]))
spark = flashover.configure(builder).getOrCreate()
spark.range(int(sys.argv[2]), numPartitions=4).selectExpr(
    "id", "id * 7919 % 1000003 AS k", "repeat(string(id), 3) AS s"
).createTempView("t")
for text in sys.argv[3:]:
    frame = spark.sql(text)
    try:
        print(json.dumps([*frame.collect()[0], total(frame, "spilledBytes") > 0]))
    except Exception as error:
        print(json.dumps(str(error)))
"""
ROWS = 3_000_000
SUM = ROWS * (ROWS - 1) // 2


def run(device, tmp_path, queries, **more):
    conf = {
        "spark.flashover.device": device,
        "spark.flashover.minInputBytes": 0,
        "spark.flashover.requireNative": True,
        "spark.flashover.hostMemory": "64m",
        "spark.flashover.gpuMemory": "128m",
        "spark.flashover.cacheDir": "",
        "spark.local.dir": str(tmp_path),
        "spark.sql.shuffle.partitions": 2,
        "spark.ui.enabled": False,
        **more,
    }
    path = os.pathsep.join([str(Path(__file__).parent.parent), *sys.path])
    done = subprocess.run(
        [sys.executable, "-c", JOB, json.dumps(conf), str(ROWS), *queries],
        env={**os.environ, "PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert not list(tmp_path.rglob("flashover-*"))
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_operators_spill(device, tmp_path):
    queries = {
        "SELECT count(*), sum(m) FROM (SELECT s, max(id) m FROM t GROUP BY s)": [ROWS, SUM],
        """SELECT /*+ merge(a) */ count(b.s), sum(a.id)
           FROM t a LEFT JOIN (SELECT * FROM t WHERE id % 3 > 0) b USING (s)""": [2_000_000, SUM],
        """SELECT count_if(s < before), count(before)
           FROM (SELECT s, lag(s) OVER (PARTITION BY id % 64 ORDER BY s) before FROM t)""": [
            0,
            ROWS - 64,
        ],
    }
    assert run(device, tmp_path, queries) == [[*want, True] for want in queries.values()]


@pytest.mark.slow
def test_nothing_is_spilled_unencrypted(device, tmp_path):
    queries = ["SELECT count(DISTINCT s) FROM t", "SELECT sum(id) FROM t"]
    error, after = run(device, tmp_path, queries, **{"spark.io.encryption.enabled": True})
    assert "Flashover needs more than its" in error
    assert after == [SUM, False]
