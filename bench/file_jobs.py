"""Jobs that are mostly reading and writing the files of make_files.py."""

from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

TRIPS = """
    rider_id long, started timestamp, lat1 double, lon1 double, lat2 double, lon2 double,
    fare decimal(8, 2), payment string, address string
"""
EVENTS = """
    id long, time timestamp, kind string,
    user struct<id: long, agent: string, address: struct<country: string, city: string>>,
    tags array<string>, items array<struct<sku: string, quantity: int, price: decimal(8, 2)>>
"""


def text_logs(spark: SparkSession, data: str) -> DataFrame:
    """Requests and bytes by status and site section, from raw access logs."""
    pattern = r'"\w+ /([^/ ?]*)[^"]*" (\d{3}) (\d*)'
    section, status, size = (F.regexp_extract("value", pattern, group) for group in (1, 2, 3))
    return (
        spark.read.text(f"{data}/access")
        .groupBy(section.alias("section"), status.alias("status"))
        .agg(F.count("*"), F.sum(size.try_cast("long")))
    )


def csv_trips(spark: SparkSession, data: str) -> DataFrame:
    """Fares by hour and means of payment, from five of nine columns."""
    return (
        spark.read.csv(f"{data}/trips", TRIPS)
        .where("lat1 > 40.6 AND lon1 < -73.9")
        .groupBy(F.hour("started"), "payment")
        .agg(F.count("*"), F.sum("fare"))
    )


def json_events(spark: SparkSession, data: str) -> DataFrame:
    """Revenue by country, month and kind of event, from structs and an array of structs."""
    return (
        spark.read.json(f"{data}/events", EVENTS)
        .select("time", "kind", "user.address.country", F.explode("items").alias("item"))
        .groupBy("country", F.month("time"), "kind")
        .agg(F.sum(F.col("item.quantity") * F.col("item.price")), F.max("item.sku"))
    )


def csv_to_parquet(spark: SparkSession, data: str) -> DataFrame:
    """Cleans every column of the trips and writes Parquet. The answer is a check of those files."""
    written = str(Path(data).with_name("clean"))  # run.py gives each run a folder
    trips = spark.read.csv(f"{data}/raw", TRIPS).where("fare > 3")
    trips.withColumns(
        {
            "day": F.to_date("started"),
            "payment": F.coalesce(F.upper("payment"), F.lit("UNKNOWN")),
            "address": F.substring_index("address", ",", 1),
            "district": F.trim(F.substring_index("address", ",", -1)),
        }
    ).write.parquet(written)
    return spark.read.parquet(written).agg(F.count("*"), F.sum("fare"), F.max("day"))


ALL = [text_logs, csv_trips, json_events, csv_to_parquet]
