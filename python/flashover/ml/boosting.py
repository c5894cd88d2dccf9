"""A query's result as XGBoost's training data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from flashover.ml.matrices import for_training
from flashover.ml.source import read

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def to_xgboost(
    df: DataFrame,
    features: str | Sequence[str],
    label: str | None = None,
    *,
    device: str | None = None,
    **options: Any,
) -> Any:
    """A `QuantileDMatrix`, which also gets the `options`, such as `max_bin` and `ref`.

    It is built on the device that ran the query if XGBoost can, unless `device` is "cpu" or "cuda".
    """
    import xgboost

    if device is not None and str(device).partition(":")[0] not in ("cpu", "cuda"):
        raise ValueError(f'device must be "cpu" or "cuda", not {device!r}')
    selected, matrices = for_training(df, features, label, "float", keep_classes=False)
    parts = list(read(selected, matrices, streaming=False))
    if not parts:
        raise ValueError("the DataFrame has no rows")
    if device is None and xgboost.build_info()["USE_CUDA"]:
        device = parts[0].device
    if device in (None, "cpu"):
        parts = [part.to_host() for part in parts]  # once, as XGBoost reads them several times
    arrays = np if device in (None, "cpu") else __import__("cupy")
    if label and any(arrays.isnan(arrays.asarray(part[1])).any() for part in parts):
        raise ValueError(f"the column {label} has nulls or NaN, which XGBoost refuses as labels")

    class Parts(xgboost.DataIter):  # type: ignore[misc]
        def reset(self) -> None:
            self.left = iter(parts)

        def next(self, take: Callable[..., None]) -> bool:
            if (part := next(self.left, None)) is not None:
                take(data=arrays.asarray(part[0]), label=arrays.asarray(part[1]) if label else None)
            return part is not None

    source = Parts()
    source.reset()
    return xgboost.QuantileDMatrix(source, **options)
