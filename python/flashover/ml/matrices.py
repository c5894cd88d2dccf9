"""Which columns become matrices, and how that is done for batches that came by copying."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import types as T

from flashover.session import require_dataframe

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


class Matrix(NamedTuple):
    """The next columns of a DataFrame, whose numbers are joined in each row."""

    names: Sequence[str]
    numbers: str  # "float" or "double"

    def field(self, width: int) -> pa.Field:
        return pa.field(", ".join(self.names), pa.list_(pa.type_for_alias(self.numbers), width))


def for_training(
    df: DataFrame,
    features: str | Sequence[str],
    label: str | None,
    numbers: str,
    keep_classes: bool,
) -> tuple[DataFrame, list[Matrix]]:
    """Selects the features, and then the label. With `keep_classes`, an integer one is int64."""
    require_dataframe(df)
    names = [features] if isinstance(features, str) else list(features)
    if not all(isinstance(name, str) for name in names) or not isinstance(label, str | None):
        raise TypeError("features must be columns' names, and label one name; select them first")
    if not names:
        raise ValueError("there must be at least one feature")
    wanted = [name for name in (*names, label) if name]
    quoted = [f"`{name.replace('`', '``')}`" if name in df.columns else name for name in wanted]
    selected = df.select(*quoted)
    kinds = [field.dataType for field in selected.schema]
    casts = [_cast(name, kind) for name, kind in zip([*names, label], kinds, strict=False)]
    matrices = [Matrix(names, numbers)]
    if label and keep_classes and isinstance(kinds[-1], T.IntegralType | T.BooleanType):
        casts[-1] = "bigint"
    elif label:
        matrices.append(Matrix([label], numbers))
    if not any(casts) and selected.columns == wanted:
        return selected, matrices  # naming a column takes several calls to the JVM
    columns = [
        (df[column].cast(cast) if cast else df[column]).alias(name)
        for column, cast, name in zip(quoted, casts, [*names, label or ""], strict=False)
    ]
    return df.select(*columns), matrices


def _cast(name: str | None, kind: T.DataType) -> str | None:
    item = kind.elementType if isinstance(kind, T.ArrayType) else kind
    if isinstance(item, T.DecimalType):
        return "double" if item is kind else "array<double>"
    if isinstance(item, T.NumericType | T.BooleanType) or type(kind).__name__ == "VectorUDT":
        return None
    raise TypeError(f"the column {name} is {kind.simpleString()}, and does not hold numbers")


def join(batch: pa.RecordBatch, matrices: Sequence[Matrix]) -> tuple[pa.RecordBatch, int]:
    """As src/share/matrix.h does. Also gives a hash of the columns' widths."""
    columns, fields, widths = iter(batch.columns), [], []
    arrays = []
    for matrix in matrices:
        dtype = pa.type_for_alias(matrix.numbers).to_pandas_dtype()
        parts = [_rows_of(name, next(columns), dtype) for name in matrix.names]
        widths += [part.shape[1] for part in parts]
        values = np.hstack(parts)
        fields.append(matrix.field(values.shape[1]))
        arrays.append(pa.FixedSizeListArray.from_arrays(values.ravel(), type=fields[-1].type))
    others = list(batch.schema)[len(widths) :]
    joined = pa.record_batch([*arrays, *columns], schema=pa.schema([*fields, *others]))
    return joined, hash(tuple(widths))


def _rows_of(name: str, column: pa.Array, dtype: type) -> np.ndarray:
    if not pa.types.is_nested(column.type):
        numbers = column.cast(pa.from_numpy_dtype(dtype), safe=False)
        return np.asarray(numbers.to_numpy(zero_copy_only=False)).reshape(len(column), 1)
    if column.null_count:
        raise ValueError(f"the column {name} has a null array or vector. Filter it out, or fill it")
    is_vector = pa.types.is_struct(column.type)
    lists = column.field("values") if is_vector else column
    counts = pc.list_value_length(lists)
    lengths = pc.coalesce(column.field("size"), counts) if is_vector else counts
    if len(pc.unique(lengths)) > 1:
        raise ValueError(f"the rows of the column {name} differ in length")
    rows = pc.list_parent_indices(lists).to_numpy()
    places = np.arange(len(rows)) - (lists.offsets.to_numpy() - lists.offsets[0].as_py())[rows]
    if is_vector:
        is_sparse = column.field("type").to_numpy()[rows] == 0
        places[is_sparse] = column.field("indices").flatten().to_numpy()
    dense = np.zeros((len(column), lengths[0].as_py()), dtype)
    dense[rows, places] = _rows_of(name, lists.flatten(), dtype).ravel()
    return dense
