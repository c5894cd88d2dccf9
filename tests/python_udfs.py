"""Python UDFs of either kind, on any line of Spark."""

import pytest
from packaging.version import Version
from pyspark.sql import functions as F

from flashover.installation import spark_version

# Before 4.1 an Arrow UDF has other rules, and tests of its own.
both_kinds = pytest.mark.parametrize(
    "arrow", [False, pytest.param(True, marks=pytest.mark.since("4.1"))], ids=["pickled", "arrow"]
)


def is_since(release):
    return Version(spark_version()) >= Version(release)


def udf(function, returns="string", arrow=False):
    return F.udf(function, returns, **({"useArrow": arrow} if is_since("3.5") else {}))
