"""Sessions that plain `python` starts, with nothing of Flashover but its jar and class."""

import os
import subprocess
import sys

import pytest

import flashover

PRELUDE = """
import sys
from pyspark.sql import SparkSession

jar, data, cache = sys.argv[1:]

def start(settings):
    builder = SparkSession.builder.master("local[2]").config(map={
        "spark.plugins": "dev.flashover.SQLPlugin",
        "spark.flashover.minInputBytes": 0,
        "spark.flashover.cacheDir": cache,
        "spark.sql.shuffle.partitions": 2,
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    })
    return builder.config(map=settings).getOrCreate()

def answer(spark):
    frame = spark.read.schema("n int").parquet(data).where("n > 2").selectExpr("sum(n)")
    total = frame.collect()[0][0]
    plan = frame._jdf.queryExecution().executedPlan().toString()
    print(total, "Flashover" if "FlashoverFilter" in plan else "Spark")
"""

AS_FOR_NVIDIA = """
spark = start({
    "spark.driver.extraClassPath": jar,
    "spark.executor.extraClassPath": jar,
    "spark.rapids.sql.explain": "ALL",
    "spark.rapids.sql.concurrentGPUTasks": "2",
    "spark.rapids.memory.pinnedPool.size": "2G",
})
answer(spark)
spark.conf.set("spark.rapids.sql.explain", "NOT_ON_GPU")
spark.conf.set("spark.flashover.gpuMemory", "1g")
answer(spark)
spark.range(3).selectExpr("rand()").collect()
"""

RESTARTS = """
common = {"spark.jars": jar, "spark.sql.extensions": "org.example.Users"}
with start({**common, "spark.flashover.compiler": "no-such-compiler"}) as spark:
    answer(spark)
    answer(spark)
    spark.conf.set("spark.flashover.device", "gpu")
    try:
        answer(spark)
    except Exception as error:
        print(next(line for line in str(error).splitlines() if "flashover.device" in line))
with start({**common, "spark.flashover.compiler": "cc"}) as spark:
    answer(spark)
    print(spark._jvm.dev.flashover.Flashover.explain(spark.range(1).selectExpr("rand()")._jdf))
"""

BAD_SETTING = """
import flashover
from pyspark.errors import IllegalArgumentException

builder = SparkSession.builder.config("spark.flashover.gpuMemory", "lots")
try:
    flashover.configure(builder).getOrCreate()
except IllegalArgumentException as error:
    print(error)
"""


@pytest.fixture
def run(table, tmp_path):
    data = os.path.dirname(table("n int", [(n,) for n in range(6)]).inputFiles()[0])

    def script(text, **environment):
        done = subprocess.run(
            [
                sys.executable,
                "-c",
                PRELUDE + text,
                flashover.jar_path(),
                data,
                tmp_path / "kernels",
            ],
            env={**os.environ, **environment},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=240,
            check=False,
        )
        assert done.returncode == 0, done.stderr[-4000:]
        return done.stdout.splitlines(), done.stderr

    return script


def test_a_session_set_up_for_nvidias_plugin(run):
    printed, log = run(AS_FOR_NVIDIA)
    assert printed == ["12 Flashover", "12 Flashover"]
    assert log.count("Flashover's plan:\nFlashover  HashAggregate\n") == 1
    assert log.count("Flashover leaves to Spark:\n  Project: ") == 1
    assert log.count("ignores") == 1
    assert log.count("no effect once Spark has started: spark.flashover.gpuMemory\n") == 1
    assert "ignores these NVIDIA settings: spark.rapids.memory.pinnedPool.size\n" in log


def test_with_nothing_to_compile_with_and_after_a_restart(run):
    printed, log = run(RESTARTS, CUDA_VISIBLE_DEVICES="-1", LD_LIBRARY_PATH="")
    first, second, failure, restarted, explained, _ = printed
    assert (first, second, restarted) == ("12 Spark", "12 Spark", "12 Flashover")
    assert "spark.flashover.device is gpu, but there is no usable GPU: " in failure
    assert explained.startswith("Spark      Project: ")
    assert "Cannot use org.example.Users to configure" in log, "the user's extension was dropped"
    assert log.count("Flashover cannot compile here") == 1
    assert log.count("Flashover runs on the CPU") == 1
    assert "no-such-compiler" in log


def test_a_bad_start_up_setting_is_named_without_the_jvms_stack(run):
    printed, _ = run(BAD_SETTING)
    assert printed == [
        "spark.flashover.gpuMemory must be a size, such as 0, 4096 or 32m, but it is 'lots'"
    ]
