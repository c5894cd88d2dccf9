"""`flashover submit --profile` and `flashover compare`, on real jobs."""

import json
import subprocess
import sys
from importlib.metadata import version

import pytest

OPTIONS = [
    "--master",
    "local[2]",
    "-c",
    "spark.flashover.minInputBytes=0",
    "-c",
    "spark.ui.enabled=false",
]
OPTIONS += [
    "-c",
    "spark.sql.shuffle.partitions=2",
    "--driver-java-options",
    "-XX:TieredStopAtLevel=1",
]
PRELUDE = """
import sys
from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.getOrCreate()
sc, jvm = spark.sparkContext, spark._jvm
"""
PROFILED = """
spark.range(1000).selectExpr("id", "string(id) AS s").write.parquet("table")
spark.read.parquet("table").createTempView("t")
spark.udf.register("square", lambda n: n**8 % 7, "long")
sc.setJobDescription("profiled")
totals = "sum(square(id)), max(xpath_int(concat('<a>', s, '</a>'), 'a'))"
spark.sql(f"SELECT {totals} FROM t WHERE rand() < 2 - id / 1e9").collect()

spark.conf.set("spark.flashover.explainOnly", True)
sc.setJobDescription("planned")
open("lines", "w").write('{"a": 1}')
for text in (
    "SELECT a.s, rank() OVER (PARTITION BY a.s ORDER BY b.id) FROM t a JOIN t b USING (id) ORDER "
    "BY 1",
    "SELECT /*+ MERGE(a) */ count(DISTINCT b.s) FROM t a JOIN range(9) USING (id), t b GROUP BY "
    "ROLLUP(a.s)",
    "SELECT histogram_numeric(c, 2) FROM (SELECT explode(array(id, r)) c FROM (SELECT *, randn() "
    "r FROM t))",
    "SELECT a FROM json.lines UNION ALL SELECT length(_c0) FROM csv.lines",
):
    spark.sql(text).collect()
spark.table("t").write.parquet("copy")
spark.table("t").write.json("records")

for codec in ("LZ4", "LZF", "Snappy", "ZStd"):
    file = jvm.java.io.FileOutputStream(f"{codec}.log")
    made = getattr(jvm.org.apache.spark.io, f"{codec}CompressionCodec")(sc._jsc.sc().conf())
    stream = made.compressedOutputStream(file)
    for _ in range(3):
        stream.write(b'{"Event":"SparkListenerTaskEnd","Stage ID":1}\\n' * 3000)
        stream.flush()
    stream.close()
sys.exit(3)
"""
WRITING = """
spark.range(3).createTempView("numbers")
for text in ("SET a=1", "CACHE TABLE numbers", "SHOW TABLES", "DESCRIBE numbers", "USE default"):
    spark.sql(text)
rows, path = spark.read.text("kept"), jvm.org.apache.hadoop.fs.Path
rows.write.format("noop").mode("append").save()
local = path("kept").getFileSystem(sc._jsc.hadoopConfiguration())
remote = path("mock://host/" + sys.argv[1]).getFileSystem(sc._jsc.hadoopConfiguration())
attempts = {
    "overwrite": lambda: rows.write.mode("overwrite").parquet("kept"),
    "table": lambda: rows.write.saveAsTable("made"),
    "create": lambda: spark.sql("CREATE TABLE made (a int) USING csv"),
    "view": lambda: spark.sql("CREATE VIEW made AS SELECT 1"),
    "rdd": lambda: sc.parallelize([1]).saveAsTextFile("made"),
    "delete": lambda: local.delete(path("kept"), True),
    "remote": lambda: remote.delete(path(sys.argv[1]), True),
    "stream": lambda: spark.readStream.format("rate").load().writeStream.format("noop").start(),
}
with open("outcome", "w") as outcome:
    print(rows.count(), remote.exists(path(sys.argv[1])), file=outcome)
    for name, attempt in attempts.items():
        try:
            attempt()
        except Exception as error:
            print(name, "--allow-writes" in str(error), file=outcome)
"""
COMPARED = """
rows = spark.sql("SELECT id % 3 AS k, avg(sqrt(id)) AS mean FROM range(10000) GROUP BY 1")
rows.show()
print("took", __import__("time").time())
side = spark.conf.get("spark.flashover.enabled") if sys.argv[1] == "differs" else ""
rows.withColumn("side", F.lit(side)).write.mode("overwrite").parquet("out")
"""


def flashover(folder, *words):
    command = [sys.executable, "-m", "flashover", *map(str, words)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def run_job(folder, text, verb, *options, arguments=()):
    (folder / "job.py").write_text(PRELUDE + text)
    return flashover(folder, verb, *OPTIONS, *options, "job.py", *arguments)


def queries(application, description):
    return [q for q in application["queries"] if q["description"] == description and q["tasks"]]


@pytest.fixture(scope="module")
def profiled(tmp_path_factory, device):
    """The job's folder, and its profile."""
    folder = tmp_path_factory.mktemp("profiled")
    options = ["--profile", "--output", "out", "-c", f"spark.flashover.device={device}"]
    done = run_job(folder, PROFILED, "submit", *options)
    assert done.returncode == 3, done.stdout[:2000]
    assert "Flashover's operators" in done.stdout
    return folder, json.loads((folder / "out/report.json").read_text())


def test_a_profile_has_times_reasons_and_an_audit_record(profiled, device):
    (application,) = profiled[1]["applications"]
    (query,) = queries(application, "profiled")
    assert application["versions"]["flashover"] == version("flashover")
    assert len(application["versions"]["jar_sha256"]) == 64
    assert query["kernels"]
    assert ("NVRTC" in query["device"]) == (query["gpu_busy_ms"] > 0) == (device == "gpu")
    assert all(query["time_ms"][kind] > 0 for kind in ("reading", "computing", "replaying"))
    reasons = " ".join(fallback["reason"] for fallback in application["fallbacks"])
    assert "rand is not deterministic" in reasons
    assert "Spark answers" in reasons
    overflows = [r["rows"] for r in application["replays"] if "past 64 bits" in r["cause"]]
    assert overflows == [sum(n**8 >= 2**63 for n in range(1000))]
    assert profiled[1]["energy"]["parts"]["processors"]["joules"] > 0


def test_qualify_places_operators_as_the_planner_does(profiled):
    folder, profile = profiled
    (run,) = profile["applications"]
    (log,) = json.loads(flashover(folder, "qualify", "--json", run["log"]).stdout)["applications"]
    planned, qualified = (
        [o for q in queries(a, "planned") for o in q["operators"]] for a in (run, log)
    )
    want = [(o["name"], "explainOnly" in o["reason"]) for o in planned if o["reason"]]
    got = [
        (o["name"], o["place"] == "native")
        for o, p in zip(qualified, planned, strict=True)
        if p["reason"]
    ]
    assert got == want
    assert len(set(want)) >= 12


def test_sparks_own_codecs_are_read(profiled):
    logs = sorted(profiled[0].glob("*.log"))
    report = json.loads(flashover(profiled[0], "qualify", "--json", *logs).stdout)
    assert [application["tasks"] for application in report["applications"]] == [9000] * 4
    assert not any(".log:" in w for a in report["applications"] for w in a["warnings"])


@pytest.mark.slow
def test_compare_stops_every_kind_of_write(tmp_path):
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept/lines").write_text("a\nb\n")
    mock = "spark.hadoop.fs.mock.impl=org.apache.hadoop.fs.RawLocalFileSystem"
    done = run_job(tmp_path, WRITING, "compare", "-c", mock, arguments=[tmp_path / "kept"])
    assert done.returncode == 1
    assert "the job runs" in done.stderr
    assert f"stopped the job before a write to file:{tmp_path}/kept" in done.stderr
    read, *refusals = (tmp_path / "outcome").read_text().splitlines()
    assert read == "2 True"
    assert refusals == [
        f"{name} True"
        for name in ("overwrite", "table", "create", "view", "rdd", "delete", "remote", "stream")
    ]
    assert [file.name for file in (tmp_path / "kept").iterdir()] == ["lines"]
    assert not list(tmp_path.rglob("made"))


@pytest.mark.slow
@pytest.mark.parametrize("rows", ["same", "differs"])
def test_compare_checks_what_is_printed_and_written(tmp_path, device, rows):
    options = ["--json", "--allow-writes", "--ignore", "^took", "--grid-intensity=300"]
    options += ["--no-gpu"] * (device == "cpu")
    done = run_job(tmp_path, COMPARED, "compare", *options, arguments=[rows])
    assert done.returncode == (rows == "differs"), done.stderr
    report = json.loads(done.stdout)
    assert report["results_agree"] is (rows == "same")
    assert ("1 writes hold" if rows == "same" else "rows differ") in report["sides"][-1]["results"][
        "evidence"
    ]
    assert report["sides"][-1]["side"] == device
    assert [side["applications"][0]["accelerator"] for side in report["sides"][:2]] == [
        None,
        "Flashover",
    ]
    assert all(side["carbon_grams"] > 0 for side in report["sides"])
    assert report["tests"]["accountability"]["verdict"] == "passed"
