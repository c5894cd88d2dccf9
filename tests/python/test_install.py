"""Installing outside the checkout, and the benchmark. Each takes minutes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from flashover.installation import spark_home

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.mark.parametrize("source", [ROOT, f"git+file://{ROOT}"], ids=["folder", "git URL"])
def test_a_wheel_works_in_a_new_environment(source, tmp_path):
    programs = tmp_path / "venv/bin"
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    run(programs / "pip", "install", "--no-deps", *tmp_path.glob("flashover-*-py3-none-*.whl"))

    assert run(programs / "flashover", "jar-path").startswith(str(tmp_path))
    environment = os.environ | {"SPARK_HOME": str(spark_home())}
    assert "will run on the" in run(programs / "flashover", "doctor", env=environment, cwd=tmp_path)


def test_the_benchmark_gets_one_answer_from_both_sides(tmp_path):
    run(sys.executable, ROOT / "bench/make_data.py", tmp_path, "1", "--logs-only")
    options = ["--only", "logs_regex", "--runs", "0", "--show", "1"]
    printed = run(sys.executable, ROOT / "bench/run.py", tmp_path, *options)
    assert "/favicon.png" in printed
    assert "the same answer" in printed
