"""The language, on written cases and on random programs, under every Python that is installed."""

import glob
import os
import shutil
import subprocess
import sys

import pytest

from flashover.lift.bytecode import VERSIONS
from udf import language_cases, programs, reference
from udf.native import ROOT


def interpreter(version):
    name = "python{}.{}".format(*version)
    if version == sys.version_info[:2]:
        return sys.executable
    managed = glob.glob(os.path.expanduser(f"~/.pyenv/versions/*/bin/{name}"))
    return managed[0] if managed else shutil.which(name) or pytest.skip(f"{name} is not installed")


def run_module(version, *arguments):
    path = os.pathsep.join(str(ROOT / folder) for folder in ("python", "tests"))
    command = [interpreter(version), "-m", *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


each_version = pytest.mark.parametrize("version", VERSIONS, ids="{0[0]}.{0[1]}".format)


@each_version
def test_cases(version):
    run_module(version, "udf.language_cases")


@pytest.mark.smoke
def test_cases_as_optimized_code():
    chosen = (language_cases.handlers, language_cases.generators, language_cases.closures)
    language_cases.check(chosen)


@each_version
@pytest.mark.parametrize("count", [2, pytest.param(200, marks=pytest.mark.slow)])
def test_random_programs(version, count):
    run_module(version, programs.__name__, 1000 * version[1], count)


def test_reference_is_current():
    assert reference.PAGE.read_text() == reference.current_page(), "run python -m udf.reference"
