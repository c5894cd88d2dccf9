"""Batches and their columns, and the protocols that they speak."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import numpy as np
import pyarrow as pa

from .shared import Shared

# DLPack's numbers.
_CPU, _CUDA = 1, 2
_TYPE_CODES = {"i": 0, "f": 2}


class Batch:
    """Some rows of a query's result, on the host or on a card."""

    def __init__(self, data: Shared | pa.RecordBatch, schema: pa.Schema) -> None:
        self.schema = schema
        on_card = isinstance(data, Shared) and data.facts.card >= 0
        self._on_card: Shared | None = data if on_card else None
        self._on_host = (
            data.to_pyarrow(schema) if isinstance(data, Shared) and not on_card else data
        )

    @property
    def device(self) -> str:
        """As PyTorch spells it: "cpu" or "cuda:0"."""
        return f"cuda:{self._on_card.facts.card}" if self._on_card else "cpu"

    def __len__(self) -> int:
        return int(self._on_card.facts.rows) if self._on_card else len(self.to_pyarrow())

    def __getitem__(self, column: int | str) -> Column:
        names = self.schema.names
        if isinstance(column, str) and names.count(column) != 1:
            raise KeyError(f"{names.count(column)} of the columns {names} are called {column!r}")
        if not isinstance(column, str) and not -len(names) <= column < len(names):
            raise IndexError(f"there is no column {column} among {names}")
        index = names.index(column) if isinstance(column, str) else range(len(names))[column]
        return Column(self, index)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} rows on {self.device}: {', '.join(self.schema.names)}>"

    def to_pyarrow(self) -> pa.RecordBatch:
        """From a card, a copy."""
        return (
            self._on_card.downloaded().to_pyarrow(self.schema) if self._on_card else self._on_host
        )

    def to_host(self) -> Batch:
        return Batch(self.to_pyarrow(), self.schema)

    def __arrow_c_schema__(self) -> object:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_array__(self, requested_schema: object = None) -> Any:
        return self.to_pyarrow().__arrow_c_array__(requested_schema)

    def __arrow_c_device_array__(self, requested_schema: object = None, **options: object) -> Any:
        if unknown := [name for name, value in options.items() if value is not None]:
            raise NotImplementedError(f"these options are not supported: {unknown}")
        if self._on_card:
            return self.__arrow_c_schema__(), self._on_card.arrow_capsule()
        return self.to_pyarrow().__arrow_c_device_array__(requested_schema)


class Column:
    """One column of a batch. One of integers or floats is also a tensor, with NaN for a null."""

    def __init__(self, batch: Batch, index: int) -> None:
        self._batch, self._index = batch, index
        self.name: str = batch.schema.names[index]
        self.type: pa.DataType = batch.schema.types[index]

    def __len__(self) -> int:
        return len(self._batch)

    @property
    def null_count(self) -> int:
        if on_card := self._batch._on_card:
            return int(on_card.column(self._index).null_count)
        return int(self.to_pyarrow().null_count)

    @property
    def device(self) -> str:
        return self._batch.device

    def to_pyarrow(self) -> pa.Array:
        """From a card, this copies the whole batch."""
        return self._batch.to_pyarrow()[self._index]

    def __arrow_c_array__(self, requested_schema: object = None) -> Any:
        return self.to_pyarrow().__arrow_c_array__(requested_schema)

    def __arrow_c_device_array__(self, requested_schema: object = None, **options: object) -> Any:
        if on_card := self._batch._on_card:
            return self.type.__arrow_c_schema__(), on_card.arrow_capsule(self._index)
        return self.to_pyarrow().__arrow_c_device_array__(requested_schema, **options)

    def _layout(self) -> tuple[np.dtype[Any], tuple[int, ...]]:
        is_matrix = pa.types.is_fixed_size_list(self.type)
        item = self.type.value_type if is_matrix else self.type
        if not pa.types.is_integer(item) and not pa.types.is_floating(item):
            raise BufferError(f"the column {self.name} is {self.type}; cast it to a number first")
        if pa.types.is_integer(item) and self.null_count:
            raise BufferError(
                f"the column {self.name} has nulls, and an integer cannot be NaN. "
                "Fill them, or cast it to a float"
            )
        shape = (len(self), self.type.list_size) if is_matrix else (len(self),)
        return np.dtype(item.to_pandas_dtype()), shape

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """From a card, this copies the whole batch."""
        _, shape = self._layout()
        values = self.to_pyarrow()
        numbers = (values.flatten() if len(shape) == 2 else values).to_numpy(zero_copy_only=False)
        # Nothing else reads this memory, and PyTorch takes no array that is read-only.
        interface = numbers.__array_interface__ | {"data": (numbers.ctypes.data, False)}
        writable = np.asarray(SimpleNamespace(__array_interface__=interface, owner=numbers))
        return np.array(writable.reshape(shape), dtype, copy=copy)

    def __dlpack_device__(self) -> tuple[int, int]:
        on_card = self._batch._on_card
        return (_CUDA, on_card.facts.card) if on_card else (_CPU, 0)

    def __dlpack__(self, *, stream: object = None, **options: Any) -> object:
        """The card has finished with the batch, so no stream need wait."""
        on_card, wanted = self._batch._on_card, options.get("dl_device")
        if not on_card or (wanted == (_CPU, 0) and options.get("copy") is not False):
            return np.asarray(self).__dlpack__(**options)
        if options.get("copy") or wanted not in (None, self.__dlpack_device__()):
            raise BufferError(f"the column {self.name} can only be viewed on {self._batch.device}")
        dtype, _ = self._layout()
        return on_card.tensor_capsule(self._index, _TYPE_CODES[dtype.kind], 8 * dtype.itemsize)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if not (on_card := self._batch._on_card):
            raise AttributeError(f"the column {self.name} is on the host")
        dtype, shape = self._layout()
        data = (on_card.column(self._index).values, False)
        return {"version": 3, "shape": shape, "typestr": dtype.str, "data": data, "strides": None}
