"""One Spark session with Flashover for all tests. `--device` says where its kernels run."""

import ctypes
import logging
import os
import sys
import tempfile
from pathlib import Path

import pytest

import flashover

pytest.register_assert_rewrite("compare")

from compare import since  # noqa: E402

EMULATOR = Path(__file__).resolve().parent.parent / "build/release/emulator"


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu", choices=["cpu", "gpu", "emulator"])
    parser.addoption("--slow", action="store_true", help="add the long tests; optimize kernels")
    parser.addoption("--seed", type=int, default=0, help="the first seed of the random queries")
    parser.addoption("--seconds", type=int, default=0, help="how long to run random queries")


def pytest_configure(config):
    """Set here so that the JVMs and scripts that tests start see the same."""
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ["PYSPARK_PYTHON"] = sys.executable
    # In short tests, the optimizing JIT and a parallel collector cost more than they give.
    for options in ("SPARK_LAUNCHER_OPTS", "SPARK_SUBMIT_OPTS"):
        os.environ.setdefault(options, "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    # Kernels that see only a few rows would stay drafts; the long tests check the optimized ones.
    level = "-O2" if config.getoption("slow") else "-O0"
    os.environ.setdefault("FLASHOVER_COMPILER", f'sh\n-c\nexec cc "$@" {level}\ncc')
    if config.getoption("device") == "emulator":
        os.environ["LD_LIBRARY_PATH"] = str(EMULATOR)
        os.environ["FLASHOVER_NVRTC"] = str(EMULATOR / "libnvrtc.so.13")
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ["FO_EMULATOR_DOWNLOADS"] = f"{folder.name}/downloads"
        ctypes.CDLL(EMULATOR / "libcuda.so.1")  # this process began without that path


def pytest_runtest_setup(item):
    for marker in item.iter_markers("since"):
        if not since(*marker.args):
            pytest.skip(f"needs Spark {marker.args[0]}")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("slow"):
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def device(pytestconfig):
    """The value of spark.flashover.device: "cpu" or "gpu"."""
    return "cpu" if pytestconfig.getoption("device") == "cpu" else "gpu"


@pytest.fixture(scope="session")
def emulator():
    """The folder of the stand-in libcuda.so.1 and libnvrtc.so.13."""
    return EMULATOR


@pytest.fixture(scope="session")
def spark(device, tmp_path_factory):
    from pyspark.sql import SparkSession

    scratch = tmp_path_factory.mktemp("spark")
    settings = {
        "spark.flashover.device": device,
        "spark.flashover.minInputBytes": 0,
        "spark.flashover.cacheDir": str(scratch / "kernels"),
        "spark.sql.ansi.enabled": True,  # as from Spark 4.0
        "spark.sql.legacy.timeParserPolicy": "CORRECTED",  # likewise
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": 3,
        "spark.sql.warehouse.dir": str(scratch / "warehouse"),
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
    }
    builder = SparkSession.builder.master("local[2]").config(map=settings)
    with flashover.configure(builder).getOrCreate() as session:
        # Both sides log a stack trace for each error that a test expects.
        session.sparkContext.setLogLevel("OFF")
        for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
            logging.getLogger(name).disabled = True
        yield session


@pytest.fixture(scope="session")
def table(spark, tmp_path_factory):
    """table(schema, rows): the rows read back from Parquet, where no optimizer can fold them."""
    paths = {}

    def read(schema, rows):
        key = repr((schema, rows))
        if key not in paths:
            path = str(tmp_path_factory.mktemp("table"))
            spark.createDataFrame(list(rows), schema).write.mode("overwrite").parquet(path)
            paths[key] = path
        return spark.read.schema(schema).parquet(paths[key])

    return read
