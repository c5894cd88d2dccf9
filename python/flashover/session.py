"""Flashover from a PySpark program."""

from __future__ import annotations

import os
import shlex
import uuid
import warnings
from typing import TYPE_CHECKING, Any

from flashover import collecting
from flashover.installation import jar_path
from flashover.settings import (
    DEFAULT_PLUGINS,
    PLUGIN,
    PLUGINS,
    SubmitArguments,
    extended,
    with_flashover,
)

if TYPE_CHECKING:  # PySpark is slow to import, and the command line has no need of it
    from pyspark.sql import DataFrame, SparkSession


def configure(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Adds Flashover to the plugins, jars and class path that `builder` would use, and returns it.

    Call it after setting any of those three, since a later value would replace the whole list.
    """
    from pyspark import SparkContext
    from pyspark.errors.exceptions.captured import install_exception_handler

    if not hasattr(builder, "_options"):
        raise TypeError(
            "configure takes a builder, before the session starts: "
            "flashover.configure(SparkSession.builder).getOrCreate()"
        )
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
    current = inherited | own
    changed = with_flashover(current)
    if "spark.remote" in current or current.get("spark.api.mode") == "connect":
        # A local Connect server is started through spark.plugins, so that is left to PySpark.
        del changed[PLUGINS]
        changed[DEFAULT_PLUGINS] = extended(current, DEFAULT_PLUGINS, ",", PLUGIN)
    collecting.install()
    # PySpark does this only once Spark has started, too late to put a bad setting in plain words.
    install_exception_handler()
    return builder.config(map=dict(changed))


def require_dataframe(df: object) -> None:
    if not hasattr(df, "sparkSession"):
        kind = type(df)
        raise TypeError(f"df must be a Spark DataFrame, not a {kind.__module__}.{kind.__name__}")


def has_plugin(spark: SparkSession) -> bool:
    return any(PLUGIN in (spark.conf.get(key, None) or "") for key in (PLUGINS, DEFAULT_PLUGINS))


def is_remote(df: DataFrame) -> bool:
    """Whether it belongs to a client of Spark Connect."""
    return type(df).__module__.startswith("pyspark.sql.connect")


def explain(df: DataFrame, *, code: bool = False) -> None:
    """Prints where each operator of `df` runs and why; with `code`, each stage's IR and C."""
    print(explanation(df, code=code))


def explanation(df: DataFrame, *, code: bool = False) -> str:
    """What `explain` prints."""
    require_dataframe(df)
    if not has_plugin(df.sparkSession):
        raise RuntimeError(
            "this session has no Flashover: make it with flashover.configure(builder)"
        )
    if is_remote(df):
        return _explanation_from_server(df, code)
    jvm: Any = df.sparkSession._jvm
    plugin = jvm.dev.flashover.Flashover
    return str(plugin.show(df._jdf) if code else plugin.explain(df._jdf))


def _explanation_from_server(df: DataFrame, code: bool) -> str:
    """Over Spark Connect the JVM is out of reach, so the plugin answers as a SQL function."""
    spark, view = df.sparkSession, f"flashover_{uuid.uuid4().hex}"
    df.createTempView(view)
    try:
        asked = spark.sql(f"SELECT flashover_explain('{view}', {df.semanticHash()}, {code})")
        return str(asked.collect()[0][0])
    finally:
        # Dropping a view would also drop its DataFrame from the cache.
        spark.range(0).createOrReplaceTempView(view)
        spark.catalog.dropTempView(view)


def _join_running_jvm() -> dict[str, str]:
    """Adds the jar to a JVM whose class path is already fixed, and returns its Spark settings."""
    from pyspark import SparkConf, SparkContext

    SparkContext._ensure_initialized()
    jvm: Any = SparkContext._jvm
    jar = jvm.java.io.File(jar_path()).toURI().toURL()
    jvm.java.lang.Thread.currentThread().getContextClassLoader().addURL(jar)
    return dict(SparkConf().getAll())
