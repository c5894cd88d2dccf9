"""The `flashover` command, run as a user runs it."""

import os
import re
import subprocess
import sys
import zipfile

import pytest

from flashover import jar_path
from flashover.installation import spark_home

JAVA_JOB = """
import org.apache.spark.api.plugin.*;
import org.apache.spark.sql.*;

public class Job implements SparkPlugin {
    public DriverPlugin driverPlugin() {
        System.out.println("the user's plugin started");
        return null;
    }

    public ExecutorPlugin executorPlugin() { return null; }

    public static void main(String[] args) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        Dataset<Row> odd = spark.read().parquet(args[0]).filter("n % 2 = 1");
        System.out.println("rows " + odd.collectAsList() + ", arguments " + args[1] + args[2]);
        System.out.println(odd.queryExecution().executedPlan());
        spark.stop();
    }
}
"""

CONFIGURED_JOB = """
import sys
import flashover
from pyspark.sql import SparkSession

spark = flashover.configure(SparkSession.builder).getOrCreate()
odd = spark.read.parquet(sys.argv[1]).filter("n % 2 = 1")
print("rows", [row.n for row in odd.collect()], odd._jdf.queryExecution().executedPlan())
"""

OPTIONS = ["--master", "local[1]", "-c", "spark.flashover.minInputBytes=0"]
OPTIONS += ["-c", "spark.ui.enabled=false", "--driver-java-options", "-XX:TieredStopAtLevel=1"]


def flashover(*words, **environment):
    command = [sys.executable, "-m", "flashover", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.fixture
def numbers(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.table({"n": [1, 2, 3]}), tmp_path / "numbers.parquet")
    return tmp_path / "numbers.parquet"


def test_the_jar_holds_a_library_that_exports_only_its_api_and_needs_only_glibc_2_28(tmp_path):
    assert flashover("jar-path").stdout == jar_path() + "\n"
    with zipfile.ZipFile(jar_path()) as jar:
        library = jar.extract("dev/flashover/linux-x86_64/libflashover.so", tmp_path)
    listing = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True)
    names = {line.split()[-1] for line in listing.splitlines()}
    assert "fo_step" in names
    assert "fo_arena_alloc" not in names
    assert all(name.startswith(("fo_", "Java_", "JNI_")) for name in names)
    needs = subprocess.check_output(["objdump", "--dynamic-syms", library], text=True)
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", needs))) <= 28


def test_submit_runs_a_jar_with_the_users_own_plugin(tmp_path, numbers):
    (tmp_path / "Job.java").write_text(JAVA_JOB)
    (tmp_path / "job.conf").write_text("spark.plugins Job\n")
    subprocess.run(["javac", "-cp", f"{spark_home()}/jars/*", "Job.java"], cwd=tmp_path, check=True)
    with zipfile.ZipFile(tmp_path / "job.jar", "w") as jar:
        jar.write(tmp_path / "Job.class", "Job.class")

    options = [*OPTIONS, "--properties-file", tmp_path / "job.conf", "--class", "Job"]
    done = flashover("submit", *options, tmp_path / "job.jar", numbers, "--conf", " a b")
    assert done.returncode == 0, done.stderr
    assert "the user's plugin started" in done.stdout
    assert "rows [[1], [3]], arguments --conf a b" in done.stdout
    assert "Flashover" in done.stdout


@pytest.mark.slow
def test_configure_works_in_a_jvm_that_started_without_the_jar(tmp_path, numbers):
    (tmp_path / "job.py").write_text(CONFIGURED_JOB)
    command = [spark_home() / "bin/spark-submit", *OPTIONS, tmp_path / "job.py", numbers]
    environment = os.environ | {"SPARK_HOME": str(spark_home())}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert "rows [1, 3]" in done.stdout, done.stdout + done.stderr
    assert "Flashover" in done.stdout


def test_submit_names_a_spark_that_is_missing(tmp_path):
    done = flashover("submit", "job.py", SPARK_HOME=str(tmp_path))
    assert (done.returncode, done.stdout) == (1, "")
    assert "check SPARK_HOME" in done.stderr


CANDIDATE = "--args a:int --returns int --sql a"


@pytest.mark.parametrize(
    ("words", "environment", "message"),
    [
        ("submit --help", {"SPARK_HOME": "nowhere"}, "--profile"),
        ("migrate skill --help", {}, "usage: flashover migrate skill"),
        ("qualify log --output job.py", {}, "cannot write in the folder job.py: it is a file"),
        ("compare --allow-write job.py", {}, "job.py was read as the value of --allow-write"),
        ("migrate accept absent", {}, "there is no such folder"),
        ("verify absent", {}, "absent is no folder"),
        ("verify job.py:f --c .", {}, "Could not check: .: Is a directory"),
        (f"verify job.py:f {CANDIDATE}", {"SPARK_HOME": "nowhere"}, "check SPARK_HOME"),
        (f"verify job.py:f {CANDIDATE}", {"JAVA_HOME": "nowhere"}, "nowhere/bin/java: "),
    ],
)
def test_help_and_mistakes_name_their_subject(tmp_path, monkeypatch, words, environment, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "job.py").touch()
    done = flashover(*words.split(), **environment)
    assert message in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def doctor(emulator, **environment):
    card = {"LD_LIBRARY_PATH": str(emulator), "FLASHOVER_NVRTC": f"{emulator}/libnvrtc.so.13"}
    done = flashover("doctor", **card | environment)
    findings = {line[:12].strip(): line[12:] for line in done.stdout.splitlines()}
    return done, findings


def test_doctor_runs_a_kernel_on_each_device(emulator):
    done, findings = doctor(emulator)
    assert done.returncode == 0, done.stdout + done.stderr
    for subject in ("Java", "Spark", "CPU", "CPU kernel", "GPU", "GPU kernel"):
        assert findings[subject].startswith("ok"), done.stdout
    assert "Emulated GPU" in findings["GPU"]
    assert done.stdout.endswith("will run on the GPU.\n")


def test_doctor_is_content_with_the_cpu(emulator):
    done, findings = doctor(emulator, FO_EMULATOR_NO_DEVICE="1")
    assert done.returncode == 0
    assert findings["GPU"].startswith("missing")
    assert done.stdout.endswith("will run on the CPU.\n")


def test_doctor_says_how_to_get_what_is_missing(emulator, tmp_path):
    nowhere = dict.fromkeys(("JAVA_HOME", "SPARK_HOME"), str(tmp_path))
    done, findings = doctor(emulator, FLASHOVER_COMPILER="no-such-cc", **nowhere)
    assert done.returncode == 1
    assert "Install a JDK" in findings["Java"]
    assert "pip install 'pyspark" in findings["Spark"]
    assert findings["CPU"].startswith("missing")
    assert "no-such-cc" in findings["CPU"]
