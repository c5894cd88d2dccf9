"""The queries and tables of TPC-H and TPC-DS, taken from their packages into build/."""

import re
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pyspark
from pyspark.sql import SparkSession

BUILD = Path(__file__).resolve().parent.parent / "build"
SPARK_TESTS = f"org.apache.spark:spark-sql_2.13:{pyspark.__version__}:jar:tests"


def fetch_jar(artifact: str) -> Path:
    """`artifact` is Maven's group:name:version, and maybe :jar:classifier."""
    _, name, version, *packaging = artifact.split(":")
    jar = BUILD / ("-".join([name, version, *packaging[1:]]) + ".jar")
    if not jar.exists():
        copy = ["mvn", "--batch-mode", "--quiet", "dependency:copy", f"-Dartifact={artifact}"]
        subprocess.run([*copy, f"-DoutputDirectory={BUILD}"], check=True)
    return jar


def queries(suite: str) -> dict[str, str]:
    """As Spark's own tests word them. Four of TPC-DS's have two parts, such as q14a and q14b."""
    with ZipFile(fetch_jar(SPARK_TESTS)) as jar:
        found = (re.fullmatch(rf"{suite}/q(\d+)([ab]?)\.sql", name) for name in jar.namelist())
        in_order = sorted((int(match[1]), match[2], match[0]) for match in found if match)
        return {f"q{number}{part}": jar.read(name).decode() for number, part, name in in_order}


def tables(suite: str, scale: str) -> list[Path]:
    """A Parquet file for each table, made at first use."""
    folder = BUILD / f"{suite}-{scale}"
    if not folder.exists():
        partial = folder.with_name(f"{folder.name}.partial")
        options = ["--scale-factor", scale, "--row-group-bytes", "64MB", "--quiet", "--overwrite"]
        subprocess.run(["tpcgen-cli", suite, "parquet", *options, "-o", partial], check=True)
        partial.rename(folder)
    return sorted(folder.glob("*.parquet"))


def register(spark: SparkSession, files: list[Path]) -> None:
    for file in files:
        # The queries are of a version of TPC-DS in which this column had another name.
        frame = spark.read.parquet(str(file))
        if "c_last_review_date_sk" in frame.columns:
            frame = frame.withColumnRenamed("c_last_review_date_sk", "c_last_review_date")
        frame.createOrReplaceTempView(file.stem)
