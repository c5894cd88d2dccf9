"""Gets a DataFrame's batches: from the executor's memory if it can, and otherwise by copying."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyspark.sql import DataFrame

from flashover.ml import matrices as joining
from flashover.ml.batch import Batch
from flashover.ml.matrices import Matrix
from flashover.ml.shared import Shared
from flashover.session import has_plugin, is_remote, require_dataframe

if TYPE_CHECKING:
    from pyspark.sql.types import StructType

# About how much of a result is made ahead of a reader that takes it a batch at a time.
_BYTES_AHEAD = 512 << 20
_said: set[str] = set()


class CopyWarning(UserWarning):
    """Memory could not be shared, so the rows were copied."""


def batches(df: DataFrame) -> Iterator[Batch]:
    """The rows of `df` in order, a batch at a time, on the device that computed them."""
    return read(df, matrices=[], streaming=True)


def map_batches(
    df: DataFrame, function: Callable[[Iterator[Batch]], Iterable[Any]], schema: StructType | str
) -> DataFrame:
    """Like `mapInArrow`, but `function` gets each partition's batches on the executor's device.

    It yields batches of `schema`: anything that `pyarrow.record_batch` takes.
    """
    hand_off, obstacle = find_hand_off(df, matrices=[], on_host=False)
    layout, names = None if obstacle else arrow_schema(hand_off), df.columns

    def run(given: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        if layout is None:
            named = (batch.rename_columns(names) for batch in given)
            inputs = (Batch(batch, batch.schema) for batch in named)
        else:
            tickets = (ticket.as_py() for batch in given for ticket in batch[0])
            inputs = (Batch(s, layout) for ticket in tickets for s in Shared.open_all(ticket))
        for result in function(inputs):
            yield pa.record_batch(result.to_pyarrow() if isinstance(result, Batch) else result)

    if obstacle:
        _say_once(obstacle)
        return _numbered(df).mapInArrow(run, schema)
    return DataFrame(hand_off.tickets(), df.sparkSession).mapInArrow(run, schema)


def read(df: DataFrame, matrices: Sequence[Matrix], streaming: bool) -> Iterator[Batch]:
    """Without `streaming`, the whole result is made at once, which is quicker."""
    hand_off, obstacle = find_hand_off(df, matrices, on_host=False)
    if not obstacle and not is_local(df):
        obstacle = "the executors are not in the driver's process"
    if obstacle:
        _say_once(obstacle)
    found = _copied(df, matrices) if obstacle else _shared(df, hand_off, matrices, streaming)
    first_widths = None
    with closing(found):
        for batch, widths in found:
            if first_widths not in (None, widths):
                lists = [name for name, kind in df.dtypes if kind.startswith(("array", "vector"))]
                raise ValueError(f"the rows of the column {' or '.join(lists)} differ in length")
            first_widths = widths
            yield batch


def find_hand_off(
    df: DataFrame, matrices: Sequence[Matrix], on_host: bool
) -> tuple[Any, str | None]:
    """The JVM's HandOff, and why it cannot be used."""
    require_dataframe(df)
    if is_remote(df):
        return None, "this session is a client of Spark Connect"
    if not has_plugin(df.sparkSession):
        return None, "this session has no Flashover"
    jvm: Any = df.sparkSession._jvm
    ml = jvm.dev.flashover.ml
    hand_off = ml.HandOff.of(
        df._jdf, [ml.Matrix(len(m.names), m.numbers) for m in matrices], on_host
    )
    return hand_off, hand_off.obstacle()


def is_local(df: DataFrame) -> bool:
    jsc: Any = df.sparkSession.sparkContext._jsc
    return bool(jsc.isLocal())


def arrow_schema(hand_off: Any) -> pa.Schema:
    return pa.ipc.read_schema(pa.py_buffer(hand_off.arrowSchema()))


def run_in_waves(hand_off: Any, slots: int | None) -> Generator[Shared]:
    """Runs as many partitions at once as give about `_BYTES_AHEAD`; without `slots`, all."""
    try:
        first, partitions = 0, hand_off.partitions()
        count = 1 if slots else partitions
        while first < partitions:
            end, size = min(first + count, partitions), 1
            for shared in Shared.open_all(bytes(hand_off.run(first, end))):
                size += shared.facts.bytes
                yield shared
            first, count = end, min(max(count * _BYTES_AHEAD // size, 1), slots or 1)
    finally:
        hand_off.close()


def _shared(
    df: DataFrame, hand_off: Any, matrices: Sequence[Matrix], streaming: bool
) -> Generator[tuple[Batch, int]]:
    others = list(arrow_schema(hand_off))[sum(len(matrix.names) for matrix in matrices) :]
    if hand_off.endsInRows():
        _say_once("Spark runs the end of this query, and flashover.explain(df) says why")
    uses_card = hand_off.usesCard()
    slots = df.sparkSession.sparkContext.defaultParallelism if streaming else None
    with closing(run_in_waves(hand_off, slots)) as waves:
        for shared in waves:
            if uses_card and shared.facts.card < 0:
                _say_once("the card has no room for them, or its driver cannot share memory")
            widths = (
                shared.column(m).value_count // shared.facts.rows for m in range(len(matrices))
            )
            fields = [*map(Matrix.field, matrices, widths), *others]
            yield Batch(shared, pa.schema(fields)), shared.facts.widths


def _copied(df: DataFrame, matrices: Sequence[Matrix]) -> Generator[tuple[Batch, int]]:
    def serialize(given: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in given:
            message = batch.schema.serialize().to_pybytes() + batch.serialize().to_pybytes()
            yield pa.record_batch({"message": [message]})

    for (message,) in _numbered(df).mapInArrow(serialize, "message binary").toLocalIterator(True):
        for batch in filter(len, pa.ipc.open_stream(bytearray(message))):
            joined, widths = joining.join(batch.rename_columns(df.columns), matrices)
            yield Batch(joined, joined.schema), widths


def _numbered(df: DataFrame) -> DataFrame:
    """`mapInArrow` fails on names that repeat or have dots."""
    return df.toDF(*(f"c{n}" for n in range(len(df.columns))))


def _say_once(reason: str) -> None:
    if reason not in _said:
        _said.add(reason)
        warnings.warn(f"Flashover copies these rows, since {reason}", CopyWarning, stacklevel=2)
