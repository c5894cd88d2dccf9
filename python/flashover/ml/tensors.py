"""A query's result as PyTorch's tensors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from pyspark.sql.types import ArrayType, UserDefinedType

from flashover.ml.matrices import for_training
from flashover.ml.source import read

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Tensors = tuple[Any, ...]  # the features, and maybe the labels


@dataclass
class _Request:
    df: DataFrame
    features: str | Sequence[str]
    label: str | None
    dtype: Any
    device: Any

    def parts(self, streaming: bool) -> Iterator[Tensors]:
        import torch

        numbers = {None: "float", torch.float32: "float", torch.float64: "double"}.get(self.dtype)
        if not numbers:
            raise ValueError(f"dtype must be torch.float32 or torch.float64, not {self.dtype}")
        df, matrices = for_training(self.df, self.features, self.label, numbers, keep_classes=True)
        has_one_label = not isinstance(df.schema[-1].dataType, ArrayType | UserDefinedType)
        device = self.device
        for batch in read(df, matrices, streaming):
            device = device or batch.device
            x, *y = (torch.from_dlpack(batch[c]).to(device) for c in range(len(batch.schema)))
            yield x, *(labels.flatten() if has_one_label else labels for labels in y)

    def answer(self, tensors: Tensors) -> Any:
        return tensors if self.label else tensors[0]


def to_torch(
    df: DataFrame,
    features: str | Sequence[str],
    label: str | None = None,
    *,
    dtype: Any = None,
    device: Any = None,
) -> Any:
    """A matrix with a row for each of `df`; with `label`, a pair of that and the labels.

    They are on the device that ran the query, unless `device` names another.
    """
    request = _Request(df, features, label, dtype, device)
    parts = list(request.parts(streaming=False))
    if not parts:
        raise ValueError("the DataFrame has no rows")
    return request.answer(_joined(parts))


def to_torch_dataset(
    df: DataFrame,
    features: str | Sequence[str],
    label: str | None = None,
    *,
    batch_size: int = 1024,
    shuffle_rows: int = 0,
    seed: int | None = None,
    drop_last: bool = False,
    dtype: Any = None,
    device: Any = None,
) -> Any:
    """An `IterableDataset` of what `to_torch` gives, `batch_size` rows at a time.

    Each pass runs the query again. Rows are mixed within windows of `shuffle_rows` or more.
    """
    import torch

    if batch_size < 1 or shuffle_rows < 0:
        raise ValueError("batch_size must be at least 1, and shuffle_rows at least 0")
    request = _Request(df, features, label, dtype, device)
    generator = None if seed is None else torch.Generator().manual_seed(seed)

    def mixed(window: Tensors) -> Tensors:
        if not shuffle_rows:
            return window
        order = torch.randperm(len(window[0]), generator=generator).to(window[0].device)
        return tuple(tensor[order] for tensor in window)

    class QueryDataset(torch.utils.data.IterableDataset):  # type: ignore[misc]
        def __iter__(self) -> Iterator[Any]:
            if torch.utils.data.get_worker_info():
                raise RuntimeError("Spark is this dataset's worker: use num_workers=0")
            parts = request.parts(streaming=True)
            for window in _windows(parts, max(shuffle_rows, batch_size), batch_size):
                for batch in zip(*(t.split(batch_size) for t in mixed(window)), strict=True):
                    if len(batch[0]) == batch_size or not drop_last:
                        yield request.answer(batch)

    return QueryDataset()


def _joined(parts: list[Tensors]) -> Tensors:
    return parts[0] if len(parts) == 1 else tuple(map(_end_to_end, zip(*parts, strict=True)))


def _end_to_end(tensors: Tensors) -> Any:
    import torch

    if tensors[0].device.type != "cpu":
        return torch.cat(tensors)
    # NumPy asks for huge pages, which are much quicker to fill.
    return torch.from_numpy(np.concatenate([tensor.numpy() for tensor in tensors]))


def _windows(parts: Iterable[Tensors], least: int, multiple: int) -> Iterator[Tensors]:
    """All but the last have a multiple of `multiple` rows."""
    waiting: list[Tensors] = []
    rows = 0
    for part in parts:
        waiting.append(part)
        rows += len(part[0])
        if rows >= least:
            whole, end = _joined(waiting), rows - rows % multiple
            waiting, rows = [tuple(tensor[end:].clone() for tensor in whole)], rows - end
            yield tuple(tensor[:end] for tensor in whole)
    if rows:
        yield _joined(waiting)
