"""Where a shuffle's rows wait: in the store, in Spark's files, or some in each."""

import pytest

from compare import assert_same, total
from flashover.testing import settings

MEMORY = "spark.flashover.shuffleMemory"
MANY = 40_000_000  # 320 MB, which is more than is kept after a query


def spread(spark):
    rows = spark.range(3000, numPartitions=2).selectExpr("id % 5 AS k", "id", "string(id) AS s")
    return rows.repartition(8, "k").groupBy("k").agg({"id": "sum", "s": "max"})


def large(spark):
    return spark.range(MANY, numPartitions=1).repartition(4, "id").selectExpr("sum(id)")


@pytest.mark.parametrize("conf", [pytest.param({}, marks=pytest.mark.smoke), {MEMORY: 0}])
def test_rows_go_to_files_only_without_the_store(spark, conf):
    frame = assert_same(spark, lambda: spread(spark), conf=conf)
    assert (total(frame, "shuffleBytesWritten") > 0) == bool(conf)


def test_a_task_goes_on_elsewhere_once_the_store_is_full(spark, device):
    with settings(spark, {MEMORY: "280m"}):
        frame = large(spark)
        assert frame.collect()[0][0] == MANY * (MANY - 1) // 2
    in_files, in_annex = total(frame, "shuffleRecordsWritten"), total(frame, "spilledBytes")
    assert (in_files > 0, in_annex > 0) == (device == "cpu", device == "gpu")
    assert in_files < MANY // 10_000


def test_a_shuffle_that_was_dropped_is_made_again(spark):
    shuffled = spark.range(MANY, numPartitions=2).repartition(4, "id")
    frame = (
        shuffled.selectExpr("id", "spark_partition_id() AS p")
        .where("id % 9999991 = p * 0")
        .drop("p")
    )
    first = sorted(frame.collect())
    spread(spark).collect()
    assert sorted(frame.collect()) == first == [(n,) for n in range(0, MANY, 9999991)]
