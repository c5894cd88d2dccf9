"""Recognises what compiles of NumPy, pandas and MLlib's vectors. It imports none of them."""

import functools
import sys
from collections.abc import Callable
from typing import Any

from .notation import Node
from .registry import entries
from .scalars import SCALARS
from .steps import UnsupportedError

VECTORS = "pyspark.ml.linalg"
MODULES = ("numpy", "numpy.linalg", "pandas", VECTORS)

# These are named though they cannot be called.
_CLASSES = (
    *(f"numpy.{name}" for name in ("ndarray", "generic", "number", "floating", "integer")),
    *(f"{VECTORS}.{name}" for name in ("Vector", "Vectors")),
)
_DTYPES = {"float64": "float64", "int64": "int64", "int32": "int32", "bool": "bool_"}


def is_partly_compiled(module: str) -> bool:
    return any(f"{module}.".startswith(f"{known}.") for known in MODULES)


def foreign_name(value: Any) -> str | None:
    """The library's name for one of those modules' own functions or classes."""
    return _names(tuple(name for name in MODULES if name in sys.modules)).get(id(value))


@functools.cache
def _names(loaded: tuple[str, ...]) -> dict[int, str]:
    found = {}
    for name in (*_CLASSES, *entries()):
        module, _, member = name.rpartition(".")
        if module in loaded and member in vars(sys.modules[module]):
            found[id(vars(sys.modules[module])[member])] = name
    return found


def numpy_raises() -> bool:
    """Whether NumPy has been told to do more than warn of a division by zero or the like."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and not {"warn", "ignore"}.issuperset(numpy.geterr().values())


def is_numpy_value(value: Any) -> bool:
    name = foreign_name(type(value)) or ""
    return name.rpartition(".")[2] in (*_DTYPES.values(), "ndarray", "DenseVector", "SparseVector")


def numpy_constant(value: Any, convert: Callable[[Any], Node]) -> Node:
    """The node of a value that is_numpy_value accepts."""
    kind = type(value).__name__
    if kind == "SparseVector":
        return kind, convert((value.size, value.indices, value.values))
    if kind not in ("ndarray", "DenseVector"):
        number = value.item()
        return "raw", _DTYPES[value.dtype.name], SCALARS[type(number)](number)[1], 0, 0
    if value.ndim != 1 or not value.size or value.dtype.name not in _DTYPES:
        raise UnsupportedError(
            f"a constant array of {value.dtype} with the shape {value.shape} is not compiled"
        )
    return kind, convert(list(value))
