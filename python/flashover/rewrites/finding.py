"""Lists the UDFs of source files and jars, and says which are worth rewriting."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from flashover.insight.application import operators, task_time
from flashover.insight.logs import read_all
from flashover.insight.native import InsightError, Json
from flashover.insight.sources import Source
from flashover.insight.udfs import argument_types, split_list
from flashover.rewrites.child import Lab

COMPILED, WORTH, ALONE, UNKNOWN = "compiled", "worth rewriting", "best left alone", "unknown"

_LEAST_SHARE = 0.01  # of a run's task time
_OBSTACLES = {
    "does I/O": r"open|print|input|os\.(?!path)\w+|(subprocess|socket|shutil|sqlite3|logging|http"
    r"|urllib\.request|urllib3|requests|httpx|boto3|redis|psycopg2?|pymongo|geopy\.geocoders)"
    r"(\..*)?|java\.(io\.(File|Print).*|nio\.file\..*|net\.(Socket|URL\.open|Http|http|Inet).*"
    r"|sql\.(DriverManager|Connection).*)|org\.(slf4j|apache\.(http|hadoop\.fs))\..*",
    "runs a model": r"(torch|tensorflow|keras|sklearn|xgboost|lightgbm|transformers|spacy|mlflow"
    r"|onnxruntime|openai|anthropic|ml\.dmlc|ai\.(onnxruntime|djl)|org\.tensorflow)(\..*)?",
    "is random, or reads the clock": r"(random|secrets)(\..*)?|numpy\.random.*|uuid\.uuid[14]"
    r"|time\.time(_ns)?|.*\.(now|utcnow|today|randomUUID|currentTimeMillis|nanoTime)"
    r"|java\..*(Random\..*|Math\.random)|scala\.util\.Random.*",
}


class Runs:
    """What event logs say of each UDF, by the name that a plan gives it."""

    def __init__(self, logs: Sequence[str]) -> None:
        self.times: dict[str, float] = defaultdict(float)
        self.types: dict[str, list[str | None]] = {}
        applications = read_all(logs, lambda log: log.sum_up(as_run=True))["applications"]
        if logs and not applications:
            raise InsightError("none of the event logs could be read")
        self.whole = sum(map(task_time, applications))
        for query, operator in (pair for one in applications for pair in operators(one)):
            for call in operator["calls"]:
                name = call["name"].removeprefix("UDF:")
                self.times[name] += call["estimated_time_ms"]
                self.types.setdefault(name, argument_types(call["arguments"], query))
            for name, signature in operator.get("signatures", {}).items():
                self.types[name] = [*split_list(signature.partition(") -> ")[0][1:])]


def find(lab: Lab, files: Sequence[Path], jars: Sequence[str], runs: Runs) -> list[Json]:
    """The longest-running first. A file that cannot be read is one entry, and stops no other."""
    udfs = [udf for file in files for udf in _in_file(lab, file.resolve(), jars, runs)]
    for udf in udfs:
        measured = [runs.times[name] for name in udf["names"] if name in runs.times]
        udf["time_ms"] = round(measured[0]) if measured else None
        udf["verdict"], udf["reason"] = _verdict(udf, runs)
    order = (WORTH, UNKNOWN, ALONE, COMPILED)
    return sorted(udfs, key=lambda udf: (-(udf["time_ms"] or 0), order.index(udf["verdict"])))


def _in_file(lab: Lab, file: Path, jars: Sequence[str], runs: Runs) -> Iterator[Json]:
    is_jar = file.suffix == ".jar"
    try:
        if is_jar or Source(file).sites:
            lab.label, needed = f"{file.name}: ", list(jars) * is_jar
            for udf in lab.ask(file, needed, "survey", path=file, called=runs.types):
                yield udf | {"original": f"{file}:{udf['id']}", "jars": needed}
    except (InsightError, OSError) as error:
        yield {"id": file.name, "names": [], "original": str(file), "reason": str(error)}


def _verdict(udf: Json, runs: Runs) -> tuple[str, str]:
    if udf.get("compiles"):
        return COMPILED, "with a guess at its arguments' types" * udf["is_guessed"]
    if "fingerprints" not in udf:
        return UNKNOWN, udf["reason"]
    if not udf.get("is_deterministic", True):
        return ALONE, "it is marked as not deterministic"
    for obstacle, pattern in _OBSTACLES.items():
        if used := [name for name in udf["uses"] if re.fullmatch(pattern, name)]:
            return ALONE, f"it {obstacle} ({min(used, key=len)})"
    if udf["time_ms"] is not None and udf["time_ms"] < _LEAST_SHARE * runs.whole:
        return ALONE, f"it is too cheap: under {_LEAST_SHARE:.0%} of the tasks' time"
    return WORTH, udf["reason"]
