"""The `flashover` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from flashover.doctor import doctor
from flashover.installation import jar_path, spark_home
from flashover.settings import CLASS_PATH, JARS, SubmitArguments, with_flashover


def submit_command(words: Sequence[str]) -> list[str]:
    """The user's own command line, with our options after theirs, where the last one counts."""
    arguments = SubmitArguments.parse(words)
    added = []
    for key, value in with_flashover(arguments.settings()).items():
        option = {JARS: "--jars", CLASS_PATH: "--driver-class-path"}.get(key)
        added += [option, value] if option else ["--conf", f"{key}={value}"]
    program = str(spark_home() / "bin/spark-submit")
    return [program, *arguments.head, *added, *arguments.application]


def _submit(words: Sequence[str]) -> NoReturn:
    command = submit_command(words or ["--help"])
    if not os.access(command[0], os.X_OK):
        raise FileNotFoundError(f"{command[0]} is not a program: check SPARK_HOME")
    os.execve(command[0], command, {**os.environ, "SPARK_HOME": str(spark_home())})


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="flashover", description="Spark on a GPU or the CPU.")
    parser.add_argument("--version", action="version", version=f"flashover {version('flashover')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("submit", help="spark-submit with Flashover; takes the same arguments")
    commands.add_parser("jar-path", help="print the path of the plugin's jar")
    commands.add_parser("doctor", help="check this machine, and say how to fix what is missing")
    return parser


def main() -> int:
    try:
        if sys.argv[1:2] == ["submit"]:  # every later word is Spark's, even --help
            _submit(sys.argv[2:])
        if _parser().parse_args().command == "doctor":
            return doctor()
        print(jar_path())
    except OSError as error:
        print(f"flashover: {error}", file=sys.stderr)
        return 1
    return 0
