"""The whole workflow, as a user or an agent drives it."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from flashover.installation import spark_home
from flashover.rewrites import assert_holds
from rewrites.scripted import block, scripted

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples/migration"
JOB = """
import fractions, random, sys
from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.getOrCreate()
parts = spark.sparkContext.broadcast(7)

@F.udf("bigint")
def weeks(days):
    return None if days is None else fractions.Fraction(days, parts.value) // 1

noisy = F.udf(lambda n: random.random(), "double")
plain = F.udf(lambda text: text.upper())

@F.udf
def stored(key):
    return open(key).read()

days = spark.range(300_000).select(F.col("id").cast("int").alias("n"))
query = days.select(weeks("n").alias("w")).agg(F.sum("w"))
print("sum", query.collect()[0][0])
import flashover
flashover.explain(query)
"""
RAPIDS = {
    "RapidsUDF.java": "package com.nvidia.spark; public interface RapidsUDF {}",
    "Slug.java": """import org.apache.commons.lang3.StringUtils;
    public class Slug implements org.apache.spark.sql.api.java.UDF1<String, String>,
        com.nvidia.spark.RapidsUDF {
      public String call(String text) {
        return StringUtils.replaceEach(text, new String[] {" "}, new String[] {"-"});
      }
      /*COLUMNAR*/
    }""",
}
COLUMNAR = """public ColumnVector evaluateColumnar(int numRows, ColumnVector... args) {
        if (!args[0].getType().equals(DType.STRING)) {
          throw new IllegalArgumentException("not a string }");
        }
        try (Scalar space = Scalar.fromString(" "); Scalar dash = Scalar.fromString("-")) {
          return args[0].stringReplace(space, dash);
        }
      }"""


@pytest.fixture
def flashover(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "flashover", *map(str, words)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr * (words[0] == "submit")

    return run


def make_jar(jar, sources):
    classes = jar.with_suffix("")
    subprocess.run(
        ["javac", "-cp", f"{spark_home()}/jars/*", "-proc:none", "-d", classes, *sources],
        check=True,
    )
    subprocess.run(["jar", "cf", jar, "-C", classes, "."], check=True)


def test_from_a_watched_job_to_an_accepted_rewrite(flashover, tmp_path):
    job, folder = tmp_path / "job.py", tmp_path / "rewrites/weeks"
    job.write_text(JOB)
    with scripted(block("sql", "days div 7"), block("sql", "floor(days / 7)")) as server:
        model = ["--endpoint", server.url, "--model", "tiny", "--speedup", "1.1"]
        udfs = json.loads(flashover("migrate", "--json", *model, "--watch", "job.py"))["udfs"]
    assert "days = -1" in server.requests[1]["messages"][-1]["content"]
    assert {udf["id"]: udf["verdict"] for udf in udfs} == {
        "weeks": "worth rewriting",
        "noisy": "best left alone",
        "stored": "best left alone",
        "plain": "compiled",
    }
    assert (udfs[0]["arguments"], udfs[0]["rewrite"]["state"]) == ("days int", "ready for review")

    settings = ("rewrites=rewrites", "minInputBytes=0")
    submit = ["submit", *(f"--conf=spark.flashover.{setting}" for setting in settings)]
    answer = f"sum {sum(n // 7 for n in range(300_000))}"
    flashover("migrate", "accept", folder, "--by", "tester")
    printed = flashover(*submit, "--profile", "--json", "--master", "local-cluster[1,1,1024]", job)
    assert answer in printed and "uses the rewrite weeks" in printed
    assert '"weeks": "rewrite.sql, sha256' in printed  # from the audit record

    job.write_text(JOB.replace("broadcast(7)", "broadcast(8)"))
    printed = flashover(*submit, job)
    assert "weeks has changed" in printed and "uses the rewrite" not in printed
    with pytest.raises(AssertionError, match="the original has changed"):
        assert_holds(folder)


def test_a_rapids_udf_is_ported_without_a_model(flashover, tmp_path):
    for name, text in RAPIDS.items():
        (tmp_path / name).write_text(text)
    make_jar(tmp_path / "udfs.jar", [tmp_path / name for name in RAPIDS])
    (tmp_path / "Slug.java").write_text(RAPIDS["Slug.java"].replace("/*COLUMNAR*/", COLUMNAR))
    flashover("migrate", "udfs.jar", "Slug.java", "--only", "Slug")
    (attempt,) = json.loads((tmp_path / "rewrites/Slug/attempts.json").read_text())["attempts"]
    assert attempt["evidence"]["verdict"] == "agrees", attempt


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("rewrites/*/")))
def test_an_example_holds(tmp_path, name):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    make_jar(tmp_path / "udfs.jar", [EXAMPLES / "Udfs.java"])
    assert_holds(tmp_path / "rewrites" / name)


def test_an_agent_drives_the_steps_over_mcp(tmp_path):
    from mcp import ClientSession, StdioServerParameters, stdio_client

    (tmp_path / "job.py").write_text(JOB)
    words = ["-m", "flashover", "migrate", "serve"]
    server = StdioServerParameters(
        command=sys.executable, args=words, cwd=tmp_path, env=dict(os.environ)
    )

    async def drive():
        async with stdio_client(server) as streams, ClientSession(*streams) as session:

            async def call(tool, **arguments):
                return (await session.call_tool(tool, arguments)).content[0].text

            await session.initialize()
            assert "accept" not in [tool.name for tool in (await session.list_tools()).tools]
            assert json.loads(await call("list_udfs", paths=["job.py"]))["id"] == "weeks"
            folder = await call(
                "scaffold", original="job.py:weeks", arguments="d int", returns="bigint"
            )
            assert "it has not passed" in await call("benchmark", folder=folder)
            Path(folder, "rewrite.sql").write_text("d div 7")
            assert "d = -1" in await call("verify", folder=folder)

    asyncio.run(drive())
