"""The jars of tests/jvm, which are compiled on first use and kept in build/jars."""

import runpy
from pathlib import Path

import flashover

SOURCES = Path(__file__).with_name("jvm")
compiled = runpy.run_path(str(SOURCES.parents[1] / "bench/jars.py"))["compiled"]


def jar_of(*names, against=()):
    path = [str(jar) for jar in (flashover.jar_path(), *against)]
    return compiled([SOURCES / name for name in names], against=path)


def main_jar():
    """One jar for all that runs by default, since the Scala compiler is slow to start."""
    scala = ("Differential", "Values", "Language", "Refused", "Jobs")
    return jar_of(*(f"{name}.scala" for name in scala), "JavaCases.java", "Aliasing.java")
