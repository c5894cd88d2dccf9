"""Executors in processes of their own, which are given only the jar."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from pyspark.sql import functions as F

import separate
from compare import total
from flashover.installation import spark_home, spark_version

ROWS = 100_000
WANT = [[odd, sum(n for n in range(ROWS) if sum(map(int, str(n))) % 2 == odd)] for odd in (0, 1)]
TWO_EXECUTORS = {
    "spark.master": "local-cluster[2,1,1024]",
    "spark.cores.max": 2,
    "spark.scheduler.minRegisteredResourcesRatio": 1,
    "spark.scheduler.maxRegisteredResourcesWaitingTime": "5min",
    "spark.sql.adaptive.coalescePartitions.enabled": False,
    "spark.flashover.requireNative": True,
}


@pytest.fixture(autouse=True)
def spark_class_environment(monkeypatch):
    monkeypatch.setenv("SPARK_HOME", str(spark_home()))
    monkeypatch.setenv("SPARK_SCALA_VERSION", "2.12" if spark_version() < "4" else "2.13")


def sums(spark):
    digits = F.udf(lambda n: sum(map(int, str(n))), "int")
    rows = spark.range(ROWS, numPartitions=4).select("id", digits("id").alias("k"))
    names = spark.range(50).selectExpr("int(id) AS k", "string(id % 2) AS odd")
    every = spark.range(ROWS, numPartitions=4).hint("merge")
    joined = rows.join(names.hint("broadcast"), "k").join(every, "id")
    return joined.groupBy("odd").agg(F.sum("id")).selectExpr("int(odd)", "`sum(id)`")


def executors(spark):
    children = spark._jvm.java.lang.ProcessHandle.current().children().toArray()
    pids = [child.pid() for child in children]
    return [pid for pid in pids if "ExecutorBackend" in Path(f"/proc/{pid}/cmdline").read_text()]


def listened_addresses(pid):
    """As /proc writes them, where 127.0.0.1 ends in 0100007F."""
    held = {os.path.realpath(file).rsplit("/")[-1] for file in Path(f"/proc/{pid}/fd").iterdir()}
    tables = [table.read_text() for table in Path("/proc/net").glob("tcp*")]
    rows = (line.split() for table in tables for line in table.splitlines()[1:])
    return [row[1].split(":")[0] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in held]


def run_once(spark):
    frame = sums(spark)
    names = ("bytesRead", "shuffleBytesWritten", "replayedRows", "gpuBatches")
    return {"rows": sorted(frame.collect()), **{name: total(frame, name) for name in names}}


def lose_an_executor(spark):
    first = run_once(spark)
    first["listened"] = [address for pid in executors(spark) for address in listened_addresses(pid)]
    frame = sums(spark).repartition(4, "odd")
    frame.collect()
    os.kill(executors(spark)[0], signal.SIGKILL)
    return first, sorted(frame.collect())


def test_ucx_moves_the_shuffle_and_an_executor_may_die(device, tmp_path):
    conf = {**TWO_EXECUTORS, "spark.flashover.device": device, "spark.flashover.ucx": True}
    (first, again), log = separate.run(lose_an_executor, tmp_path, conf)
    assert first["rows"] == again == WANT
    assert (first["bytesRead"] > 0, first["shuffleBytesWritten"]) == (True, 0), log[-3000:]
    assert {address[-8:] for address in first["listened"]} == {"0100007F"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "value", "why"),
    [
        ("spark.io.encryption.enabled", True, "UCX does not encrypt"),
        ("spark.flashover.libucp", "libm.so.6", "libucp has no"),
    ],
)
def test_sparks_shuffle_stands_in_for_ucx(device, tmp_path, setting, value, why):
    conf = {**TWO_EXECUTORS, "spark.flashover.device": device, "spark.flashover.ucx": True}
    (first, again), log = separate.run(lose_an_executor, tmp_path, {**conf, setting: value})
    assert first["rows"] == again == WANT
    assert first["bytesRead"] == 0
    assert len(re.findall(f"uses Spark's shuffle instead of UCX: .*{why}", log)) == 1


def dawdle_once(spark):
    """The first attempt of the last task never ends, so only a speculative one can finish."""

    def dawdle(batches):
        from pyspark import TaskContext

        task = TaskContext.get()
        time.sleep(3600 if (task.partitionId(), task.attemptNumber()) == (3, 0) else 0)
        yield from batches

    rows = spark.range(ROWS, numPartitions=4).mapInArrow(dawdle, "id long")
    return sorted(rows.groupBy(F.expr("id % 2")).count().collect())


def run_and_race(spark):
    result = run_once(spark)
    spark.conf.set("spark.flashover.requireNative", False)
    return result, dawdle_once(spark)


@contextmanager
def daemon(name, *arguments, log, ready, **environment):
    """Yields the match of `ready` in the log of one of Spark's own daemons."""
    command = [spark_home() / "bin/spark-class", f"org.apache.spark.deploy.{name}"]
    command += ["--port", "0", "--webui-port", "0", *arguments]
    environment = {**os.environ, "SPARK_DAEMON_JAVA_OPTS": "-XX:TieredStopAtLevel=1", **environment}
    with log.open("w") as out, subprocess.Popen(command, env=environment, stderr=out) as process:
        try:
            while not (found := re.search(ready, log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.2)
            yield found
        finally:
            process.terminate()


def without_compilers(folder):
    """A PATH with every program but those."""
    folder.mkdir()
    for program in Path("/usr/bin").iterdir():
        if not re.search(r"(^|-)(g?cc|clang|c89|c99|as|ld)\b", program.name):
            (folder / program.name).symlink_to(program)
    assert not shutil.which("cc", path=folder)
    return str(folder)


@pytest.mark.slow
def test_standalone_workers_with_packed_compilers_and_one_card(tmp_path, emulator):
    archive = tmp_path / "compilers.tar.gz"
    subprocess.run([sys.executable, "-m", "flashover", "pack-compilers", archive], check=True)
    bare = {
        "PATH": without_compilers(tmp_path / "bin"),
        "LD_LIBRARY_PATH": "",
        "FLASHOVER_COMPILER": "",
        "FLASHOVER_NVRTC": "",
    }
    card = {"LD_LIBRARY_PATH": str(emulator), "FLASHOVER_NVRTC": f"{emulator}/libnvrtc.so.13"}

    def worker(name, host, environment):
        options = ["--host", host, "-c", "1", "-m", "1g", "-d", tmp_path / name, master[0]]
        log = tmp_path / f"{name}.log"
        return daemon(
            "worker.Worker", *options, log=log, ready="Successfully registered", **environment
        )

    with (
        daemon(
            "master.Master",
            "--host",
            "127.0.0.1",
            log=tmp_path / "master.log",
            ready=r"spark://\S+(?=\n)",
        ) as master,
        worker("bare", "127.0.0.1", bare),
        worker("card", "localhost", card),  # Spark races an attempt only on another host
    ):
        conf = {
            "spark.master": master[0],
            "spark.archives": str(archive),
            "spark.flashover.cacheDir": "",
            "spark.flashover.ucx": True,
            "spark.speculation": True,
            "spark.speculation.quantile": 0.5,
        }
        (result, counts), _ = separate.run(run_and_race, tmp_path, {**TWO_EXECUTORS, **conf})
    assert counts == [[0, ROWS // 2], [1, ROWS // 2]]
    assert (result["rows"], result["replayedRows"]) == (WANT, 0)
    assert result["gpuBatches"] > 0
    assert result["bytesRead"] > 0
    [log] = (tmp_path / "bare").glob("*/*/stderr")
    assert "Flashover found a cpu: the CPU, with C compiler Clang" in log.read_text()
    assert "Finished task" in log.read_text()
