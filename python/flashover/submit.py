"""Command lines for spark-submit."""

import os
from collections.abc import Mapping
from pathlib import Path

from flashover.installation import spark_home
from flashover.settings import CLASS_PATH, JARS, SubmitArguments, with_flashover


def submit_command(
    arguments: SubmitArguments, settings: Mapping[str, str] | None = None
) -> list[str]:
    """The user's own command line, with our options after theirs, where the last one counts."""
    added = []
    for key, value in {**with_flashover(arguments.settings()), **(settings or {})}.items():
        option = {JARS: "--jars", CLASS_PATH: "--driver-class-path"}.get(key)
        added += [option, value] if option else ["--conf", f"{key}={value}"]
    return [str(_program()), *arguments.head, *added, *arguments.application]


def spark_environment() -> dict[str, str]:
    return {**os.environ, "SPARK_HOME": str(_program().parents[1])}


def _program() -> Path:
    program = spark_home() / "bin/spark-submit"
    if not os.access(program, os.X_OK):
        raise FileNotFoundError(f"{program} is not a program: check SPARK_HOME")
    return program
