"""Prints docs/jvm-library.md, from the tables of the compiler in the jar that was last built."""

import subprocess
from pathlib import Path

import pyspark

import flashover

INTRODUCTION = """\
# The libraries of JVM UDFs

Flashover compiles a library's own bytecode along with [your function](jvm.md), so most methods need
no entry here. This page lists the exceptions, and is the output of
`python scripts/jvm_reference.py`.

A replaced method is Flashover's version of one that is native, keeps a cache, or is too large to
inline. Some have only their common overloads; `explain` names a call that does not compile."""


def main() -> None:
    path = f"{flashover.jar_path()}:{Path(pyspark.__file__).with_name('jars')}/*"
    command = ["java", "-cp", path, "dev.flashover.lift.Reference"]
    print(INTRODUCTION, subprocess.check_output(command, text=True), sep="\n", end="")


if __name__ == "__main__":
    main()
