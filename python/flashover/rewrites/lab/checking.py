"""Compares a candidate with its original, row by row."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.udf import UserDefinedFunction

from flashover.insight.native import InsightError, Json
from flashover.rewrites.folder import Rewrite
from flashover.rewrites.lab import inputs, originals, shrinking
from flashover.rewrites.lab.bench import NUMBER, Bench, Row, UnusedError, cause_of, columns
from flashover.rewrites.lab.originals import Outcome, PythonOriginal, among, attempts
from flashover.rewrites.lab.times import ZONES
from flashover.rewrites.lab.values import Values
from flashover.session import explanation

STOCK = "spark"

_ROWS_OF_MANY_BATCHES, _ROWS_ALONE = 200_000, 8
_YEARS, _YEARS_OF_PANDAS = (1, 9999), (1678, 2261)
_DEFERRAL = re.compile(r"(: |\] )defer( SQLSTATE|$)")
_LONGEST_SHOWN = 300

Answers = Sequence[tuple[int, Outcome]]  # of the rows that the candidate did not defer
Failure = tuple[Row, tuple[Outcome, Outcome]]


class _DifferenceError(Exception):
    pass


def same(want: Any, got: Any, rtol: float, atol: float) -> bool:
    """With no tolerance, the signs of zeros count."""
    if isinstance(want, float) and isinstance(got, float):
        is_close = bool(rtol or atol) and math.isclose(want, got, rel_tol=rtol, abs_tol=atol)
        return is_close or repr(want) == repr(got)
    if isinstance(want, dict) and isinstance(got, dict):
        want, got = (sorted(one.items(), key=lambda pair: repr(pair[0])) for one in (want, got))
    if isinstance(want, list | tuple) and isinstance(got, list | tuple):
        pairs = zip(want, got, strict=False)
        return len(want) == len(got) and all(same(a, b, rtol, atol) for a, b in pairs)
    return bool(want == got)


def values_for(rewrite: Rewrite, original: originals.Original, seed: int) -> Values:
    written = inputs.constants_in(f"{rewrite.source}\n{rewrite.where or ''}")
    years = _YEARS_OF_PANDAS if original.uses_pandas else _YEARS
    return Values([*original.constants[:300], *written], seed, years)


class _Check:
    def __init__(self, bench: Bench, rewrite: Rewrite) -> None:
        self.bench, self.rewrite = bench, rewrite
        self.schema = bench.schema(rewrite.arguments)
        self.original = originals.load(bench, rewrite)
        self.unused = {d: why for d, (is_there, why) in bench.devices.items() if not is_there}
        self.unused = {d: why for d, why in self.unused.items() if d in rewrite.devices}
        self.counts: list[Json] = []
        self.coverage: Json | None = None

    @property
    def devices(self) -> list[str]:
        return [device for device in self.rewrite.devices if device not in self.unused]

    def compare(self, rows: list[Row], has_shapes: bool) -> None:
        """Raises _DifferenceError."""
        table = self.bench.table(rows, self.schema)
        for zone in ZONES:
            self.bench.use_zone(zone)
            self.bench.say(f"the original, on {len(rows):,} rows in {zone}")
            want = self._wanted(table)
            self.coverage = self.coverage or self.original.coverage(
                among(table, [*want]), self.schema
            )
            for side in [STOCK] * (self.rewrite.kind == "sql") + self.devices:
                self.bench.say(f"the candidate, on {side} in {zone}")
                try:
                    self._compare_on(side, zone, rows, table, want, has_shapes and zone == ZONES[0])
                except UnusedError as fault:
                    if self.rewrite.kind != "sql":
                        raise
                    self.unused[side] = str(fault)

    def _wanted(self, table: DataFrame) -> dict[int, Outcome]:
        """No time goes into rows that the rewrite is not for."""
        if self.rewrite.where:
            inside = self._on_spark(table, self.rewrite.where, "boolean")
            table = among(table, [number for number, outcome in inside if outcome.value])
        return self.original.outcomes(table, self.schema)

    def _compare_on(
        self,
        side: str,
        zone: str,
        rows: list[Row],
        table: DataFrame,
        want: dict[int, Outcome],
        has_shapes: bool,
    ) -> None:
        def failures_among(fewer: list[Row]) -> list[Failure]:
            self.bench.say("looking for a smaller row that differs")
            small = self.bench.table(fewer, self.schema)
            wanted = self._wanted(small)
            return self._failures(fewer, wanted, self._answers(side, among(small, [*wanted])))

        def require_none(failures: list[Failure], shape: str, among: Callable[..., Any]) -> None:
            if failures:
                row, (wanted, got) = shrinking.smallest(self.schema, failures, among)
                cells = dict(zip(self.schema.names, map(_shown, row), strict=True))
                found = {"row": cells, "original": _told(wanted), "candidate": _told(got)}
                place = {"side": side, "zone": zone, "input": shape, "rows": len(failures)}
                raise _DifferenceError(found | place)

        got = self._answers(side, among(table, [*want]))
        require_none(self._failures(rows, want, got), "one batch", failures_among)
        counts = {"side": side, "zone": zone, "rows": len(rows), "compared": len(got)}
        self.counts.append(counts | {"raised": sum(bool(one.error) for one in want.values())})
        if has_shapes and got and side != STOCK:
            for shape, shaped in self._shapes(table, [number for number, _ in got]):
                failures = self._failures(rows, want, self._answers(side, shaped))
                require_none(failures, shape, lambda _: [])

    def _shapes(self, table: DataFrame, answered: list[int]) -> Iterator[tuple[str, DataFrame]]:
        some = answered[:: len(answered) // _ROWS_ALONE + 1]
        yield "no rows", self.bench.stored(among(table, []))
        yield (
            "a batch of that row alone",
            self.bench.stored(among(table, some), maxRecordsPerFile=1),
        )
        times = _ROWS_OF_MANY_BATCHES // len(answered) + 1
        yield "many batches", self.bench.repeated(among(table, answered), times, 3)

    def _failures(self, rows: list[Row], want: dict[int, Outcome], got: Answers) -> list[Failure]:
        def agrees(wanted: Outcome, given: Outcome) -> bool:
            if wanted.error or given.error:
                return bool(wanted.error and given.error)
            return same(wanted.value, given.value, self.rewrite.rtol, self.rewrite.atol)

        return [(rows[n], (want[n], given)) for n, given in got if not agrees(want[n], given)]

    def _answers(self, side: str, table: DataFrame) -> Answers:
        if side == STOCK:
            return self._on_spark(table, self.rewrite.source, self.rewrite.returns)
        # The original would fail the query on a row for which it raises.
        stand_in = PythonOriginal(eval("lambda *_: None", {"__name__": "__main__"}), self._result)
        udf = UserDefinedFunction(stand_in.function, self._result)
        value, is_ours = (
            udf(*columns(self.schema)).alias("value"),
            F.expr("flashover_is_compiled()"),
        )
        with self.bench.trying(self.rewrite, stand_in.identity, side):
            query = table.select(NUMBER, value, is_ours.alias("is_ours"))
            plan, given = explanation(query), query.localCheckpoint()
        if "uses the rewrite" not in plan:
            raise UnusedError(f"the plugin did not take the query:\n{plan}")
        as_text = F.to_json(F.struct("value"), {"timestampFormat": "y-M-d H:m:s.SSSSSSXXX"})
        kept = given.filter("is_ours").groupBy(NUMBER, as_text).agg(F.first("value"))
        return [(number, Outcome(value)) for number, _, value in kept.collect()]

    @property
    def _result(self) -> Any:
        return self.bench.parse(self.rewrite.returns, "the type that it returns")

    def _on_spark(self, table: DataFrame, sql: str, result: str) -> Answers:
        try:
            table.selectExpr(sql)  # alone, so that it cannot close the brackets below
            found = attempts(
                table, f"CAST((\n{sql}\n) AS {self.bench.parse(result, 'it').simpleString()})"
            )
        except Exception as error:
            raise InsightError(f"Spark does not take the SQL: {cause_of(error)}") from None
        return [pair for pair in found.items() if not _DEFERRAL.search(pair[1].error or "")]


def verify(
    bench: Bench, rewrite: Rewrite, examples: list[str], samples: list[str], seed: int
) -> Json:
    """The user's own rows come last, so that what is found before them can be shown to a model."""
    bench.use_zone(ZONES[0])
    check = _Check(bench, rewrite)
    values = values_for(rewrite, check.original, seed)
    typical = inputs.sampled(bench, examples, check.schema)
    found: Json = {"verdict": "agrees", "original": check.original.identity, "seed": seed}
    found |= {"spark": bench.spark.version, "examples": len(typical), "sampled": 0}
    found["is_private"] = check.original.holds_data
    try:
        check.compare(inputs.generated(values, check.schema, typical), has_shapes=True)
        if samples:
            found["is_private"] = True
            found["sampled"] = len(own := inputs.sampled(bench, samples, check.schema))
            check.compare(inputs.neighbours(values, check.schema, own), has_shapes=False)
    except _DifferenceError as difference:
        found |= {"verdict": "differs", "difference": difference.args[0]}
    except Exception as error:
        if not bench.is_alive():
            raise
        why = str(error) if isinstance(error, InsightError) else cause_of(error)
        found |= {"verdict": "unchecked", "reason": why}
    answering = {count["side"] for count in check.counts if count["compared"]}
    if found["verdict"] == "agrees" and not any(c["compared"] > 0 for c in check.counts):
        why = "; ".join(check.unused.values()) if not check.counts else ""
        found |= {"verdict": "unchecked", "reason": why or "the candidate answered no row"}
    unused = dict.fromkeys(check.devices, "compiled code answered no row") | check.unused
    return found | {
        "devices": {d: bench.devices[d][1] for d in check.devices if d in answering},
        "not_on": {d: why for d, why in unused.items() if d not in answering or d in check.unused},
        "checks": check.counts,
        "coverage": check.coverage,
    }


def _shown(value: Any) -> str:
    text = repr(value) if isinstance(value, str | list | tuple | dict) else str(value)
    text = "null" if value is None else text
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def _told(outcome: Outcome) -> str:
    return (
        f"raises {outcome.error[:_LONGEST_SHOWN]}"
        if outcome.error
        else f"gives {_shown(outcome.value)}"
    )
