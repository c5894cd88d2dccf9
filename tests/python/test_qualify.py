"""What `flashover qualify` and `flashover profile` make of made-up logs."""

import subprocess

import pytest

from event_logs import ROWS, events, node, scan
from flashover.installation import spark_home

REGEX = node("Filter RLIKE(line#1, a+b)", scan(), metrics={ROWS: 10})
SOURCE = """
import os, re
from pyspark.sql import SparkSession
from pyspark.sql.functions import pandas_udf, udf

raise SystemExit("the job ran")
spark = SparkSession.builder.getOrCreate()
WORD = re.compile("[a-z]+")
SEEN = open("seen.txt", "w")

def main(limit):
    def first(text):
        return WORD.match(text).group(0)

    @udf("int")
    def measure(text):
        return len([c for c in first(text)])

    def listing(text):
        return os.listdir(text)[0]

    spark.udf.register("files", listing)
    cut = udf(lambda text: text[:limit])

    @udf
    def noted(text):
        return SEEN.name

@pandas_udf("string")
def shout(texts):
    return texts.str.upper()
"""


def python(*names):
    calls = ", ".join(f"{name}(line#1)#{at + 2}" for at, name in enumerate(names))
    return events(node(f"BatchEvalPython [{calls}], [pythonUDF0#9]", scan()), cpu=0.1)


@pytest.mark.parametrize(
    ("log", "choice", "reason"),
    [
        (events(REGEX, seconds=1000), "gpu", "a card would save"),
        (events(REGEX, seconds=8), "cpu", "the CPU would save"),
        (events(REGEX, input_bytes=1000), "no change", "inputs are so small"),
        (events(REGEX, cpu=0.05), "no change", "waiting for input and output"),
        (events(), "no change", "100% of its task time is RDD code"),
        (events(node("GpuFilter a#1", scan())), "no change", "already runs with NVIDIA's plugin"),
    ],
    ids=["long", "short", "small", "waiting", "RDD", "accelerated"],
)
def test_the_recommendation(command, log, choice, reason):
    application = command.application("qualify", log)
    advice = application["recommendation"]
    assert advice["choice"] == choice
    assert reason in advice["reason"]
    assert advice["settings"].get("spark.flashover.device", "no change") == choice
    for part in (application, *application["queries"], *application["stages"]):
        for device in ("cpu", "gpu"):
            estimate = part["estimate"][device]
            assert estimate["low"] <= estimate["speedup"] <= estimate["high"]


def test_what_stays_on_spark_and_why(command):
    plan = scan()
    for text in (
        "Project [xpath(line#1, a) AS b#2]",
        "Filter (rand(1) < 0.5)",
        "HashAggregate(keys=[], functions=[partial_histogram_numeric(b#2, 5)])",
        "MapPartitions f",
    ):
        plan = node(text, plan)
    application = command.application("qualify", events(plan))
    places = [operator["place"] for operator in application["queries"][0]["operators"]]
    assert places == ["spark", "spark", "spark", "native", "native"]
    assert {fallback["reason"] for fallback in application["fallbacks"]} == {
        "typed Dataset code works on JVM objects",
        "the function histogram_numeric is not supported",
        "the function rand is not deterministic",
        "Spark answers xpath, which does not compile",
    }


def test_a_udf_is_unknown_until_its_source_is_given(command):
    source = command.log(SOURCE.encode(), "job.py")
    unknown = command.application("qualify", python("measure"))
    (udf,) = unknown["udfs"]
    assert (udf["name"], udf["compiles"]) == ("measure", "unknown")
    assert udf["estimated_time_ms"] > 90_000
    assert unknown["estimate"]["cpu"]["low"] < 1.1 < 2 < unknown["estimate"]["cpu"]["high"]

    known = command.application("qualify", python("measure"), "--udfs", source)
    assert known["estimate"]["cpu"]["low"] > 2
    refused = command.application("qualify", python("files"), "--udfs", source)
    assert refused["recommendation"]["choice"] == "no change"


def test_udfs_are_judged_without_running_the_job(command, monkeypatch):
    monkeypatch.chdir(command.folder)
    want = {
        "measure": ("yes", ""),
        "shout": ("yes", ""),
        "files": ("no", "os.listdir"),
        "<lambda>": ("unknown", "it uses limit"),
        "noted": ("unknown", "line 9"),
        "absent": ("unknown", "not in that code"),
    }
    command.log(SOURCE.encode(), "job/job.py")
    udfs = command.application("qualify", python(*want), "--udfs", "job")["udfs"]
    assert {udf["name"]: udf["compiles"] for udf in udfs} == {k: v[0] for k, v in want.items()}
    assert all(want[udf["name"]][1] in udf["reason"] for udf in udfs), udfs
    assert not (command.folder / "seen.txt").exists()


def test_a_profile_has_each_operators_own_times_and_advice(command):
    times = {"read time": 10, "copy time": 5, "compile time": 50, "work time": 10}
    metrics = {name: seconds * 10**9 for name, seconds in times.items()}
    plan = node(
        "FlashoverScan parquet", metrics=metrics | {"batches on the GPU": 3, "spill size": 2**31}
    )
    application = command.application("profile", events(plan))
    (operator,) = application["queries"][0]["operators"]
    want = {"reading": 10_000, "copying": 5000, "compiling": 50_000, "computing": 10_000}
    assert operator["time_ms"] == want
    assert application["gpu_busy_ms"] == 15_000
    first, second, third = application["advice"]
    assert first.startswith("50% of the task time waits for kernels to compile")
    assert second.startswith("The card had work for at most 15%")
    assert third.startswith("Tasks spilled 2.0 GB")


def test_two_runs_stand_side_by_side(command):
    logs = [command.log(events(REGEX, seconds=seconds), str(seconds)) for seconds in (90, 30)]
    lines = [line.split() for line in command("profile", *logs)[1].splitlines()]
    assert ["query", "0:", "job", "90.0", "s", "30.0", "s", "3.00x"] in lines


def test_a_record_of_a_later_format_is_skipped(command):
    record = {"Event": "dev.flashover.audit.ApplicationRecord", "format": 2, "versions": {"a": "b"}}
    application = command.application("profile", events(REGEX, more=[record]))
    assert application["versions"] == {}
    assert "a later Flashover" in application["warnings"][0]


JAVA = """
import java.io.File;
import org.apache.spark.sql.*;
import org.apache.spark.sql.api.java.UDF1;
import static org.apache.spark.sql.types.DataTypes.*;

public class Job {
    public static class Twice implements UDF1<Long, Long> {
        public Long call(Long n) { return 2 * n; }
    }

    public static void main(String[] args) {
        UDFRegistration udfs = SparkSession.builder().getOrCreate().udf();
        udfs.register("twice", new Twice(), LongType);
        udfs.register("there", (UDF1<String, Boolean>) s -> new File(s).exists(), BooleanType);
        udfs.register("tagged", (UDF1<String, String>) s -> s + args[0], StringType);
        functions.udf((UDF1<String, Integer>) s -> s.trim().length(), IntegerType);
    }
}
"""


@pytest.mark.slow
def test_udfs_in_a_jar_are_judged(command):
    command.log(JAVA.encode(), "Job.java")
    for step in (
        ["javac", "-cp", f"{spark_home()}/jars/*", "Job.java"],
        ["jar", "cf", "job.jar", "."],
    ):
        subprocess.run(step, cwd=command.folder, check=True)
    want = {"twice": "yes", "there": "no", "tagged": "unknown", "UDF": "yes"}
    plan = node(f"Project [{', '.join(f'{name}(line#1)' for name in want)}]", scan())
    udfs = command.application("qualify", events(plan), "--udfs", command.folder / "job.jar")[
        "udfs"
    ]
    assert {udf["name"]: udf["compiles"] for udf in udfs} == want, udfs
