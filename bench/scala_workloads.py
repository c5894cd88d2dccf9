"""The UDF queries of workloads.py, with the Scala functions of Udfs.scala."""

import functools
from pathlib import Path

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from jars import compiled

JAR = compiled([Path(__file__).with_name("Udfs.scala")])


@functools.cache
def register(spark: SparkSession, name: str) -> None:
    spark.sql(f"ADD JAR '{JAR}'")
    session = spark._jsparkSession
    loader = session.sharedState().jarClassLoader()
    spark._jvm.Thread.currentThread().setContextClassLoader(loader)  # type: ignore[union-attr]
    udfs = loader.loadClass("bench.Udfs$").getField("MODULE$").get(None)
    session.udf().register(name, getattr(udfs, name)())


def call(spark: SparkSession, name: str, *columns: str) -> Column:
    register(spark, name)
    return F.call_function(name, *columns)


def logs_scala(spark: SparkSession, data: str) -> DataFrame:
    return (
        spark.read.parquet(f"{data}/logs")
        .select(call(spark, "parse", "log_line").alias("hit"))
        .groupBy("hit.section", "hit.browser", "hit.hour")
        .agg(F.count("*"), F.sum("hit.size"))
    )


def distance_scala(spark: SparkSession, data: str) -> DataFrame:
    kilometres = call(spark, "kilometres", "lat1", "lon1", "lat2", "lon2")
    return (
        spark.read.parquet(f"{data}/trips")
        .groupBy(F.floor(kilometres).alias("km"))
        .agg(F.count("*"), F.sum("fare_cents"))
    )


def typo_scala(spark: SparkSession, data: str) -> DataFrame:
    edits = call(spark, "editDistance", "street", "typed_street")
    return spark.read.parquet(f"{data}/trips").groupBy(edits.alias("edits")).count()


ALL = [logs_scala, distance_scala, typo_scala]
