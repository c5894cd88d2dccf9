"""The `flashover` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from flashover.doctor import doctor
from flashover.insight import compare, output, profile, qualify
from flashover.insight.formats import fault
from flashover.insight.native import InsightError
from flashover.installation import LINES, jar_path
from flashover.packing import pack_compilers
from flashover.rewrites import acceptance, migrate, prompts, server, speed, verify
from flashover.settings import SubmitArguments
from flashover.submit import spark_environment, submit_command

_INTERRUPTED = 130
_USAGE_WITH_JOB = "%(prog)s [OPTION...] [SPARK-SUBMIT'S OPTION...] JOB [ARGUMENT...]"
_MIGRATE_STEPS = {"accept": acceptance, "bench": speed, "serve": server}


def _split(
    parser: argparse.ArgumentParser, words: Sequence[str]
) -> tuple[list[str], SubmitArguments]:
    """Our options may stand anywhere among Spark's, before the job's name."""
    actions = {name: action for action in parser._actions for name in action.option_strings}
    ours: list[str] = []
    sparks: list[str] = []
    rest = list(words)
    while rest and rest[0].startswith("-"):
        name, equals, _ = rest[0].partition("=")
        if name in actions:
            count = 1 if equals or actions[name].nargs == 0 else 2
        else:
            count = 1 if len(SubmitArguments.parse([rest[0], "value"]).head) == 1 else 2
        (ours if name in actions else sparks).extend(rest[:count])
        del rest[:count]
    return ours, SubmitArguments.parse([*sparks, *rest])


def _submit(words: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="flashover submit",
        usage=_USAGE_WITH_JOB,
        description="Runs spark-submit with Flashover added to its plugins, jars and class path.",
        epilog="The last four need --profile. All of spark-submit's own options follow.",
        add_help=False,
    )
    parser.add_argument("--profile", action="store_true", help="report where the run's time went")
    output.add_options(parser)
    ours, arguments = _split(parser, words or ["--help"])
    if not {"--help", "-h"}.isdisjoint(dict(arguments.options)):
        print(parser.format_help(), flush=True)
        ours = []
    options = parser.parse_args(ours)
    if not ours:
        command = submit_command(arguments)
        os.execve(command[0], command, spark_environment())
    if not options.profile:
        raise InsightError(f"{ours[0]} is for the report of --profile")
    return profile.submit(options, arguments)


def _compare(words: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="flashover compare", usage=_USAGE_WITH_JOB, description=compare.__doc__
    )
    compare.add_options(parser)
    ours, arguments = _split(parser, words or ["--help"])
    return compare.run(parser.parse_args(ours), arguments)


def _migrate(words: Sequence[str]) -> int:
    if words[:1] == ["skill"]:
        purpose = "Prints a SKILL.md, which teaches a coding agent the steps of a migration."
        parser = argparse.ArgumentParser("flashover migrate skill", description=purpose)
        parser.parse_args(words[1:])
        print(prompts.SKILL.read_text("utf-8"), end="")
        return 0
    name = words[0] if words and words[0] in _MIGRATE_STEPS else ""
    step = _MIGRATE_STEPS.get(name, migrate)
    parser = argparse.ArgumentParser(f"flashover migrate {name}".strip(), description=step.__doc__)
    step.add_options(parser)
    return int(step.run(parser.parse_args(words[bool(name) :] or ["--help"] * (not name))))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="flashover", description="Spark on a GPU or the CPU.")
    parser.add_argument("--version", action="version", version=f"flashover {version('flashover')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str, description: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=description or summary)

    add("submit", "spark-submit with Flashover; --profile also reports on the run")
    add("jar-path", "print the path of the plugin's jar").add_argument(
        "--spark", choices=LINES, help="the line of Spark; by default, this machine's"
    )
    add("doctor", "check this machine, and say how to fix what is missing")
    add("pack-compilers", "pack both compilers for executors that have none").add_argument(
        "archive", type=Path, help="the .tar.gz to write, for spark-submit's --archives"
    )
    qualify.add_options(
        add("qualify", "estimate from event logs what jobs would gain", qualify.__doc__)
    )
    profile.add_options(
        add("profile", "explain a run with Flashover from its event log", profile.__doc__)
    )
    add("compare", "run a job on Spark, the CPU and the GPU; measure time and energy")
    add("migrate", "find the UDFs that do not compile, and have them rewritten")
    verify.add_options(add("verify", "check a rewrite of a UDF", verify.__doc__))
    return parser


def _run(words: Sequence[str]) -> int:
    if words[:1] == ["submit"]:
        return _submit(words[1:])
    if words[:1] == ["compare"]:
        return _compare(words[1:])
    if words[:1] == ["migrate"]:
        return _migrate(words[1:])
    options = _parser().parse_args(words)
    if options.command == "jar-path":
        print(jar_path(options.spark))
        return 0
    if options.command == "pack-compilers":
        print(pack_compilers(options.archive))
        return 0
    if options.command == "verify":
        return verify.run(options)
    if options.command == "doctor":
        return doctor()
    return qualify.run(options) if options.command == "qualify" else profile.run(options)


def main() -> int:
    try:
        return _run(sys.argv[1:])
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # as under `head`; Python would complain again as it flushes
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (OSError, InsightError) as error:
        print(f"flashover: {fault(error)}", file=sys.stderr)
        return 1
