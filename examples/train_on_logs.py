"""From raw logs, through a Python UDF, to two models that predict whether a request fails.

flashover submit examples/train_on_logs.py DATA     needs the extras torch and xgboost

DATA is a folder that bench/make_data.py wrote, such as build/sample-8 after scripts/demo.
The job first checks that the models get what toPandas() gives on stock Spark.
"""

import re
import sys
from typing import Any

import numpy as np
import torch
import xgboost
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import IntegerType, StructField, StructType

from flashover import ml
from flashover.testing import settings

FEATURES = ["depth", "length", "digits", "has_query", "is_robot"]
REQUEST = re.compile(r'"\w+ (\S+)[^"]*" (\d{3}) \S+ (.*)')


@F.udf(returnType=StructType([StructField(name, IntegerType()) for name in [*FEATURES, "failed"]]))
def describe(line: str) -> tuple[int, ...] | None:
    match = REQUEST.search(line)
    if match is None:
        return None
    path, status, client = match.groups()
    digits = sum(letter.isdigit() for letter in path)
    flags = ("?" in path, "bot" in client.lower(), status >= "400")
    return (path.count("/"), len(path), digits, *map(int, flags))


def requests(spark: SparkSession, data: str) -> DataFrame:
    described = spark.read.parquet(f"{data}/logs").select(describe("log_line").alias("request"))
    return described.select("request.*").dropna()


def train_network(x: torch.Tensor, y: torch.Tensor) -> float:
    layers = [torch.nn.Linear(x.shape[1], 32), torch.nn.ReLU(), torch.nn.Linear(32, 2)]
    network = torch.nn.Sequential(torch.nn.BatchNorm1d(x.shape[1]), *layers).to(x.device)
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
    for rows, labels in zip(x.split(8192), y.split(8192), strict=True):
        loss = torch.nn.functional.cross_entropy(network(rows), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return float(loss.detach())


def train_trees(matrix: xgboost.DMatrix) -> str:
    booster = xgboost.train({"objective": "binary:logistic"}, matrix, num_boost_round=10)
    return str(booster.eval(matrix, "training"))


def main(spark: SparkSession, data: str) -> None:
    x, y = ml.to_torch(requests(spark, data), FEATURES, "failed")
    matrix = ml.to_xgboost(requests(spark, data), FEATURES, "failed")

    stock = {"spark.flashover.enabled": False, "spark.sql.execution.arrow.pyspark.enabled": True}
    with settings(spark, stock):
        rows: Any = requests(spark, data).toPandas()
    np.testing.assert_array_equal(x.cpu(), rows[FEATURES])
    np.testing.assert_array_equal(y.cpu(), rows["failed"])
    np.testing.assert_array_equal(matrix.get_label(), rows["failed"])
    binned_alike = xgboost.QuantileDMatrix(rows[FEATURES].to_numpy(), ref=matrix)
    np.testing.assert_array_equal(matrix.get_data().data, binned_alike.get_data().data)

    print(f"{len(x):,} requests on {x.device}, as stock Spark gives them")
    print(f"PyTorch: loss {train_network(x, y):.3f}")
    print(f"XGBoost: {train_trees(matrix)}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with SparkSession.builder.getOrCreate() as session:
        main(session, sys.argv[1])
