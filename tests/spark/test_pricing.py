"""Which chains are worth taking, and on which device."""

import pytest
from pyspark.sql import functions as F

from compare import assert_same, operators, settings, total
from flashover.session import explanation

DEFAULT = {"spark.flashover.minInputBytes": "32m"}

# A card's rates depend on the card.
PRICED_ON_THE_CPU = {"spark.flashover.minInputBytes": 1, "spark.flashover.device": "cpu"}


@pytest.fixture(scope="module")
def words(table):
    return lambda: table("id int, word string", [(n, f"w{n % 9}") for n in range(100)])


def places(frame):
    return {line.split()[0] for line in explanation(frame).splitlines()}


@pytest.mark.parametrize(
    "query",
    [
        lambda words: words.select("word"),
        lambda words: words.where("rand(1) < 0.9").groupBy("word").count(),
    ],
    ids=["only-reads", "fed-by-spark"],
)
def test_an_island_that_only_converts_goes_back(spark, words, query):
    frame = assert_same(spark, lambda: query(words()), native=False, conf=PRICED_ON_THE_CPU)
    assert "converting rows would cost more" in explanation(frame)
    assert not any(node.nodeName().startswith("Flashover") for node in operators(frame))


def test_parsing_pays_for_a_conversion_but_finding_lines_does_not(spark, tmp_path):
    path = tmp_path / "lines"
    path.write_text("12345678,a word\n" * 20_000)
    with settings(spark, PRICED_ON_THE_CPU):
        assert "converting rows would cost more" in explanation(spark.read.text(str(path)))
        assert "Pricing chose" in explanation(spark.read.csv(str(path), "n int, s string"))


def test_a_tiny_query_stays_on_spark(spark, words):
    with settings(spark, DEFAULT):
        local = spark.createDataFrame([(1, 2)], "id int, n int")
        frame = words().join(local, "id").groupBy("word").count()
        assert frame.collect() == [("w1", 1)]
        assert places(frame) == {"Spark"}


def test_small_tables_and_subqueries_follow_a_large_chain(spark, words, table):
    def query():
        groups = table("word string, kind int", [(f"w{n}", n % 2) for n in range(9)])
        known = words().join(F.broadcast(groups), "word").hint("broadcast")
        least = words().agg(F.min("id")).scalar()
        facts = spark.range(0, 6_000_000, 1, 2).selectExpr("int(id % 150) AS id", "id AS n")
        joined = facts.where(F.col("n") > least).join(known, "id")
        return joined.groupBy("kind").agg(F.sum("n")).orderBy("kind")

    frame = assert_same(spark, query, ordered=True, conf={"spark.flashover.minInputBytes": "8m"})
    assert "Pricing chose Flashover (estimates: " in explanation(frame)


def test_compiling_counts_until_it_is_done(spark):
    def query():
        chained = F.col("id")
        for step in range(40):
            chained = F.hash(chained, F.lit(step))
        return spark.range(0, 5_000_000, 1, 2).agg(F.max(chained))

    def estimate():
        with settings(spark, DEFAULT):
            return float(explanation(query()).split("PU ")[1].split()[0])

    cold = estimate()
    query().collect()
    assert estimate() < cold


@pytest.mark.smoke
def test_auto_runs_on_the_device_that_it_chose(spark, device):
    if device != "gpu":
        pytest.skip("there is no choice of device")

    def query(rows):
        return spark.range(0, rows, 1, 2).groupBy(F.expr("id % 7 ^ 3")).agg(F.max("id"))

    with settings(spark, {"spark.flashover.minInputBytes": "1m", "spark.flashover.device": "auto"}):
        small = query(200_000).where("`max(id)` % 5 <> 3")
        assert small.collect()
        chose_cpu = "Pricing chose the CPU" in explanation(small)
        assert chose_cpu == (total(small, "gpuBatches") == 0)
        assert "Pricing chose the GPU" in explanation(query(10**11))
