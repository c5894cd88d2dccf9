"""Hands a query's result to PyTorch, XGBoost or any reader of Arrow or DLPack; see docs/ml.md."""

from flashover.ml.batch import Batch, Column
from flashover.ml.boosting import to_xgboost
from flashover.ml.source import CopyWarning, batches, map_batches
from flashover.ml.tensors import to_torch, to_torch_dataset

__all__ = [
    "Batch",
    "Column",
    "CopyWarning",
    "batches",
    "map_batches",
    "to_torch",
    "to_torch_dataset",
    "to_xgboost",
]
