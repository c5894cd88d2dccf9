"""UDFs, `explain` and `testing` over Spark Connect, with a local server in a process of its own."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys

from pyspark.sql import SparkSession, functions as F

import flashover
from flashover.session import explanation
from flashover.testing import assert_native

builder = SparkSession.builder.remote("local[2]").config(map={
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.flashover.device": "cpu",
    "spark.flashover.cacheDir": sys.argv[1],
    "spark.sql.shuffle.partitions": 2,
    "spark.ui.enabled": False,
    "spark.ui.showConsoleProgress": False,
})
spark = flashover.configure(builder).getOrCreate()
spark.conf.set("spark.flashover.minInputBytes", 0)

@F.udf("long")
def digits(n):
    return len(str(n * 2**60))

frame = spark.range(10).select(digits("id"))
assert not hasattr(frame, "_jdf")
before = explanation(frame)
assert "Flashover    EvalPython" in before and "replayed" not in before, before
assert "FO_KERNEL" in explanation(frame, code=True)
frame.collect()
assert "2 of 10 rows were replayed" in explanation(frame), explanation(frame)

assert_native(frame)
random = spark.range(10).select(F.rand(1))
assert_native(random, allow=["Project"])
try:
    assert_native(random)
except AssertionError as refusal:
    assert "rand is not deterministic" in str(refusal), refusal
else:
    sys.exit("a fallback passed")

cached = spark.range(5).cache()
explanation(cached)
assert cached.storageLevel.useMemory
assert not spark.catalog.listTables()
spark.stop()
"""


@pytest.mark.slow
@pytest.mark.since("4.0")  # before which PySpark comes without the server
def test_a_connect_session(tmp_path):
    command = [sys.executable, "-c", SCRIPT, str(tmp_path / "kernels")]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr[-6000:]
