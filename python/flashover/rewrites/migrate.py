"""Finds the UDFs that do not compile, and has each rewritten, verified and timed for you to review.
Nothing takes effect until you run `flashover migrate accept FOLDER`. There are also
`flashover migrate bench FOLDER`, and for a coding agent `serve` and `skill`."""

import argparse
import sys
import tempfile
from pathlib import Path

from flashover.insight import output
from flashover.insight.formats import duration
from flashover.insight.native import InsightError, Json
from flashover.insight.page import Block, Note, Report, Table
from flashover.insight.progress import warn
from flashover.insight.runs import logging_to, require_client, run_metered
from flashover.insight.slices import source_files
from flashover.rewrites import child, finding
from flashover.rewrites.child import Lab, positive
from flashover.rewrites.climb import Climb, Terms
from flashover.rewrites.models import KEY_VARIABLES, Model, ModelError
from flashover.rewrites.porting import source_of
from flashover.rewrites.scaffold import folder_for
from flashover.settings import SubmitArguments
from flashover.submit import submit_command

_JVM_SOURCES = (".java", ".scala")
_REPORTED = ("id", "original", "verdict", "reason", "time_ms", "arguments", "returns", "is_guessed")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="source files, jars, or their folders")
    add("--list", action="store_true", help="only list the UDFs, and write no folder")
    add(
        "--into",
        type=Path,
        default=Path("rewrites"),
        metavar="DIR",
        help="where each UDF gets its folder (%(default)s)",
    )
    add("--only", action="append", metavar="UDF", help="work on this one, whatever the list says")
    add("--events", action="append", default=[], metavar="LOG", help="rank by this event log")
    add("--sample", action="append", default=[], metavar="UDF=FILE", help="rows of its arguments")
    add("--jar", action="append", default=[], help="a jar that the UDFs' jars need")
    add(
        "--watch",
        nargs=argparse.REMAINDER,
        help="rank by one run of a job; all that follows is spark-submit's",
    )
    model = parser.add_argument_group("the model, which gets the UDFs' source").add_argument
    model("--endpoint", metavar="URL", help="such as http://localhost:8080/v1")
    model("--model", metavar="NAME", help="as the endpoint calls it")
    model("--api", choices=KEY_VARIABLES, default="openai", help="what it speaks (%(default)s)")
    model(
        "--key-env",
        metavar="VARIABLE",
        help=f"holds the key ({' or '.join(KEY_VARIABLES.values())})",
    )
    model(
        "--model-timeout",
        type=positive,
        default=300,
        metavar="SECONDS",
        help="limit of each reply (%(default)s)",
    )
    model(
        "--attempts", type=positive, default=9, metavar="N", help="limit for each UDF (%(default)s)"
    )
    model(
        "--tokens",
        type=positive,
        default=100_000,
        metavar="N",
        help="limit for each UDF (%(default)s)",
    )
    model(
        "--speedup",
        type=float,
        default=3.0,
        metavar="X",
        help="keep trying until a rewrite is this much faster (%(default)s)",
    )
    model("--share-data", action="store_true", help="let it see a failing row of your samples")
    child.add_options(parser)
    output.add_options(parser)


def run(options: argparse.Namespace) -> int:
    key_variable = options.key_env or KEY_VARIABLES[options.api]
    model = _model(options, key_variable)
    terms = Terms(model, options.attempts, options.tokens, options.speedup, options.share_data)
    samples = [sample.partition("=")[::2] for sample in options.sample]
    if bad := [name for name, file in samples if not file or not Path(file).exists()]:
        raise InsightError(f"--sample takes UDF=FILE, and there is no file for {bad[0]}")
    output.prepare(options)
    files, runs = _files_and_runs(options)
    sources = [file for file in files if file.suffix in _JVM_SOURCES]
    jars, status = [str(Path(jar).resolve()) for jar in options.jar], 0
    with Lab(options.timeout, options.memory, [key_variable]) as lab:
        udfs = finding.find(lab, [file for file in files if file not in sources], jars, runs)
        names = {name for udf in udfs if "fingerprints" in udf for name in _names(udf)}
        if unknown := sorted({*(options.only or ()), *dict(samples)} - names):
            raise InsightError(f"there is no UDF {unknown[0]} to work on; --list shows them")
        chosen = [udf for udf in udfs if _is_chosen(udf, options.only) and not options.list]
        for at, udf in enumerate(chosen, 1):
            lab.label = f"{udf['id']} ({at} of {len(chosen)}): "
            udf["source"] = udf.get("source") or source_of(udf, sources)
            own = [file for name, file in samples if name in _names(udf)]
            try:
                udf["rewrite"] = Climb(lab, folder_for(udf, options.into), udf, own, terms).run()
            except InsightError as error:
                warn(f"{udf['id']}: {error}. The same command resumes from here.")
                status = 1
                if isinstance(error, ModelError):
                    break
    if chosen:
        options.html = options.html or options.into / "report.html"
    output.give(_report(udfs), options)
    return status


def _names(udf: Json) -> set[str]:
    return {udf["id"], udf["id"].rpartition(".")[2], *udf["names"]}


def _is_chosen(udf: Json, only: list[str] | None) -> bool:
    if not only:
        return bool(udf["verdict"] == finding.WORTH)
    return "fingerprints" in udf and not _names(udf).isdisjoint(only)


def _model(options: argparse.Namespace, key_variable: str) -> Model | None:
    if bool(options.endpoint) != bool(options.model):
        raise InsightError("a model needs both --endpoint and --model")
    if not options.endpoint:
        return None
    if not options.endpoint.startswith(("http://", "https://")):
        raise InsightError("--endpoint must start with http:// or https://")
    return Model(options.api, options.endpoint, options.model, key_variable, options.model_timeout)


def _files_and_runs(options: argparse.Namespace) -> tuple[list[Path], finding.Runs]:
    paths = list(options.paths)
    if job := options.watch is not None and SubmitArguments.parse(options.watch):
        require_client(job, "--watch")
        given = dict(job.options)
        named = [job.application[0], *given.get("--py-files", "").split(",")]
        paths += [Path(name) for name in named if name.endswith((".py", ".jar"))]
        options.jar += [jar for jar in given.get("--jars", "").split(",") if Path(jar).is_file()]
    if not paths:
        raise InsightError("name source files or jars, or a job after --watch")
    suffixes = (".py", ".jar", *_JVM_SOURCES)
    files = list(dict.fromkeys(file.resolve() for file in source_files(paths, suffixes)))
    if other := [file for file in files if file.suffix not in suffixes]:
        raise InsightError(f"{other[0]} ends in none of {', '.join(suffixes)}")
    files = [file for file in files if options.into.resolve() not in file.parents]
    with tempfile.TemporaryDirectory(prefix="flashover-events-") as logs:
        if job:
            command = submit_command(job, logging_to(Path(logs)))
            if status := run_metered(command, stdout=sys.stderr.buffer).status:
                raise InsightError(f"the job failed, with status {status}")
        return files, finding.Runs(options.events + [logs] * bool(job))


def _report(udfs: list[Json]) -> Report:
    data = [{key: udf.get(key) for key in (*_REPORTED, "rewrite")} for udf in udfs]
    listed = [
        (u["id"], "" if u["time_ms"] is None else duration(u["time_ms"]), u["verdict"], u["reason"])
        for u in udfs
    ]
    worked = [(udf, udf["rewrite"]) for udf in udfs if "rewrite" in udf]
    rows = [
        (
            Path(one["folder"]).name,
            one["kind"] or "",
            ", ".join(f"{device.upper()} {x:.1f}x" for device, x in one["speedups"].items()),
            one["attempts"],
            f"{one['state']}: {one['why']}",
        )
        for _, one in worked
    ]
    blocks: list[Block] = [Note("No UDF was found.")] * (not udfs)
    blocks += [Table("UDFs", ("UDF", "Time", "Verdict", "Why"), listed, len(listed))]
    blocks += [Table("Rewrites", ("Folder", "Kind", "Speed-up", "Tried", "State"), rows, len(rows))]
    for udf, one in worked:
        if udf["is_guessed"] and one["state"] != "accepted":
            blocks += [
                Note(f"its types were a guess; check {one['folder']}/rewrite.json", udf["id"])
            ]
        if one["state"] == "ready for review":
            step = f"read review.diff, then run: flashover migrate accept {one['folder']}"
            blocks += [Note(step, udf["id"])]
    records = [{key: udf.get(key) for key in _REPORTED} | udf.get("rewrite", {}) for udf in udfs]
    return Report("Flashover migration", {"format": 1, "udfs": data}, blocks, records)
