"""Scala UDFs and typed Datasets in queries. tests/jvm has the compiler's own cases."""

import re

import pytest
from pyspark.ml.feature import Bucketizer
from pyspark.sql import DataFrame

from compare import assert_same, assert_same_error, left_to_spark, total
from flashover.session import explanation
from jvm_jars import main_jar

ITEMS = ["tea", " green tea ", "a b c", "café", None]
# After ADD JAR, stock Spark 3.4 loads an encoder's class twice, and fails to cast one to the other.
OWN_CLASSES = pytest.mark.since("3.5")


@pytest.fixture(scope="module")
def jobs(spark):
    spark.sql(f"ADD JAR '{main_jar()}'")
    loader = spark._jsparkSession.sharedState().jarClassLoader()
    spark._jvm.Thread.currentThread().setContextClassLoader(loader)
    return loader.loadClass("cases.Jobs$").getField("MODULE$").get(None)


@pytest.fixture(scope="module")
def query(spark, table, jobs):
    rows = [(n, ITEMS[n % 5], None if n % 7 == 6 else n % 3) for n in range(100)]

    def build(name):
        sales = table("id int, item string, count int", rows)
        return lambda: DataFrame(getattr(jobs, name)(sales._jdf), spark)

    return build


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("caseClasses", marks=[pytest.mark.smoke, OWN_CLASSES]),
        pytest.param("broadcast", marks=pytest.mark.lines),
        pytest.param("tuplesAndPrimitives", marks=pytest.mark.slow),
        *(
            pytest.param(name, marks=[pytest.mark.slow, OWN_CLASSES])
            for name in ("filtered", "beans")
        ),
    ],
)
def test_every_row_is_compiled(spark, query, name):
    frame = assert_same(spark, query(name), native=None)
    assert not left_to_spark(frame) and not total(frame, "replayedRows"), explanation(frame)


def test_a_udf_inside_mllib(spark):
    buckets = Bucketizer(splits=[0, 30, 999], inputCol="id", outputCol="bucket")
    assert_same(spark, lambda: buckets.transform(spark.range(100)))


def test_a_changed_table_is_read_again(spark, query, jobs):
    for price in (2, 3):
        jobs.setPrice(spark.range(1).toDF("id")._jdf, price)
        assert max(assert_same(spark, query("priced")).collect()) == (price,)


def test_spark_calls_a_udf_with_state_in_order(spark, query):
    frame = assert_same(spark, query("counted"), native=False, ordered=True)
    assert re.search(r"Spark answers counter \(in cases.Jobs.*shared state", explanation(frame))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words"), [("printing", "println, which does I/O"), ("flatMapped", "MapPartitions")]
)
def test_typed_operators_that_stay_on_spark_are_named(spark, query, name, words):
    assert words in explanation(assert_same(spark, query(name), native=False))


@pytest.mark.parametrize(
    ("name", "condition"),
    [("failingUdf", "FAILED_EXECUTE_UDF"), ("failingMap", "java.util.NoSuchElementException")],
)
def test_an_exception_is_sparks(spark, query, name, condition):
    assert assert_same_error(spark, query(name))[0] == condition
