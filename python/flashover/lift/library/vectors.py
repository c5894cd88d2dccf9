"""MLlib's DenseVector and SparseVector. What a dense one has from its array is with the arrays."""

import bisect
from collections.abc import Iterator
from typing import Any

from ..registry import ABSENT, builtin, defer, numpys
from .arrays import (
    DENSE,
    FLOAT64,
    NDARRAY,
    SCALAR,
    SPARSE,
    VECTOR,
    array_of,
    asarray,
    float64,
    floats,
    int32,
    is_scalar,
    items_of,
    real,
    tolist,
    whole,
    zeros,
)
from .reductions import count_nonzero, dot_of_floats, norm

_dense, _parts = builtin("vector.dense"), builtin("vector.parts")
_MODULE = "pyspark.ml.linalg"

# Making them.


@numpys(f"{_MODULE}.DenseVector")
def dense_vector(ar: Any) -> Any:
    """Of a sequence or array."""
    return _dense(asarray(ar, FLOAT64))


@numpys(f"{_MODULE}.Vectors.dense")
def dense(first: Any, /, *more: Any) -> Any:
    """Of a sequence or array, or of several numbers."""
    if more or isinstance(first, (int, float)):
        return dense_vector((first, *more))
    return dense_vector(first)


@numpys(f"{_MODULE}.Vectors.zeros")
def all_zeros(size: Any) -> Any:
    return _dense(zeros(size))


def _sparse(size: int, indices: Any, values: Any) -> Any:
    positions, previous = [], -1
    for at in indices:
        if not previous < whole(at) < size:
            defer()
        previous = whole(at)
        positions.append(int32(previous))
    if len(positions) != len(values) or size < 0:
        defer()
    builtin("np.shared")(items_of(values))
    positions = builtin("np.shared")(positions)
    return builtin("vector.sparse")((size, array_of(positions, int32(1)), values))


@numpys(f"{_MODULE}.SparseVector", f"{_MODULE}.Vectors.sparse")
def sparse(size: Any, first: Any, values: Any = ABSENT, /) -> Any:
    """Of a dict, of pairs, or of indices and values."""
    if not is_scalar(size) or not isinstance(first, (dict, list, tuple, range, NDARRAY)):
        defer()
    if values is not ABSENT:
        if isinstance(first, dict):
            defer()
        return _sparse(int(size), first, asarray(values, FLOAT64))
    pairs: list[Any] = sorted(first.items() if isinstance(first, dict) else first)
    return _sparse(int(size), [pair[0] for pair in pairs], floats([pair[1] for pair in pairs]))


@numpys("vector.from_sql")
def from_sql(row: Any, is_shared: bool, /) -> Any:
    kind, size, indices, values = row
    if values is None:
        defer()
    if kind == 0 and size is not None and indices is not None:
        return _sparse(whole(size), indices, floats(values))
    if kind != 1:
        defer()
    array = floats(values)
    if is_shared:
        builtin("np.shared")(items_of(array))
    return _dense(array)


@numpys("vector.to_sql")
def to_sql(vector: Any, /) -> Any:
    if vector is None:
        return None
    if isinstance(vector, DENSE):
        return 1, None, None, tolist(vector)
    if not isinstance(vector, SPARSE):
        defer()
    return 0, vector.size, tolist(vector.indices), tolist(vector.values)


# Reading them.


@numpys("@SparseVector.size")
def size_of(self: Any, /) -> Any:
    return _parts(self)[0]


@numpys("@SparseVector.indices")
def indices_of(self: Any, /) -> Any:
    return _parts(self)[1]


@numpys("@SparseVector.values", "@DenseVector.values", "@DenseVector.array")
def values_of(self: Any, /) -> Any:
    return _parts(self)[2] if isinstance(self, SPARSE) else asarray(self)


@numpys("DenseVector.toArray", "SparseVector.toArray")
def to_array(self: Any, /) -> Any:
    if isinstance(self, DENSE):
        return builtin("vector.array")(self)
    size, indices, values = _parts(self)
    items = [float64(0.0)] * size
    for at, value in zip(items_of(indices), items_of(values)):  # noqa: B905
        items[whole(at)] = value
    return array_of(items, float64(1.0))


@numpys("vector.sparse_item")
def sparse_item(self: Any, key: Any, /) -> Any:
    if not isinstance(key, int):
        raise TypeError
    size, indices, values = _parts(self)
    if not -size <= key < size:
        raise IndexError
    wanted = key + size if key < 0 else key
    at = bisect.bisect_left(items_of(indices), wanted)
    is_stored = at < len(indices) and whole(items_of(indices)[at]) == wanted
    return items_of(values)[at] if is_stored else float64(0.0)


@numpys("vector.text")
def text(self: Any, /) -> str:
    values = ",".join([str(value) for value in tolist(self.values)])
    if isinstance(self, DENSE):
        return f"[{values}]"
    return f"({self.size},[{','.join([str(at) for at in tolist(self.indices)])}],[{values}])"


@numpys("DenseVector.numNonzeros", "SparseVector.numNonzeros")
def count_stored(self: Any, /) -> Any:
    return count_nonzero(self.values)


@numpys("DenseVector.norm", "SparseVector.norm", f"{_MODULE}.Vectors.norm")
def vector_norm(self: Any, p: Any) -> Any:
    return norm(_parts(self)[2] if isinstance(self, SPARSE) else self, p)


def _operand(self: Any, other: Any) -> Any:
    """A SparseVector, or a list of numbers."""
    if other is None or isinstance(other, (int, float, SCALAR)):
        raise TypeError
    if not isinstance(other, (list, tuple, VECTOR)):
        defer()
    if len(other) != len(self):
        if isinstance(self, DENSE) and isinstance(other, NDARRAY):
            defer()
        raise AssertionError
    return items_of(other) if isinstance(other, (DENSE, NDARRAY)) else other


def _stored(vector: Any) -> tuple[Any, Any]:
    _, indices, values = _parts(vector)
    return items_of(indices), items_of(values)


def _sparse_dot(vector: Any, items: Any) -> Any:
    indices, values = _stored(vector)
    return dot_of_floats(values, [items[whole(at)] for at in indices])


def _merged(first: Any, second: Any) -> Iterator[tuple[Any, Any]]:
    """The two values, or None for one, at each index that either sparse vector stores."""
    (left, xs), (right, ys) = _stored(first), _stored(second)
    i = j = 0
    while i < len(left) or j < len(right):
        has_x = j == len(right) or (i < len(left) and whole(left[i]) <= whole(right[j]))
        has_y = i == len(left) or (j < len(right) and whole(right[j]) <= whole(left[i]))
        yield real(xs[i]) if has_x else None, real(ys[j]) if has_y else None
        i, j = i + has_x, j + has_y


@numpys("DenseVector.dot", "SparseVector.dot")
def dot(self: Any, other: Any) -> Any:
    """Is summed as numpy.dot is."""
    operand = _operand(self, other)
    if not isinstance(self, SPARSE):
        if isinstance(operand, SPARSE):
            return _sparse_dot(operand, items_of(self))
        return dot_of_floats(items_of(self), operand)
    if not isinstance(operand, SPARSE):
        return _sparse_dot(self, operand)
    xs, ys = [], []
    for x, y in _merged(self, operand):
        if x is not None and y is not None:
            xs.append(x)
            ys.append(y)
    return dot_of_floats(xs, ys)


def _squared_gap(vector: Any, items: Any) -> Any:
    indices, values = _stored(vector)
    gaps: list[float] = []
    rest = []
    for at, item in enumerate(items):
        if len(gaps) < len(indices) and whole(indices[len(gaps)]) == at:
            gaps.append(real(item) - real(values[len(gaps)]))
        else:
            rest.append(item)
    return float64(real(dot_of_floats(gaps, gaps)) + real(dot_of_floats(rest, rest)))


@numpys("DenseVector.squared_distance", "SparseVector.squared_distance")
def squared_distance(self: Any, other: Any) -> Any:
    """Is summed as numpy.dot is."""
    operand = _operand(self, other)
    if not isinstance(self, SPARSE):
        if isinstance(operand, SPARSE):
            return _squared_gap(operand, items_of(self))
        gaps = [real(x) - real(y) for x, y in zip(items_of(self), operand)]  # noqa: B905
        return dot_of_floats(gaps, gaps)
    if not isinstance(operand, SPARSE):
        return _squared_gap(self, operand)
    total, is_empty = 0.0, True
    for x, y in _merged(self, operand):
        gap = real(x or 0.0) - real(y or 0.0)
        total, is_empty = total + gap * gap, False
    return total if is_empty else float64(total)


@numpys(f"{_MODULE}.Vectors.squared_distance")
def distance_between(v1: Any, v2: Any) -> Any:
    return (v1 if isinstance(v1, (DENSE, SPARSE)) else dense_vector(v1)).squared_distance(v2)
