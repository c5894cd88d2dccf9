"""Runs the tests in with_jars/, each file in a Spark of its own with the real jars."""

import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from flashover.installation import spark_version

pytestmark = pytest.mark.slow

HERE = Path(__file__).resolve().parent
JARS = HERE.parents[1] / "build/test-jars"
KEY, SECRET = "flashover", "not-a-secret"

DELTA = {
    "3.5": "io.delta:delta-spark_2.12:3.3.2",
    "4.0": "io.delta:delta-spark_2.13:4.0.0",
    "4.1": "io.delta:delta-spark_4.1_2.13:4.4.1",
}
ICEBERG = {
    "3.4": "org.apache.iceberg:iceberg-spark-runtime-3.4_2.12:1.4.3",
    "3.5": "org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.6.1",
    "4.0": "org.apache.iceberg:iceberg-spark-runtime-4.0_2.13:1.10.0",
    "4.1": "org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.11.0",
}
S3A = {"3.5": "org.apache.hadoop:hadoop-aws:3.3.4", "4.1": "org.apache.hadoop:hadoop-aws:3.4.2"}


def for_this_line(artifacts):
    line = ".".join(spark_version().split(".")[:2])
    return artifacts.get(line) or pytest.skip(f"is not tested on Spark {line}")


def run_tests(pytestconfig, name, artifacts, conf):
    arguments = ["--packages", for_this_line(artifacts), f"--conf=spark.jars.ivy={JARS}"]
    arguments += [f"--conf=spark.jars.ivySettings={HERE}/with_jars/ivysettings.xml"]
    arguments += [f"--conf={key}={value}" for key, value in conf.items()]
    command = [sys.executable, "-m", "pytest", "--tb=short", str(HERE / "with_jars" / name)]
    done = subprocess.run(
        [*command, "--device", pytestconfig.getoption("device")],
        env={**os.environ, "PYSPARK_SUBMIT_ARGS": shlex.join([*arguments, "pyspark-shell"])},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout


def test_delta_lake(pytestconfig):
    conf = {
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.databricks.delta.snapshotPartitions": 1,
    }
    run_tests(pytestconfig, "delta_lake.py", DELTA, conf)


def test_iceberg(pytestconfig, tmp_path):
    conf = {
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.ice": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.ice.type": "hadoop",
        "spark.sql.catalog.ice.warehouse": tmp_path,
        # The vectorized reader of older releases writes past its buffers, with no check.
        "spark.sql.iceberg.vectorization.enabled": str(spark_version() >= "4").lower(),
    }
    run_tests(pytestconfig, "iceberg.py", ICEBERG, conf)


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def s3_port(tmp_path):
    """SeaweedFS, on loopback."""
    if not shutil.which("weed"):
        pytest.skip("needs `weed` on the PATH, from conda-forge's package seaweedfs")
    user = {"name": KEY, "credentials": [{"accessKey": KEY, "secretKey": SECRET}]}
    (users := tmp_path / "users.json").write_text(
        json.dumps({"identities": [{**user, "actions": ["Admin", "Read", "List", "Write"]}]})
    )
    names = [
        f"{part}.port{kind}"
        for part in ("s3", "master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    ports = free_ports(len(names))
    command = ["weed", "server", "-s3", f"-s3.config={users}", f"-dir={tmp_path}"]
    command += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.volumeSizeLimitMB=64"]
    command += ["-master.telemetry=false", "-s3.port.iceberg=0"]
    command += [f"-{name}={port}" for name, port in zip(names, ports, strict=True)]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 90
            while not is_listening(ports[0]):
                assert server.poll() is None and time.monotonic() < deadline, "weed did not start"
                time.sleep(0.2)
            yield ports[0]
        finally:
            server.kill()


def test_s3(pytestconfig, s3_port):
    s3a = {
        "endpoint": f"http://127.0.0.1:{s3_port}",
        "endpoint.region": "us-east-1",
        "path.style.access": "true",
        "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "access.key": KEY,
        "secret.key": SECRET,
    }
    conf = {f"spark.hadoop.fs.s3a.{key}": value for key, value in s3a.items()}
    run_tests(pytestconfig, "s3.py", S3A, conf)
