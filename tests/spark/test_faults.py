"""Whatever goes wrong ends in Spark's answer or a clear error, and the session goes on."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import separate


def distinct_keys(spark, rows, keys):
    frame = spark.range(rows, numPartitions=4).selectExpr(f"string(id % {keys}) AS k")
    return frame.distinct().sort("k").groupBy().count()


def test_queries_run_side_by_side(spark):
    sizes = range(1000, 1006)
    with ThreadPoolExecutor(3) as threads:
        counts = threads.map(lambda keys: distinct_keys(spark, 100_000, keys).first()[0], sizes)
    assert list(counts) == list(sizes)


def test_a_cancelled_job_ends(spark):
    tracker = spark.sparkContext.statusTracker()
    with ThreadPoolExecutor(1) as thread:
        endless = thread.submit(distinct_keys(spark, 10**15, 1000).collect)
        while not any(
            tracker.getStageInfo(stage).numActiveTasks for stage in tracker.getActiveStageIds()
        ):
            time.sleep(0.05)
        spark.sparkContext.cancelAllJobs()
        with pytest.raises(Exception, match="cancel"):
            endless.result()
    assert distinct_keys(spark, 100, 7).first()[0] == 7


def damage_a_shuffle(spark):
    """The numbers of a second reading, or its error."""
    disks = spark._jvm.org.apache.spark.SparkEnv.get().blockManager().diskBlockManager()
    [folder] = (Path(file.getPath()) for file in disks.localDirs())
    frame = spark.range(5000, numPartitions=2).repartition(3, "id")
    frame.collect()
    files = list(folder.rglob("shuffle_*.data"))
    assert files
    for file in files:
        damaged = bytearray(file.read_bytes())
        damaged[len(damaged) // 2] ^= 1
        file.write_bytes(damaged)
    try:
        return sorted(row.id for row in frame.collect())
    except Exception as error:
        return str(error)


@pytest.mark.slow
def test_a_damaged_shuffle_file_is_made_again_or_named(device, tmp_path):
    """In its own session, since a failed fetch costs a local Spark its block manager."""
    conf = {"spark.flashover.device": device, "spark.flashover.shuffleMemory": 0}
    outcome, _ = separate.run(damage_a_shuffle, tmp_path, conf)
    assert outcome == list(range(5000)) or "corrupted" in outcome
