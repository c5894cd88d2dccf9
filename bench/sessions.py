"""The Spark session of each side of a benchmark, in a process of its own."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from pyspark.sql import SparkSession

import flashover

DEVICES = ("cpu", "gpu", "auto")
T = TypeVar("T")


def start(
    side: str, memory: str, scratch: str, extra: Mapping[str, str] | None = None
) -> SparkSession:
    """With Flashover and an empty kernel cache, if `side` is one of DEVICES."""
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    os.environ["CUDA_CACHE_DISABLE"] = "1"
    builder = (
        SparkSession.builder.master("local[*]")
        .appName(side)
        .config("spark.driver.memory", memory)
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.shuffle.partitions", str(2 * (os.cpu_count() or 1)))
        .config("spark.sql.execution.pythonUDF.arrow.enabled", "true")
    )
    if side in DEVICES:
        builder = flashover.configure(builder).config("spark.flashover.device", side)
        builder = builder.config("spark.flashover.cacheDir", f"{scratch}/kernels")
    spark = builder.config(map=dict(extra or {})).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    return spark


def in_new_process(function: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()
