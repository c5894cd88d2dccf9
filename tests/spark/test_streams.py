"""Micro-batch streams: Spark keeps the offsets and the state, and row-wise work is ours."""

import pytest
from pyspark.sql import functions as F

from flashover.testing import settings

pytestmark = pytest.mark.lines


def test_a_udf_feeds_state_over_several_batches(spark, tmp_path):
    folder = str(tmp_path / "in")
    spark.range(600, numPartitions=2).write.parquet(folder)
    stream = spark.readStream.schema("id long").option("maxFilesPerTrigger", 1).parquet(folder)
    last_digit = F.udf(lambda n: str(n)[-1], "string")
    counts = stream.where("id % 3 = 0").select(last_digit("id").alias("k")).groupBy("k").count()
    with settings(spark, {"spark.sql.shuffle.partitions": 1}):
        writer = counts.writeStream.outputMode("complete").format("memory").queryName("counts")
        query = writer.trigger(availableNow=True).start()
        query.awaitTermination()

    assert sorted(spark.table("counts").collect()) == [(str(k), 20) for k in range(10)]
    assert sum(progress["numInputRows"] for progress in query.recentProgress) in (200, 600)
    plan = query._jsq.explainInternal(False)
    assert "FlashoverEvalPython" in plan
    assert "FlashoverHashAggregate" not in plan
