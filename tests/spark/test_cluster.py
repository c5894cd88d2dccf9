"""Executors in processes of their own, which are given only the jar."""

import json
import subprocess
import sys

import pytest

JOB = """
import json, os, signal, sys
import flashover
from flashover import ml
from pyspark.sql import SparkSession, functions as F

builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map={
    "spark.jars": flashover.jar_path(),
    "spark.plugins": "dev.flashover.SQLPlugin",
    "spark.flashover.device": sys.argv[1],
    "spark.flashover.minInputBytes": 0,
    "spark.flashover.requireNative": True,
    "spark.sql.shuffle.partitions": 4,
    "spark.ui.enabled": False,
})
spark = builder.getOrCreate()
digits = F.udf(lambda n: sum(map(int, str(n))), "int")
rows = spark.range(100_000, numPartitions=4).withColumn("k", digits("id"))
names = spark.range(50).selectExpr("int(id) AS k", "id % 2 AS odd")
joined = rows.join(names.hint("broadcast"), "k").join(rows.select("id").hint("merge"), "id")
query = joined.groupBy("odd").agg(F.sum("id")).orderBy("odd")
print(json.dumps(query.collect()))

for child in spark._jvm.java.lang.ProcessHandle.current().children().toList():
    if "CoarseGrainedExecutorBackend" in open(f"/proc/{child.pid()}/cmdline").read():
        os.kill(child.pid(), signal.SIGKILL)
        break
else:
    sys.exit("no executor was found")
print(json.dumps(query.collect()))

spark.conf.set("spark.flashover.requireNative", False)
counts = ml.map_batches(rows, lambda batches: ({"n": [len(b)]} for b in batches), "n long")
print(json.dumps([sum(n for (n,) in counts.collect()), sum(map(len, ml.batches(rows)))]))
"""


@pytest.mark.slow
def test_a_query_survives_the_loss_of_an_executor(device, tmp_path, monkeypatch):
    monkeypatch.setenv("SPARK_SCALA_VERSION", "2.13")
    done = subprocess.run(
        [sys.executable, "-c", JOB, device],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr[-4000:]
    want = [
        [odd, sum(n for n in range(100_000) if sum(map(int, str(n))) % 2 == odd)] for odd in (0, 1)
    ]
    assert list(map(json.loads, done.stdout.splitlines())) == [want, want, [100_000] * 2]
    assert "the executors are not in the driver's process" in done.stderr
