"""Ranks an application's UDFs and, given their code, asks the compiler whether it takes them."""

import functools
import json
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from flashover.insight import native
from flashover.insight.application import operators
from flashover.insight.native import InsightError, Json, encoded
from flashover.insight.progress import warn
from flashover.insight.slices import UnknownError, source_files
from flashover.insight.sources import Definition, Source
from flashover.installation import jar_path
from flashover.settings import SubmitArguments
from flashover.submit import spark_environment, submit_command

_TYPES = (
    "boolean",
    "tinyint",
    "smallint",
    "int",
    "bigint",
    "float",
    "double",
    "string",
    "binary",
    "date",
)
_JAR_CHECK = "dev.flashover.audit.JarCheck"
_GUESSES = ("string", "bigint", "double")
_JSON_NAMES = {"tinyint": "byte", "smallint": "short", "int": "integer", "bigint": "long"}


class Verdict(NamedTuple):
    compiles: bool | None
    reason: str = ""


class UdfCode:
    def __init__(self, paths: Sequence[Path]) -> None:
        files = source_files(paths, [".py"])
        self._jars = [file for file in files if file.suffix == ".jar"]
        if bad := next((jar for jar in self._jars if not zipfile.is_zipfile(jar)), None):
            raise InsightError(f"{bad} is not a jar")
        self._sources = [Source(file) for file in files if file.suffix != ".jar"]

    def judge(self, application: Json) -> dict[str, Verdict]:
        """By name, from each UDF's first call."""
        verdicts: dict[str, Verdict] = {}
        for query, operator in operators(application):
            for call in operator["calls"]:
                if call["place"] == "unknown" and call["name"] not in verdicts:
                    verdicts[call["name"]] = self._judge(call, query)
        return verdicts

    def _judge(self, call: Json, query: Json) -> Verdict:
        is_python, name = call["kind"] == "python_udf", call["name"].removeprefix("UDF:")
        if not (self._sources if is_python else self._jars):
            wanted = "source" if is_python else "jar"
            return Verdict(None, f"a log holds no bytecode; give its {wanted} with --udfs")
        try:
            if is_python:
                types = argument_types(call["arguments"], query)
                found = {_try(d, types) for file in self._sources for d in file.definitions(name)}
            else:
                found = {
                    Verdict(u["compiles"], u["reason"]) for u in self._in_jars if name in u["names"]
                }
        except UnknownError as error:
            return Verdict(None, str(error))
        if len({verdict.compiles for verdict in found}) == 1:
            return min(found)
        doubts = sorted(verdict.reason for verdict in found if not verdict.compiles)
        return Verdict(
            None, f"of several by that name, {doubts[0]}" if found else "it is not in that code"
        )

    @functools.cached_property
    def _in_jars(self) -> list[Json]:
        """Only the JVM can lift these, so this starts one, without a Spark session."""
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "verdicts")
            words = ["--class", _JAR_CHECK, jar_path(), str(out), *map(str, self._jars)]
            command = submit_command(SubmitArguments.parse(words))
            done = subprocess.run(command, capture_output=True, env=spark_environment())
            if not out.exists():
                why = re.search(
                    r".*(Exception|Error|JAVA_HOME).*|$", done.stderr.decode(errors="replace")
                )
                warn(f"the jars could not be checked: {why and why[0]}")
            return list(json.loads(out.read_bytes())) if out.exists() else []


def split_list(text: str) -> Iterator[str]:
    """At the commas that no bracket holds."""
    depth, start = 0, 0
    for mark in re.finditer(r"[(<\[]|[)>\]]|,", text.replace(" < ", "   ").replace(" > ", "   ")):
        depth += (mark[0] in "(<[") - (mark[0] in ")>]")
        if mark[0] == "," and depth == 0:
            yield text[start : mark.start()].strip()
            start = mark.end()
    yield text[start:].strip()


def argument_types(arguments: str, query: Json) -> list[str | None]:
    """A log has the types of the columns that scans read, and marks a bigint with L."""
    schemas = (
        o["schema"].removeprefix("struct<")[:-1] for o in query["operators"] if "schema" in o
    )
    columns = dict(field.partition(":")[::2] for schema in schemas for field in split_list(schema))

    def type_of(argument: str) -> str | None:
        if column := re.fullmatch(r"([^(]*)#\d+(L?)", argument):
            return "bigint" if column[2] else columns.get(column[1])
        cast = re.fullmatch(r"cast\(.* as (\w+)\)", argument)
        return cast[1] if cast else None

    return [name if name in _TYPES else None for name in map(type_of, split_list(arguments))]


def _try(udf: Definition, known: list[str | None]) -> Verdict:
    reasons = {
        _refusal(udf, [name or guess for name in known])
        for guess in _GUESSES[: 1 if all(known) else None]
    }
    if "" in reasons:
        return Verdict(True, "" if all(known) else "with a guess at its arguments' types")
    return Verdict(False if len(reasons) == 1 else None, min(reasons))


def _refusal(udf: Definition, types: list[str]) -> str:
    """As the planner would ask, of a segment that only calls the UDF."""
    from flashover.lift import lift  # which is slow to import

    result = udf.result if udf.result in _TYPES else "string"
    if udf.takes_series:
        if udf.result not in _TYPES:
            raise UnknownError("it is a pandas UDF whose result is not a plain type")
        from flashover.lift.series import Signature, lift_series

        *arguments, returned = (_JSON_NAMES.get(name, name) for name in (*types, result))
        signature = Signature(arguments, returned, [False] * len(types), iterates=udf.iterates)
        unit = lift_series([udf.function], signature).unit
    else:
        unit = lift(udf.function)
    columns = " ".join(f"(column {at})" for at in range(len(types)))
    options = f"(with {unit.text} (kind {'arrow' if udf.takes_series else 'pickle'}))"
    segment = (
        f"(segment (types {' '.join(types)}) (output (call PythonUDF {result} {options} "
        f"{columns})))"
    )
    try:
        native.call("fo_check", encoded(segment))
    except InsightError as reason:
        return str(reason)
    return ""


def rank_udfs(application: Json, verdicts: dict[str, Verdict]) -> list[Json]:
    udfs: dict[tuple[str, str], Json] = {}
    for _, operator in operators(application):
        for call in operator["calls"]:
            if call["kind"] == "function":
                continue
            compiles, reason = verdicts.get(call["name"], Verdict(False, operator["reason"] or ""))
            udf = udfs.setdefault(
                (call["name"], call["kind"]),
                {
                    "name": call["name"],
                    "kind": call["kind"],
                    "estimated_time_ms": 0,
                    "reason": reason,
                    "compiles": {True: "yes", False: "no", None: "unknown"}[compiles],
                },
            )
            udf["estimated_time_ms"] = round(
                udf["estimated_time_ms"] + call["estimated_time_ms"], 3
            )
    return sorted(udfs.values(), key=lambda udf: -udf["estimated_time_ms"])
