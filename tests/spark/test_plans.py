"""Whole plans: AQE, shuffles, sorts, subqueries, and the borders with Spark's operators."""

import pytest
from pyspark.sql import functions as F

from compare import assert_same, metric, operators, settings, total

NO_AQE = {"spark.sql.adaptive.enabled": False}
NO_COALESCING = {"spark.sql.adaptive.coalescePartitions.enabled": False}
with_and_without_aqe = pytest.mark.parametrize("conf", [{}, NO_AQE], ids=["aqe", "no-aqe"])


@pytest.fixture(scope="module")
def numbers(table):
    rows = [(n, n % 10, None if n % 13 == 0 else n * 89 % 250, f"é{n % 7}") for n in range(600)]
    return lambda: table("id int, k int, v int, s string", rows)


def names(frame):
    return [node.nodeName().strip() for node in operators(frame)]


@pytest.mark.smoke
@with_and_without_aqe
def test_filter_group_and_sort(spark, numbers, conf):
    def query():
        return numbers().where("v > 20").groupBy("s").count().orderBy(F.desc("count"), "s")

    assert_same(spark, query, ordered=True, conf=conf)


def test_a_small_result_is_sorted_without_another_shuffle(spark, numbers):
    def query():
        return numbers().groupBy("v").count().orderBy("v")

    assert names(assert_same(spark, query, ordered=True)).count("FlashoverExchange") == 1
    by_range = assert_same(spark, query, ordered=True, conf=NO_COALESCING)
    assert names(by_range).count("FlashoverExchange") == 2


def test_ranges_are_balanced_and_in_order(spark, numbers):
    def query():
        return numbers().orderBy(F.desc_nulls_first("v"), F.length("s"), "id")

    with settings(spark, NO_COALESCING):
        assert_same(spark, query, ordered=True)
        sizes = query().groupBy(F.spark_partition_id()).count().collect()
    assert len(sizes) == 3
    assert all(140 < size["count"] < 260 for size in sizes)


@with_and_without_aqe
def test_rows_go_to_sparks_partitions(spark, numbers, conf):
    def query():
        return numbers().repartition(5, "s", F.col("v") + 1).select("id", F.spark_partition_id())

    assert "FlashoverExchange" in names(assert_same(spark, query, conf=conf))


@with_and_without_aqe
def test_a_query_can_end_in_an_exchange(spark, numbers, conf):
    assert_same(spark, lambda: numbers().repartition(4, "k"), conf=conf)


def test_a_shuffle_with_many_partitions(spark, numbers):
    """Past 200 partitions, Spark sorts serialized records instead of writing a file for each."""
    assert_same(
        spark, lambda: numbers().groupBy("v").count(), conf={"spark.sql.shuffle.partitions": 300}
    )


@pytest.mark.since("4.0")
@with_and_without_aqe
def test_our_shuffle_meets_sparks_in_a_join(spark, numbers, conf):
    def query():
        sparks = spark.range(250).selectExpr("int(id) AS v", "collate(string(id), 'UNICODE')")
        return numbers().join(sparks.hint("merge"), "v")

    found = names(assert_same(spark, query, native=False, conf=conf))
    assert {"FlashoverExchange", "Exchange"} <= set(found)


def test_a_skewed_partition_is_split(spark, numbers):
    conf = {
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": 100,
        "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": 100,
        "spark.sql.adaptive.skewJoin.skewedPartitionFactor": "1.1",
    }

    def query():
        skewed = numbers().selectExpr("if(k < 8, 0, id) AS key", "v")
        return skewed.join(numbers().selectExpr("id AS key", "s").hint("merge"), "key")

    nodes = operators(assert_same(spark, query, conf=conf))
    assert any(n.nodeName() == "AQEShuffleRead" and n.hasSkewedPartition() for n in nodes)


def test_a_shuffle_is_read_locally_for_a_late_broadcast(spark, numbers):
    conf = {
        "spark.sql.autoBroadcastJoinThreshold": -1,
        "spark.sql.adaptive.autoBroadcastJoinThreshold": "1m",
    }

    def query():
        return numbers().join(numbers().selectExpr("id AS v", "k AS other"), "v")

    frame = assert_same(spark, query, conf=conf)
    assert any(n.nodeName() == "AQEShuffleRead" and n.isLocalRead() for n in operators(frame))


@with_and_without_aqe
def test_only_equal_shuffles_are_reused(spark, numbers, conf):
    def query():
        same, again, other = (
            numbers().where(F.col("v") > n).groupBy("k").count() for n in (5, 5, 6)
        )
        return same.union(again).union(other)

    assert names(assert_same(spark, query, conf=conf)).count("ReusedExchange") == 1


@pytest.mark.since("4.1")
@with_and_without_aqe
def test_a_union_keeps_the_partitioning_that_it_promises(spark, numbers, conf):
    def query():
        halves = [numbers().where(keep).repartition(3, "k") for keep in ("id < 300", "id >= 300")]
        return halves[0].union(halves[1]).groupBy("k").count()

    found = names(assert_same(spark, query, conf=conf))
    assert (found.count("FlashoverExchange"), found.count("FlashoverRowToColumnar")) == (2, 0)


def test_a_union_of_our_batches_and_sparks(spark, numbers, tmp_path):
    numbers().write.orc(str(tmp_path), mode="overwrite")

    def query():
        return numbers().union(spark.read.orc(str(tmp_path))).groupBy("s").count()

    assert_same(spark, query, native=False)


@pytest.mark.since("3.5")
@with_and_without_aqe
def test_top_k_with_an_offset(spark, numbers, conf):
    def query():
        return numbers().orderBy(F.desc("v"), "id").offset(5).limit(20).selectExpr("id + 1", "s")

    assert_same(spark, query, ordered=True, conf=conf)


@with_and_without_aqe
def test_scalar_subqueries(spark, numbers, conf):
    text = """SELECT id, v - (SELECT min(v) FROM {t}), (SELECT s FROM {t} WHERE id = -1)
              FROM {t} WHERE v > (SELECT avg(v) FROM {t})"""
    frame = assert_same(spark, lambda: spark.sql(text, t=numbers()), native=None, conf=conf)
    assert "Filter" not in names(frame)
    assert total(frame, "replayedRows") == 0


@with_and_without_aqe
def test_dynamic_pruning_skips_partitions(spark, numbers, table, tmp_path, conf):
    numbers().write.partitionBy("k").parquet(str(tmp_path), mode="overwrite")

    def query():
        kinds = table("k int, kind string", [(n, "xy"[n == 4]) for n in range(10)])
        return spark.read.parquet(str(tmp_path)).join(kinds.where("kind = 'y'"), "k")

    frame = assert_same(spark, query, conf=conf)
    scans = [node for node in operators(frame) if node.nodeName().startswith("FlashoverScan")]
    assert max(metric(scan, "numOutputRows") for scan in scans) == 60


@with_and_without_aqe
def test_no_partitions_at_all(spark, numbers, tmp_path, conf):
    def empty():
        return spark.read.schema(numbers().schema).parquet(str(tmp_path))

    for query in (
        lambda: empty().selectExpr("count(*)", "sum(v)"),
        lambda: empty().groupBy("k").count().orderBy("k"),
        lambda: empty().orderBy("k").limit(3),
        lambda: empty().coalesce(1).selectExpr("count(*)"),
    ):
        assert_same(spark, query, native=None, conf=conf)


def test_rows_of_any_type_cross_both_ways(spark):
    def query():
        values = spark.range(3000).selectExpr(
            "id", "array(id, null) AS a", "named_struct('x', string(id)) AS s", "rand(1) AS r"
        )
        return values.where("r < 0.9").sortWithinPartitions("r")

    assert "FlashoverRowToColumnar" in names(assert_same(spark, query, native=False, ordered=True))


def test_file_names_behind_another_operator_keep_sparks_reader(spark, numbers):
    def query():
        return numbers().select(F.explode(F.array("v", "k"))).groupBy(F.input_file_name()).count()

    assert not any(
        "FlashoverScan" in name for name in names(assert_same(spark, query, native=False))
    )


def test_a_partitioned_write(spark, numbers, tmp_path):
    numbers().groupBy("s", "k").count().write.partitionBy("s").parquet(str(tmp_path / "out"))
    with settings(spark, {"spark.flashover.enabled": False}):
        written = spark.read.parquet(str(tmp_path / "out")).select("s", "k", "count").collect()
        assert sorted(written) == sorted(numbers().groupBy("s", "k").count().collect())


def test_another_thread_may_read_the_rows(spark, numbers):
    """A pipe feeds its process from a thread of its own."""
    rows = numbers().where("k = 3").select("id")._jdf.javaRDD().pipe("cat").collect()
    assert sorted(rows) == sorted(f"[{n}]" for n in range(3, 600, 10))


def test_metrics_count_rows(spark, numbers, device):
    frame = assert_same(spark, lambda: numbers().where("k % 5 = 0").groupBy("k").count())
    (kept,) = (node for node in operators(frame) if node.nodeName() == "FlashoverFilter")
    assert (metric(kept, "numInputRows"), metric(kept, "numOutputRows")) == (600, 120)
    assert total(frame, "replayedRows") == 0
    assert total(frame, "workTime") > 0
    assert (total(frame, "gpuBatches") > 0) == (device == "gpu")
