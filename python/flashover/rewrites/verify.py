"""Compares a candidate with the original UDF on Spark. Exits 0 if they agree, 1 with a small row
on which they differ, and 2 if it could not check."""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timezone
from importlib.metadata import version
from pathlib import Path

from flashover.insight.formats import fault, printable
from flashover.insight.native import InsightError, Json
from flashover.rewrites import child
from flashover.rewrites.child import Lab
from flashover.rewrites.folder import DEVICES, EVIDENCE, FILES, Folder, Rewrite, read_text

STATUS = {"agrees": 0, "differs": 1, "unchecked": 2}
WITHHELD = "It failed on a row that may hold the user's own data, which cannot be shown."

_SIDES = {"spark": "stock Spark", "cpu": "the CPU", "gpu": "the GPU"}
_IN_FILES = {
    "python": "a Python function `rewrite` of one row",
    "columns": "a Python function `rewrite` of whole columns",
    "java": "a Java class `Rewrite` of whole columns",
    "c": "a C function `rewrite` of one row",
    "cuda": "a CUDA kernel `rewrite`",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "target",
        metavar="FILE.py:NAME | JAR:CLASS | FOLDER",
        help="the original UDF, with --args, --returns and a candidate; or a rewrite's folder",
    )
    add("--args", dest="arguments", metavar="SCHEMA", help="the arguments, as 'a int, b string'")
    add("--returns", metavar="TYPE", help="the UDF's type, as SQL spells it")
    candidate = parser.add_mutually_exclusive_group()
    candidate.add_argument("--sql", metavar="EXPR", help="the candidate, as one expression in SQL")
    for kind, what in _IN_FILES.items():
        candidate.add_argument(f"--{kind}", type=Path, metavar="FILE", help=f"or as {what}")
    add("--where", metavar="SQL", help="the rows that the candidate is for")
    add(
        "--nulls",
        choices=("original", "null"),
        help="what a null argument gives with --columns, --java, --c and --cuda (original)",
    )
    add("--rtol", type=float, help=f"relative tolerance of floats ({Rewrite.rtol})")
    add("--atol", type=float, help=f"absolute tolerance of floats ({Rewrite.atol})")
    add(
        "--device",
        dest="devices",
        action="append",
        choices=DEVICES,
        help="where to check; by default, on each",
    )
    add("--jar", dest="jars", action="append", metavar="JAR", help="a jar that the original needs")
    add_sample_option(parser)
    add("--seed", type=int, default=0, help="of the generated values")
    add("--json", action="store_true", help="print JSON")
    child.add_options(parser)


def add_sample_option(parser: argparse.ArgumentParser) -> None:
    meaning = "rows of the arguments, as Parquet, CSV with a header, or JSON Lines"
    parser.add_argument("--sample", action="append", default=[], metavar="FILE", help=meaning)


def run(options: argparse.Namespace) -> int:
    try:
        folder = Folder(Path(options.target)) if Path(options.target).is_dir() else None
        rewrite = _candidate(options, folder)
        with Lab(options.timeout, options.memory) as lab:
            examples = folder.examples if folder else []
            result = verify(lab, rewrite, examples, options.sample, options.seed)
        if folder and rewrite == folder.load():
            record(folder, result)
    except (OSError, InsightError) as error:
        result = {"verdict": "unchecked", "reason": fault(error)}
    text = "\n".join(map(printable, describe(result)))
    print(json.dumps({"format": 1, **result}, indent=1) if options.json else text)
    return STATUS[result["verdict"]]


def _candidate(options: argparse.Namespace, folder: Folder | None) -> Rewrite:
    names = ("arguments", "returns", "where", "nulls", "rtol", "atol", "devices", "jars")
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    for kind in FILES:
        if (value := getattr(options, kind)) is not None:
            given |= {"kind": kind, "source": value if kind == "sql" else read_text(value)}
    if folder:
        return replace(folder.load(), **given)
    if not {"arguments", "returns", "kind"} <= given.keys():
        raise InsightError(
            f"{options.target} is no folder. Name a rewrite's folder, or give an original with "
            "--args, --returns and a candidate"
        )
    return Rewrite(options.target, **given).moved(Path.resolve)


def verify(
    lab: Lab, rewrite: Rewrite, examples: Sequence[Path], samples: Sequence[str], seed: int = 0
) -> Json:
    """What evidence.json holds, and any `difference` or `reason`."""
    try:
        if not rewrite.source.strip():
            files = ", ".join(dict.fromkeys(FILES.values()))
            raise InsightError(f"there is no candidate yet; write one of {files}")
        found = lab.about(rewrite, "verify", examples=examples, samples=samples, seed=seed)
    except InsightError as error:
        found = {"verdict": "unchecked", "reason": str(error)}
    return dict(found) | stamp(rewrite)


def stamp(rewrite: Rewrite) -> Json:
    now = datetime.now(timezone.utc).isoformat(timespec="seconds")
    return {"candidate": rewrite.terms, "at": now, "flashover": version("flashover")}


def record(folder: Folder, result: Json) -> None:
    """The folder goes into a repository, so it keeps none of the user's rows."""
    hidden = ("difference", "reason") if result.get("is_private") else ()
    folder.write(EVIDENCE, {key: value for key, value in result.items() if key not in hidden})


def describe(result: Json) -> Iterator[str]:
    if difference := result.get("difference"):
        yield f"They differ, on {_SIDES[difference['side']]} in the time zone {difference['zone']}:"
        yield from (f"  {name} = {value}" for name, value in difference["row"].items())
        yield f"The original {difference['original']}"
        yield f"The candidate {difference['candidate']}"
        if difference["input"] != "one batch":
            yield f"That shows only in {difference['input']}."
        return
    if result["verdict"] != "agrees":
        yield from f"Could not check: {result.get('reason', 'see flashover verify')}".splitlines()
        return
    terms = result["candidate"]
    yield f"They agree, with floats within {terms['rtol']} relative or {terms['atol']} absolute."
    for side, name in _SIDES.items():
        if checks := [check for check in result["checks"] if check["side"] == side]:
            compared, rows = (sum(check[key] for check in checks) for key in ("compared", "rows"))
            yield f"  On {name}: it answered {compared:,} of {rows:,} rows, and left the others."
    for device, why in result["not_on"].items():
        yield f"  Not checked on {_SIDES[device]}: {why}"
    reach = result["coverage"]
    if reach["branches"]:
        yield f"The rows took {reach['reached']} of the original's {reach['branches']} branches."
    for key, what in (("one_way", "Always the same way"), ("never_run", "Never run")):
        if reach[key]:
            yield f"  {what}: {', '.join(reach[key])}"
