"""Has `toPandas` and `toArrow` take a query's columns as they are, without passing through rows.

Spark has no hook for this, so it wraps the method of PySpark's through which both fetch.
"""

from __future__ import annotations

from functools import cache, wraps
from typing import Any


@cache
def install() -> None:
    from pyspark.sql.pandas.conversion import PandasConversionMixin

    through_rows = PandasConversionMixin._collect_as_arrow

    @wraps(through_rows)
    def collect(df: Any, split_batches: bool = False, *more: Any, **options: Any) -> Any:
        # Split batches let pandas free each column as it converts it, and ours are freed together.
        shared = None if split_batches else _collect_shared(df, *more, **options)
        return through_rows(df, split_batches, *more, **options) if shared is None else shared

    PandasConversionMixin._collect_as_arrow = collect  # type: ignore[method-assign,assignment]


def _collect_shared(
    df: Any, empty_list_if_zero_records: bool = True, prefers_large_var_types: bool = False
) -> list[Any] | None:
    """None if Spark should do it."""
    import pyarrow as pa

    from flashover.ml import source

    hand_off, obstacle = source.find_hand_off(df, matrices=[], on_host=True)
    if (
        obstacle
        or prefers_large_var_types
        or not source.is_local(df)
        or not hand_off.suitsCollecting()
    ):
        return None
    schema = source.arrow_schema(hand_off)
    batches = [shared.to_pyarrow(schema) for shared in source.run_in_waves(hand_off, None)]
    if batches or empty_list_if_zero_records:
        return batches
    return [pa.RecordBatch.from_pylist([], schema)]
