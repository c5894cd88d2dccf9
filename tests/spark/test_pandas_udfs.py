"""pandas UDFs and ML vectors in real plans. What they compute is tested in tests/udf."""

from collections.abc import Iterator
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from pyspark.errors import PythonException
from pyspark.ml.linalg import Matrices, MatrixUDT, Vectors, VectorUDT
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from compare import assert_same, total
from flashover.session import explanation
from flashover.testing import settings
from python_udfs import both_kinds, is_since, udf

IN_FOURS = {"spark.sql.execution.arrow.maxRecordsPerBatch": 4}


@pytest.fixture(scope="module")
def numbers(table):
    rows = [(n, None if n % 9 == 5 else n, f"w{n}") for n in range(30)]
    return lambda: table("id int, n long, word string", rows).coalesce(1).sortWithinPartitions("id")


@pytest.mark.smoke
def test_a_null_changes_the_dtype_of_sparks_batch(spark, numbers):
    printed = F.pandas_udf(lambda n: n.astype(str), "string")
    # In its batch, the large number is rounded because of another row.
    large = F.pandas_udf(lambda id: id.apply(lambda v: {12: 2**53 + 1, 13: None}.get(v, v)), "long")

    def query():
        return numbers().where("id <> 2").select("*", printed("n"), large(F.col("id") + 1))

    frame = assert_same(spark, query, native=None, conf=IN_FOURS)
    assert "Flashover    EvalPandas" in explanation(frame)
    assert total(frame, "replayedRows") == 4


def test_udfs_straight_over_a_scan_get_sparks_batches(spark, table):
    """From Spark 4.2 those are the reader's, which end with each file."""
    rows = [(n, None if n % 11 == 5 else 2**62 if n == 20 else n) for n in range(46)]
    printed = F.pandas_udf(lambda n: n.apply(lambda v: str(v * 4)), "string")
    running = F.pandas_udf(lambda n: n.cumsum(), "long")
    conf = {
        **IN_FOURS,
        "spark.sql.parquet.columnarReaderBatchSize": 6,
        "spark.sql.files.minPartitionNum": 1,
    }

    def through(call):
        return assert_same(
            spark, lambda: table("id int, n long", rows).select("*", call), native=None, conf=conf
        )

    frame = through(printed(F.col("n") - 1))
    assert "Flashover    EvalPandas" in explanation(frame)
    assert 0 < total(frame, "replayedRows") <= 6
    through(running("id"))


def test_an_error_is_pythons_and_comes_in_its_turn(spark, numbers):
    inverse = F.pandas_udf(lambda id: id.apply(lambda v: 1 / (v - 21)), "double")
    frame = numbers().select(inverse("id"))
    assert "Spark" not in explanation(frame)
    with settings(spark, IN_FOURS), pytest.raises(PythonException, match="ZeroDivisionError"):
        frame.collect()


def test_the_forms_of_a_call(spark, table):
    rows = [("né", 1.5, datetime(2024, 3, 10, 9), [1.0, 2.0]), ("ß", -2.0, None, None), (None,) * 4]

    @F.pandas_udf("double")
    def shifted(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        for x in batches:
            yield x + 1

    @F.pandas_udf("parts array<string>, hour int")
    def fields(text: pd.Series, at: pd.Series) -> pd.DataFrame:
        return pd.DataFrame({"hour": at.dt.hour, "parts": text.fillna("").str.split("n")})

    upper = F.pandas_udf(lambda text: text.str.upper(), "string")
    scaled = F.pandas_udf(lambda x, by: x * by, "double")
    mean = F.pandas_udf(lambda xs: xs.map(np.mean, na_action="ignore"), "double")

    def query():
        frame = table("s string, x double, t timestamp, xs array<double>", rows)
        thrice = scaled(by=F.lit(3), x="x") if is_since("4.0") else scaled("x", F.lit(3))
        frame = frame.select("*", upper(upper("s")), thrice, mean("xs"))
        return frame.select("*", shifted("x").alias("y")).select(
            "*", fields("s", F.col("t") + F.expr("make_dt_interval(0, 0, 0, int(y))"))
        )

    frame = assert_same(
        spark, query, native=None, conf={"spark.sql.session.timeZone": "America/New_York"}
    )
    assert "Spark" not in explanation(frame), explanation(frame)


def test_what_is_not_elementwise_stays_on_spark(spark, numbers):
    reasons = {"Series.cumsum is not elementwise": F.pandas_udf(lambda n: n.cumsum(), "long")}
    if is_since("4.1"):
        reasons["takes Arrow arrays"] = F.arrow_udf(lambda n: n, "long")
    for reason, kept in reasons.items():
        assert reason in explanation(numbers().select(kept("n")))


VECTORS = StructType().add("id", "integer").add("v", VectorUDT())
VECTOR_ROWS = [
    (1, Vectors.dense(0.5, -2.0)),
    (2, Vectors.sparse(2, {1: 4.0})),
    (3, Vectors.dense([])),
    (4, None),
    (5, Vectors.dense(0.0, 1.0)),
    (6, Vectors.dense(-0.0, 1.0)),
]


@both_kinds
def test_vectors_cross_both_ways(spark, table, arrow):
    same = udf(lambda v: v, VectorUDT(), arrow)
    nested = StructType().add("dense", VectorUDT()).add("norm", "double")

    described = udf(
        lambda v: v and (Vectors.dense(v.toArray() * 2), float(v.norm(2))), nested, arrow
    )

    def query():
        return table(VECTORS, VECTOR_ROWS).where("id <> 3").select(same("v"), described("v"))

    assert total(assert_same(spark, query), "replayedRows") == 0


def test_operators_carry_user_defined_types(spark, table):
    schema = StructType([*VECTORS, *StructType().add("m", MatrixUDT())])
    rows = [(*row, Matrices.dense(1, 1, [row[0]])) for row in VECTOR_ROWS]

    def carried():
        frame = table(schema, rows).repartition(2, "v").where("v is not null")
        return frame.join(table(VECTORS, VECTOR_ROWS), "id").orderBy("id")

    assert_same(spark, carried, ordered=True)
    assert_same(spark, lambda: table(VECTORS, VECTOR_ROWS).groupBy("v").count(), native=None)
    printed = ("cast(v as string)", "v = v", "hash(v)", "to_json(struct(v))")
    assert_same(spark, lambda: table(VECTORS, VECTOR_ROWS).selectExpr(*printed), native=None)
    rows_of = F.udf(lambda m: m.numRows, "int")
    assert "user-defined type" in explanation(table(schema, rows).select(rows_of("m")))
