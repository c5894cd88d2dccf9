"""Queries whose input is several times the pool, and values of extreme sizes."""

import pytest

import separate
from compare import assert_same, total
from flashover.session import explanation

ROWS = 2_000_000
SUM = ROWS * (ROWS - 1) // 2


def answer(spark, *queries):
    columns = ["id", "id * 7919 % 1000003 AS k", "repeat(string(id), 4) AS s"]
    spark.range(ROWS, numPartitions=4).selectExpr(*columns).createTempView("t")

    def attempt(frame):
        try:
            return [*frame.collect()[0], total(frame, "spilledBytes") > 0]
        except Exception as error:
            return str(error)

    return [attempt(spark.sql(text)) for text in queries]


def run(device, tmp_path, queries, **more):
    conf = {
        "spark.flashover.device": device,
        "spark.flashover.requireNative": True,
        "spark.flashover.hostMemory": "64m" if device == "cpu" else "2g",
        "spark.flashover.gpuMemory": "128m",
        "spark.sql.shuffle.partitions": 2,
        **more,
    }
    answers, _ = separate.run(answer, tmp_path, conf, *queries)
    assert not list(tmp_path.rglob("flashover-??????"))
    return answers


def test_operators_spill(device, tmp_path):
    queries = {
        "SELECT count(*), sum(m) FROM (SELECT s, max(id) m FROM t GROUP BY s)": [ROWS, SUM],
        """SELECT /*+ merge(a) */ count(b.s), sum(a.id)
           FROM t a LEFT JOIN (SELECT * FROM t WHERE id % 4 > 0) b USING (s)""": [1_500_000, SUM],
        """SELECT count_if(s < before), count(before)
           FROM (SELECT s, lag(s) OVER (ORDER BY s) before FROM t)""": [0, ROWS - 1],
    }
    assert run(device, tmp_path, queries) == [[*want, True] for want in queries.values()]


@pytest.mark.slow
def test_what_cannot_be_split_overflows(device, tmp_path):
    queries = {
        """SELECT /*+ shuffle_hash(hot) */ count(hot.s), sum(hot.id)
           FROM range(3) few JOIN t hot ON few.id = hot.k * 0 + sign(hot.id + 1)""": [ROWS, SUM],
        "SELECT /*+ broadcast(b) */ count(b.s), sum(b.id) FROM t a JOIN t b USING (s)": [ROWS, SUM],
        "SELECT size(collect_list(s)), sum(id) FROM t": [ROWS, SUM],
        "SELECT length(max(s)) FROM (SELECT repeat('ab', 50000000 + id) s FROM range(2))": [
            100_000_002
        ],
    }
    answers = run(device, tmp_path, queries, **{"spark.driver.memory": "4g"})
    assert answers == [[*want, True] for want in queries.values()]


@pytest.mark.slow
def test_nothing_is_spilled_unencrypted(tmp_path):
    queries = ["SELECT count(DISTINCT s) FROM t", "SELECT sum(id) FROM t"]
    error, after = run("cpu", tmp_path, queries, **{"spark.io.encryption.enabled": True})
    assert "Flashover needs more than its" in error
    assert after == [SUM, False]


@pytest.mark.slow
def test_one_partition_holds_over_2_gb_of_text(spark):
    rows = 24_000
    frame = spark.sql(
        f"""SELECT sum(length(before)), count_if(before >= s) FROM (
                SELECT s, lag(s) OVER (ORDER BY id) before FROM (
                    SELECT id, lpad(id, 5, '0') || repeat('x', 99995) s FROM range({rows})))"""
    )
    assert frame.collect() == [((rows - 1) * 100_000, 0)]


@pytest.mark.slow
def test_2000_columns(spark, tmp_path):
    names = [f"{'-id' if n % 2 else 'string(id)'} AS c{n}" for n in range(2000)]
    wide = assert_same(spark, lambda: spark.range(50).selectExpr(*names), native=False)
    assert "it computes more than 1000 columns" in explanation(wide)
    wide.write.mode("overwrite").parquet(str(tmp_path))

    def query():
        return spark.read.parquet(str(tmp_path)).where("c1 < -3").repartition(3, "c2").sort("c4")

    assert_same(spark, query, ordered=True)
