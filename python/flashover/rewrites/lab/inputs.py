"""The rows that a candidate is tried on."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import types as T

from flashover.insight.native import InsightError
from flashover.rewrites.folder import Rewrite
from flashover.rewrites.lab.bench import Bench, Row, cause_of, columns
from flashover.rewrites.lab.values import Values

MOST_SAMPLED = 20_000

_DRAWN, _MOST_COMBINED, _CHANGED = 1500, 2500, 3000
_LITERAL = re.compile(
    r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(?<![\w.])(\d+\.?\d*(?:e-?\d+)?)"""
)
_FORMATS = {".csv": "csv", ".tsv": "csv", ".json": "json", ".jsonl": "json", ".parquet": "parquet"}


def constants_in(source: str) -> Iterator[Any]:
    """Whatever looks like a literal, in any of the languages."""
    for single, double, number in _LITERAL.findall(source):
        if number:
            yield int(number[:40]) if number.isdecimal() else float(number)
        else:
            yield from (single or double, (single or double).replace("\\\\", "\\"))


def generated(values: Values, schema: T.StructType, typical: Sequence[Row]) -> list[Row]:
    """typical: rows that the original is meant for, if any are known."""
    kinds, draw = [field.dataType for field in schema], values.random
    boundaries = [values.boundaries(kind) for kind in kinds]
    suggested = [values.suggested(kind) for kind in kinds]
    rows = [values.drawn(schema) for _ in range(_DRAWN)]
    plain = typical or rows[:]
    for at, kind in enumerate(kinds):
        for value in boundaries[at] + suggested[at]:
            base = draw.choice(plain)
            rows += [(*base[:at], value, *base[at + 1 :])]
            rows += [
                tuple(
                    value if kind == other else own for other, own in zip(kinds, base, strict=True)
                )
            ]
    for pools in (
        boundaries,
        [some or more for some, more in zip(suggested, boundaries, strict=True)],
    ):
        if math.prod(map(len, pools)) <= _MOST_COMBINED:
            rows += itertools.product(*pools)
        else:
            rows += [tuple(map(draw.choice, pools)) for _ in range(_MOST_COMBINED)]
    return distinct(rows + neighbours(values, schema, typical))


def neighbours(values: Values, schema: T.StructType, typical: Sequence[Row]) -> list[Row]:
    rows = list(typical)
    for _ in range(_CHANGED if typical else 0):
        base = values.random.choice(values.random.choice((typical, rows)))
        at = values.random.randrange(len(base))
        rows.append((*base[:at], values.changed(schema[at].dataType, base[at]), *base[at + 1 :]))
    return distinct(rows)


def distinct(rows: Sequence[Row]) -> list[Row]:
    return list({repr(row): row for row in rows}.values())


def sampled(bench: Bench, paths: Sequence[str], schema: T.StructType) -> list[Row]:
    """The first rows of each file, whose columns have the arguments' names."""
    bench.use_zone("UTC")
    rows: list[Row] = []
    for path in map(Path, paths):
        try:
            rows += map(tuple, _read(bench, path, schema).limit(MOST_SAMPLED).collect())
        except InsightError:
            raise
        except Exception as error:
            raise InsightError(f"{path} cannot be read: {cause_of(error)}") from None
    return rows


def count(bench: Bench, rewrite: Rewrite, paths: Sequence[str]) -> int:
    return len(sampled(bench, paths, bench.schema(rewrite.arguments)))


def _read(bench: Bench, path: Path, schema: T.StructType) -> DataFrame:
    form = "parquet" if path.is_dir() else _FORMATS.get(path.suffix.lower())
    if not form or not path.exists():
        raise InsightError(f"{path} is missing, or ends in none of {', '.join(_FORMATS)}")
    reader = bench.spark.read.format(form).option("mode", "FAILFAST")
    if form == "csv":
        separator = "\t" if path.suffix.lower() == ".tsv" else ","
        reader = reader.options(header=True, multiLine=True, escape='"', sep=separator)
    place = bench.linked(path)
    found = reader.load(place)
    present = {name.strip().lower(): name for name in found.columns}
    if missing := [name for name in schema.names if name.lower() not in present]:
        raise InsightError(
            f"{path} has no column {missing[0]}, only {found.columns}. It needs one for each "
            "argument" + ", named in its first line, with commas between" * (form == "csv")
        )
    named = T.StructType([T.StructField(present[f.name.lower()], f.dataType) for f in schema])
    found = reader.schema(named).load(place) if form == "json" else found
    pairs = zip(columns(named), schema, strict=True)
    return found.select(*(column.cast(field.dataType) for column, field in pairs))
