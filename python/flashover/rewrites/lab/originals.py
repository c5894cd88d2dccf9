"""The UDF that a rewrite would replace, in Python or in a jar, as stock Spark runs it."""

import ast
import json
import linecache
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from pyspark.sql import Column, DataFrame, types
from pyspark.sql import functions as F
from pyspark.sql.udf import UserDefinedFunction

from flashover.fingerprint import Reach, codes_in, forget_files, node_of
from flashover.insight.native import InsightError, Json
from flashover.insight.sources import Site, Source
from flashover.rewrites.folder import Rewrite
from flashover.rewrites.lab.bench import NUMBER, Bench, cause_of, columns, quoted_names
from flashover.rewrites.lab.probe import Probe, coverage

# PySpark's PythonEvalType, which moves between releases.
PICKLED, ARROW, SERIES, ITERATOR = 100, 101, 200, 204

_UNSTEADY = "the original gives different answers for the same arguments, so no rewrite can agree"


class Outcome(NamedTuple):
    value: Any = None
    error: str | None = None


class Original(ABC):
    identity: Json  # as accepted.json has it
    constants: list[Any]
    uses_pandas = False
    holds_data = False  # as a table that it has read from a file

    @abstractmethod
    def call(self, schema: types.StructType) -> Column: ...

    @abstractmethod
    def outcomes(self, table: DataFrame, schema: types.StructType) -> dict[int, Outcome]:
        """By the rows' numbers. A row that takes too much time or memory has none."""

    @abstractmethod
    def coverage(self, table: DataFrame, schema: types.StructType) -> Json:
        """Of a table whose outcomes have been asked for."""


class PythonOriginal(Original):
    def __init__(self, made: Any, result: types.DataType | None = None) -> None:
        """`made` is a UDF or a plain function."""
        is_udf = hasattr(made, "evalType")
        if not callable(made):
            raise InsightError(f"it is a {type(made).__name__}, and not a function")
        self.function: Callable[..., Any] = made.func if is_udf else made
        self.kind: int = made.evalType if is_udf else F.udf(made).evalType
        self.result: types.DataType = result or made.returnType
        self.is_deterministic: bool = getattr(made, "deterministic", True)
        self.uses_pandas = self.kind in (SERIES, ITERATOR)
        self.reach = Reach(self.function)
        self.identity = {"language": "python", "known_as": self.reach.known_as}
        self.identity["fingerprints"] = self.reach.fingerprints
        codes = [inner for code in self.reach.codes for inner in codes_in(code)]
        self.constants = [value for code in codes for value in code.co_consts] + self.reach.values
        files = {code.co_filename for code in codes}
        written = "".join(line for file in files for line in linecache.getlines(file))
        texts = (value for value in self.reach.values if isinstance(value, str))
        self.holds_data = any(
            text not in written and repr(text)[1:-1] not in written for text in texts
        )
        self._arcs: list[tuple[str, int, int]] = []

    @property
    def helpers(self) -> list[str]:
        """The source of the user's functions that it reaches."""
        return [ast.unparse(node) for node in map(node_of, self.reach.codes) if node]

    def call(self, schema: types.StructType) -> Column:
        return UserDefinedFunction(self.function, self.result, evalType=self.kind)(*columns(schema))

    def outcomes(self, table: DataFrame, schema: types.StructType) -> dict[int, Outcome]:
        found: dict[int, Outcome] = {}
        by_shape = defaultdict(list)
        for number, text in table.select(NUMBER, self._probe()(*columns(schema))).collect():
            verdict = json.loads(text)
            self._arcs += verdict["arcs"]
            if verdict.get("skipped") == "unsteady":
                raise InsightError(_UNSTEADY)
            if "error" in verdict:
                found[number] = Outcome(error=verdict["error"])
            elif "shape" in verdict:
                by_shape[verdict["shape"]].append(number)
        for shape, numbers in by_shape.items():
            try:
                rows = among(table, numbers).select(NUMBER, self.call(schema)).collect()
                found |= {number: Outcome(value) for number, value in rows}
            except Exception as error:
                if not shape:
                    raise InsightError(f"the original fails on Spark: {cause_of(error)}") from None
                found |= dict.fromkeys(numbers, Outcome(error=cause_of(error)))
        return found

    def _probe(self) -> UserDefinedFunction:
        function, iterates = self.function, self.kind == ITERATOR

        def of_one_row(*series: Any) -> Any:
            batch = series[0] if len(series) == 1 else series
            given = next(iter(function(iter([batch])))) if iterates else function(*series)
            return given.to_dict("records")[0] if given.ndim == 2 else given.tolist()[0]

        if not self.uses_pandas:
            probe = Probe(function, self.result, self.reach.codes)
            return UserDefinedFunction(probe, "string", evalType=self.kind)
        probe = Probe(of_one_row, self.result, self.reach.codes)

        def of_batch(*series: Any) -> Any:
            import pandas

            rows = range(len(series[0]))
            cut = ([s.iloc[at : at + 1].reset_index(drop=True) for s in series] for at in rows)
            return pandas.Series([probe(*row) for row in cut])

        return UserDefinedFunction(of_batch, "string", evalType=SERIES)

    def coverage(self, table: DataFrame, schema: types.StructType) -> Json:
        return coverage(self.reach.codes, self._arcs)


class JarOriginal(Original):
    def __init__(self, bench: Bench, jar: Path, name: str, returns: str) -> None:
        self._jvm = bench.jvm.dev.flashover.rewrite.trial.JarOriginals
        udfs = json.loads(self._jvm.list(str(jar)))
        found = _only([u for u in udfs if name in (u["id"], *u["names"])], name, jar, udfs)
        if "fingerprints" not in found:
            raise InsightError(f"{name} cannot be loaded: {found['reason']}")
        self._jvm.choose(str(jar), found["id"], returns)
        self.identity = {"language": "jvm"} | {k: found[k] for k in ("known_as", "fingerprints")}
        self.constants = found["constants"]

    def _sql(self, schema: types.StructType) -> str:
        return f"flashover_original({', '.join(quoted_names(schema))})"

    def call(self, schema: types.StructType) -> Column:
        return F.expr(self._sql(schema))

    def outcomes(self, table: DataFrame, schema: types.StructType) -> dict[int, Outcome]:
        first, second = (attempts(table, self._sql(schema)) for _ in range(2))
        if any(repr(first[number].value) != repr(second[number].value) for number in first):
            raise InsightError(_UNSTEADY)
        return {n: one for n, one in first.items() if "OutOfMemoryError" not in (one.error or "")}

    def coverage(self, table: DataFrame, schema: types.StructType) -> Json:
        return dict(json.loads(self._jvm.coverage(table.select(*columns(schema))._jdf)))


def among(table: DataFrame, numbers: list[int]) -> DataFrame:
    return table.filter(f"{NUMBER} IN ({', '.join(map(str, [-1, *numbers]))})")


def attempts(table: DataFrame, sql: str) -> dict[int, Outcome]:
    rows = table.selectExpr(NUMBER, f"flashover_attempt({sql})").collect()
    return {number: Outcome(*attempt) for number, attempt in rows}


def _only(found: list[Any], name: str, file: Path, udfs: list[Json]) -> Any:
    if len(found) != 1:
        others = ", ".join(udf["id"] for udf in udfs) or "none"
        how_many = "several UDFs" if found else "no UDF or function"
        raise InsightError(f"{file} has {how_many} called {name}. Its UDFs: {others}")
    return found[0]


def ids_of(sites: list[Site]) -> list[str]:
    """Each one's first name, and its line if that does not tell it from the others."""
    return [
        site.names[0] + f"@{site.place.lineno}" * is_shared
        for site in sites
        for is_shared in [sum(site.names[0] in other.names for other in sites) > 1]
    ]


def load(bench: Bench, rewrite: Rewrite) -> Original:
    result = bench.parse(rewrite.returns, "the type that it returns")
    if not rewrite.is_of_python:
        return JarOriginal(bench, rewrite.file, rewrite.name, rewrite.returns)
    forget_files()
    source, (name, _, line) = Source(rewrite.file), rewrite.name.partition("@")
    sites = [site for site in source.named(name) if line in ("", str(site.place.lineno))]
    udfs = [{"id": one} for one in ids_of(source.sites)]
    site = _only(sites, rewrite.name, rewrite.file, udfs)
    try:
        original = PythonOriginal(source.made(site), result)
    except InsightError as error:
        raise InsightError(f"{name} cannot be taken out of {rewrite.file}: {error}") from None
    if original.kind not in (PICKLED, ARROW, SERIES, ITERATOR):
        raise InsightError(f"{name} does not give one value for each row")
    return original


def identify(bench: Bench, rewrite: Rewrite) -> Json:
    return load(bench, rewrite).identity
