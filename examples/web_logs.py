"""An ordinary PySpark job: the endpoints that fail most in a web server's logs.

flashover submit examples/web_logs.py DATA     with Flashover
spark-submit examples/web_logs.py DATA         without

DATA is a folder that bench/make_data.py wrote, such as build/sample-8 after scripts/demo.
"""

import sys

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F


def logs_regex(spark: SparkSession, data: str) -> DataFrame:
    return (
        spark.read.parquet(f"{data}/logs")
        .withColumn("status_code", F.regexp_extract("log_line", r"HTTP/1.1\"\s(\d{3})", 1))
        .withColumn("endpoint", F.regexp_extract("log_line", r"(GET|POST|PUT)\s([^\s]+)", 2))
        .filter(F.col("status_code") == "404")
        .groupBy("endpoint")
        .agg(F.count("log_line").alias("failure_count"))
        .orderBy(F.desc("failure_count"), "endpoint")
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with SparkSession.builder.getOrCreate() as session:
        logs_regex(session, sys.argv[1]).show(10, truncate=False)
