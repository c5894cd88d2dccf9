"""Says what each UDF of a file is, and whether it compiles."""

import ast
import inspect
import json
import re
from pathlib import Path
from typing import Any

from flashover.insight.native import InsightError, Json
from flashover.insight.sources import Site, Source
from flashover.rewrites.lab.bench import Bench, cause_of
from flashover.rewrites.lab.originals import PythonOriginal, ids_of
from flashover.session import explanation

_HINTS = {"str": "string", "int": "bigint", "float": "double", "bool": "boolean"}
_HINTS |= {"bytes": "binary", "date": "date", "datetime": "timestamp"}
_GUESSES = ("string", "double", "bigint", "array<string>")


def survey(bench: Bench, path: str, called: dict[str, list[str | None]]) -> list[Json]:
    """called: the types of the arguments that a run gave each name."""
    if path.endswith(".jar"):
        udfs = json.loads(bench.jvm.dev.flashover.rewrite.trial.JarOriginals.list(path))
        return [_of_jar(udf, called) for udf in udfs]
    source, found = Source(Path(path)), []
    for name, site in zip(ids_of(source.sites), source.sites, strict=True):
        bench.say(f"looking at {name}")
        udf = {"id": name, "names": site.names, "line": site.place.lineno}
        try:
            found.append(udf | _of_python(bench, source, site, _types_of(site.names, called)))
        except Exception as error:
            why = str(error) if isinstance(error, InsightError) else cause_of(error)
            found.append(udf | {"compiles": None, "reason": why})
    return found


def _types_of(names: list[str], called: dict[str, list[str | None]]) -> list[str | None]:
    return next((called[name] for name in names if name in called), [])


def _of_jar(udf: Json, called: dict[str, list[str | None]]) -> Json:
    names = [udf["id"], *udf["names"]]
    known = _types_of(names, called) or udf.pop("arguments", [])
    arguments = ", ".join(f"x{at + 1} {kind or 'string'}" for at, kind in enumerate(known))
    is_guessed = not (known and all(known) and udf.get("returns"))
    types = {"arguments": arguments or "x1 string", "returns": udf.get("returns") or "string"}
    return udf | types | {"names": names, "is_guessed": is_guessed, "constants": None}


def _of_python(bench: Bench, source: Source, site: Site, seen: list[str | None]) -> Json:
    bench.use_zone("UTC")
    original = PythonOriginal(source.made(site))
    parameters = list(inspect.signature(original.function).parameters.values())
    required = [one for one in parameters if one.default is one.empty]
    given = parameters[: len(seen)] if seen else required
    names = [one.name for one in given]
    names += [f"x{at + 1}" for at in range(len(names), len(seen))]
    hinted = [_hinted(one.annotation) for one in given] + [None] * len(names)
    known = [one or hint for one, hint in zip(seen or hinted[: len(names)], hinted, strict=False)]

    def arguments(guess: str) -> str:
        return ", ".join(f"{name} {kind or guess}" for name, kind in zip(names, known, strict=True))

    guesses = _GUESSES[: 1 if all(known) else None]
    reasons = {guess: _refusal(bench, original, arguments(guess)) for guess in guesses}
    guess = min(guesses, key=lambda one: bool(reasons[one]))
    statements = [*map(ast.unparse, source.slice_of(site).statements)]
    statements += [ast.unparse(site.place)] * isinstance(site.place, ast.Call)
    shown = "".join("".join(statements).split())
    helpers = [text for text in original.helpers if "".join(text.split()) not in shown]
    return {
        "compiles": not reasons[guess],
        "reason": reasons[guess],
        "arguments": arguments(guess),
        "returns": original.result.simpleString(),
        "is_guessed": not all(known),
        "is_deterministic": original.is_deterministic,
        "fingerprints": original.identity["fingerprints"],
        "uses": sorted(original.reach.uses),
        "source": "\n".join([*statements, *helpers]) + "\n",
    }


def _hinted(annotation: Any) -> str | None:
    text = annotation.__name__ if type(annotation) is type else str(annotation)
    words = [word.lower() for word in re.findall(r"(\w+)(?![\w.])", text)]
    match [word for word in words if word not in ("none", "optional")]:
        case ["list", item] if item in _HINTS:
            return f"array<{_HINTS[item]}>"
        case [plain]:
            return _HINTS.get(plain)
    return None


def _refusal(bench: Bench, original: PythonOriginal, arguments: str) -> str:
    """Only a plan is made, so the function is not called."""
    schema = bench.schema(arguments)
    table = bench.spark.read.schema(schema).parquet(bench.empty_folder)
    with bench.on("cpu"):
        plan = explanation(table.select(original.call(schema)))
    found = re.search(r"^Spark +\w*Python\w*: (.*)", plan, re.MULTILINE)
    return found[1] if found else ""
