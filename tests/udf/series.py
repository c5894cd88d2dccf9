"""Runs a pandas UDF through the C library, and compares it with pandas as PySpark calls that."""

import functools
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.sql import types as T
from pyspark.sql.pandas.serializers import ArrowStreamPandasUDFSerializer
from pyspark.sql.pandas.types import to_arrow_type

from flashover.lift.series import Signature, lift_series
from udf import native
from udf.native import DEFERRED

TYPES = {
    kind.simpleString(): kind
    for kind in (
        *(T.BooleanType(), T.ByteType(), T.ShortType(), T.IntegerType(), T.LongType()),
        *(T.FloatType(), T.DoubleType(), T.StringType(), T.DateType(), T.TimestampNTZType()),
        T.ArrayType(T.DoubleType()),
    )
}
SERIALIZER = ArrowStreamPandasUDFSerializer("UTC", True, True, arrow_cast=True)


@dataclass
class ByItems:
    """An Arrow UDF of one row, as Spark calls it before 4.1."""

    function: object
    result: str

    def __call__(self, *series):
        results = (self.function(*items) for items in zip(*series, strict=True))
        return pd.Series([r if r is None or self.result != "string" else str(r) for r in results])


def by_pandas(function, types, rows, result, iterates=False):
    """The results for one batch, or the exception."""
    columns = zip(types, zip(*rows, strict=True), strict=True)
    arrays = [pa.chunked_array([pa.array(c, to_arrow_type(TYPES[t]))]) for t, c in columns]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            given = [SERIALIZER.arrow_to_pandas(array, at) for at, array in enumerate(arrays)]
            batch = given[0] if len(given) == 1 else tuple(given)
            (series,) = function(iter([batch])) if iterates else [function(*given)]
            assert len(series) == len(rows)
            wanted = to_arrow_type(TYPES[result])
            return SERIALIZER._create_array(series, wanted, arrow_cast=True).to_pylist()
    except Exception as error:
        return error


def lifted(function, types, result, iterates=False):
    described = [TYPES[name].jsonValue() for name in types]
    takes_items = isinstance(function, ByItems)
    signature = Signature(
        described,
        TYPES[result].jsonValue(),
        [True] * len(types),
        (),
        iterates,
        takes_items=takes_items,
    )
    return lift_series([function.function if takes_items else function], signature)


def call_of(unit, types, result, first_flag):
    """The expression, for a segment that has a flag for each of the types from `first_flag` on."""
    positions = [*range(len(types)), *(first_flag + at for at in unit.watched)]
    columns = " ".join(f"(column {at})" for at in positions)
    return f"(call PythonUDF {result} (with {unit.unit.text} (kind arrow)) {columns})"


def refusal(function, types, result="double", iterates=False):
    types = native.split(types)
    call = call_of(lifted(function, types, result, iterates), types, result, len(types))
    inputs = native.described([*types, *["boolean"] * len(types)])
    try:
        native.call("fo_check", f"(segment (types {inputs}) (output {call}))".encode())
    except RuntimeError as reason:
        return str(reason)
    return None


def assert_same_as_pandas(functions, types, batches, result, share=1.0, iterates=False):
    """Each batch has pandas' answers, but for rows that defer: all of them, where the UDF says so.

    The functions share one kernel. Of each one's rows that pandas answers, `share` do not defer."""
    types = native.split(types)
    units = [lifted(function, types, result, iterates) for function in functions.values()]
    case = 2 * len(types)
    branches = " ".join(
        f"(call EqualTo boolean (with) (column {case}) (literal int {number})) "
        + call_of(unit, types, result, len(types))
        for number, unit in enumerate(units)
    )
    inputs = [*types, *["boolean"] * len(types), "int"]
    output = f"(output (call CaseWhen {result} (with) {branches}) (literal boolean 1))"
    rows = [
        (*row, *(None in column for column in zip(*batch, strict=True)), number)
        for number in range(len(units))
        for batch in batches
        for row in batch
    ]
    segment = f"(segment (types {native.described(inputs)}) {output})".encode()
    results = iter(native.run_operators([segment], inputs, rows, result))
    faults = []
    for (name, function), unit in zip(functions.items(), units, strict=True):
        answered = kept = kept_despite_errors = 0
        answer = functools.partial(by_pandas, function, types, result=result, iterates=iterates)
        for batch in batches:
            got = [next(results) for _ in batch]
            if unit.needs_whole_batches and DEFERRED in got:
                got = [DEFERRED] * len(got)
            expected = answer(batch)
            if isinstance(expected, Exception):
                # It may succeed only where the failure depends on the batch.
                is_sure = all(isinstance(answer([row, *batches[0]]), Exception) for row in batch)
                if DEFERRED not in got and is_sure and isinstance(answer(batches[0]), list):
                    faults.append(f"{name}: {batch} gives {got}, but pandas raises {expected!r}")
                kept_despite_errors += DEFERRED not in got
                continue
            answered += len(batch)
            kept += len(batch) - got.count(DEFERRED)
            for row, ours, theirs in zip(batch, got, expected, strict=True):
                if ours is not DEFERRED and repr(ours) != repr(theirs):
                    faults.append(f"{name}: {row} of {batch} gives {ours!r}, not {theirs!r}")
        if kept < share * answered or (not answered and (share or kept_despite_errors)):
            faults.append(f"{name}: only {kept} of {answered} rows are compiled")
    assert not faults, "\n".join(faults)


def functions_of(parameters, lines, **constants):
    """A function for each line, which may start with statements."""
    functions = {}
    for line in map(str.strip, lines.strip().splitlines()):
        *steps, last = line.split("; ")
        namespace = {"__name__": "__main__", "np": np, "pd": pd, **constants}
        exec(f"def udf({parameters}): {'; '.join([*steps, f'return {last}'])}", namespace)
        functions[line] = namespace["udf"]
    return functions


def assert_expressions(parameters, result, lines, rows, share=0.7, by_items=False, **constants):
    """The batches are all the rows, those without a null, and each row alone."""
    names, types = zip(*(pair.split() for pair in parameters.split(",")), strict=True)
    batches = [rows, [row for row in rows if None not in row], *([row] for row in rows)]
    functions = functions_of(", ".join(names), lines, **constants)
    if by_items:
        functions = {line: ByItems(function, result) for line, function in functions.items()}
    assert_same_as_pandas(functions, types, batches, result, share)
