"""Runs a job in a Spark of its own, for settings that the shared session cannot take."""

import inspect
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import flashover

TESTS = str(Path(__file__).parent)
MAIN = """
import json, runpy, sys
from pyspark.sql import SparkSession

file, name, conf, arguments, result = json.loads(sys.argv[1])
job = runpy.run_path(file)[name]
with SparkSession.builder.config(map=conf).getOrCreate() as spark:
    json.dump(job(spark, *arguments), open(result, "w"))
"""


def run(job, folder, conf, *arguments):
    """Gives what `job(spark, *arguments)` returns, as JSON has it, and the driver's log."""
    conf = {
        "spark.master": "local[2]",
        "spark.jars": flashover.jar_path(),
        "spark.plugins": "dev.flashover.SQLPlugin",
        "spark.flashover.minInputBytes": 0,
        "spark.sql.shuffle.partitions": 4,
        "spark.local.dir": str(folder),
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.executor.extraJavaOptions": os.environ["SPARK_SUBMIT_OPTS"],
        **conf,
    }
    result = folder / "result.json"
    words = json.dumps([inspect.getfile(job), job.__name__, conf, arguments, str(result)])
    done = subprocess.run(
        [sys.executable, "-c", MAIN, words],
        env={**os.environ, "PYTHONPATH": os.pathsep.join([TESTS, *sys.path])},
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, re.sub(r"\n\tat .*", "", done.stderr)[-6000:]
    return json.loads(result.read_text()), done.stderr
