"""Flashover from a PySpark program."""

from __future__ import annotations

import os
import shlex
import warnings
from typing import TYPE_CHECKING, Any

from flashover.installation import jar_path
from flashover.settings import PLUGIN, PLUGINS, SubmitArguments, with_flashover

if TYPE_CHECKING:  # PySpark is slow to import, and the command line has no need of it
    from pyspark.sql import DataFrame, SparkSession


def configure(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Adds Flashover to the plugins, jars and class path that `builder` would use, and returns it.

    Call it after setting any of those three, since a later value would replace the whole list.
    """
    from pyspark import SparkContext

    running = SparkContext._active_spark_context
    if running and PLUGIN not in running.getConf().get(PLUGINS, ""):
        warnings.warn(
            "Spark is already running without Flashover. Call spark.stop() before getOrCreate().",
            stacklevel=2,
        )
    if SparkContext._jvm or "PYSPARK_GATEWAY_PORT" in os.environ:
        inherited = _join_running_jvm()
    else:
        words = shlex.split(os.environ.get("PYSPARK_SUBMIT_ARGS", ""))
        inherited = SubmitArguments.parse(words).settings()
    own = {key: value for key, value in builder._options.items() if value is not None}
    return builder.config(map=dict(with_flashover(inherited | own)))


def explain(df: DataFrame, *, code: bool = False) -> None:
    """Prints where each operator of `df` runs and why; with `code`, each stage's IR and C."""
    print(explanation(df, code=code))


def explanation(df: DataFrame, *, code: bool = False) -> str:
    """What `explain` prints."""
    jvm: Any = df.sparkSession._jvm
    if PLUGIN not in df.sparkSession.sparkContext.getConf().get(PLUGINS, ""):
        raise RuntimeError(
            "this session has no Flashover: make it with flashover.configure(builder)"
        )
    plugin = jvm.dev.flashover.Flashover
    return str(plugin.show(df._jdf) if code else plugin.explain(df._jdf))


def _join_running_jvm() -> dict[str, str]:
    """Adds the jar to a JVM whose class path is already fixed, and returns its Spark settings."""
    from pyspark import SparkConf, SparkContext

    SparkContext._ensure_initialized()
    jvm: Any = SparkContext._jvm
    jar = jvm.java.io.File(jar_path()).toURI().toURL()
    jvm.java.lang.Thread.currentThread().getContextClassLoader().addURL(jar)
    return dict(SparkConf().getAll())
