"""TPC-H and TPC-DS give stock Spark's answers. They need the extra `tpc`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARK = Path(__file__).resolve().parents[2] / "bench/tpc.py"


@pytest.mark.slow
@pytest.mark.parametrize(("suite", "native"), [("tpch", "22 of 22"), ("tpcds", "102 of 103")])
def test_the_answers_are_sparks(device, suite, native):
    pytest.importorskip("duckdb", reason="the extra `tpc` is not installed")
    options = [
        "--sides",
        f"stock,{device}",
        "--runs",
        "0",
        "--conf",
        "spark.flashover.minInputBytes=0",
    ]
    done = subprocess.run(
        [sys.executable, BENCHMARK, suite, "1", *options], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr[-2000:]
    assert re.search(f"{native} are wholly native", done.stdout), done.stdout
