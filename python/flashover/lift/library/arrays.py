"""Making, indexing and converting NumPy's scalars, and its arrays of one dimension.

An array is a list of scalars of one dtype: see src/runtime/python/numpy.h. No routine takes what
NumPy would hold as objects or text, or in more dimensions, so that defers or is refused."""

import math
from typing import Any

from ..registry import ABSENT, builtin, defer, implements, numpys, refuse
from .ufuncs import truncated

FLOAT64, INT64, INT32 = builtin("numpy.float64"), builtin("numpy.int64"), builtin("numpy.int32")
BOOL, NDARRAY = builtin("numpy.bool_"), builtin("numpy.ndarray")
DENSE = builtin("pyspark.ml.linalg.DenseVector")
SPARSE = builtin("pyspark.ml.linalg.SparseVector")
SCALAR, VECTOR = builtin("np.generic"), builtin("np.vector")

plain, real, whole = builtin("np.plain"), builtin("np.real"), builtin("np.whole")
float64, int64, int32 = builtin("np.float64"), builtin("np.int64"), builtin("np.int32")
bool_ = builtin("np.bool_")
array_of, items_of, one_of = builtin("np.array"), builtin("np.items"), builtin("np.one")
asarray = builtin("numpy.asarray")


def methods(*names: str) -> list[str]:
    """A DenseVector has all of its array's."""
    return [
        f"{'@' * name.startswith('@')}{owner}.{name.lstrip('@')}"
        for name in names
        for owner in ("ndarray", "DenseVector")
    ]


def scalar_methods(name: str) -> list[str]:
    return [f"{owner}.{name}" for owner in ("float64", "int64", "int32", "bool_")]


def is_scalar(x: Any) -> bool:
    return isinstance(x, (int, float, SCALAR))


def is_bool(x: Any) -> bool:
    return isinstance(x, (bool, BOOL))


def is_int(x: Any) -> bool:
    return isinstance(x, (int, INT64, INT32)) and not isinstance(x, bool)


@implements("np.real", "np.whole")
def not_a_number(x: Any, /) -> None:
    if x is None or isinstance(x, float):
        defer()
    refuse("only numbers, and arrays of them with one dimension, are compiled here")


def floats(items: Any) -> Any:
    return array_of([float64(real(item)) for item in items], float64(1.0))


def mapped(function: Any, array: Any) -> Any:
    return array_of([function(item) for item in items_of(array)], function(one_of(array)))


# Scalars.


@numpys("numpy.float64")
def to_float64(x: Any = 0.0, /) -> Any:
    """Of a number, a str or None."""
    if isinstance(x, (list, tuple, VECTOR)):
        defer()
    return float64(math.nan if x is None else float(x))


@numpys("numpy.int64")
def to_int64(x: Any = 0, /) -> Any:
    """Of a number."""
    return int64(truncated(real(x), 64) if isinstance(x, float) else whole(x))


@numpys("numpy.int32")
def to_int32(x: Any = 0, /) -> Any:
    """Of a number. Arithmetic that outgrows it defers."""
    return int32(whole(to_int64(x)))


@numpys("numpy.bool_")
def to_bool(x: Any = False, /) -> Any:
    """Of a number."""
    return bool_(real(x) != 0)


def _conversion(dtype: Any) -> Any:
    if isinstance(dtype, str):
        if dtype not in ("float64", "float", "double"):
            defer()
        return FLOAT64
    if dtype is float or dtype is FLOAT64:
        return FLOAT64
    if dtype is int or dtype is INT64:
        return INT64
    if dtype is bool or dtype is BOOL:
        return BOOL
    if dtype is not INT32:
        refuse("only the dtypes float64, int64, int32 and bool are compiled")
    return INT32


def scalar(x: Any) -> Any:
    if isinstance(x, float):
        return float64(real(x))
    if is_bool(x):
        return bool_(bool(whole(x)))
    return int32(whole(x)) if isinstance(x, INT32) else int64(whole(x))


@numpys(*scalar_methods("item"), *scalar_methods("tolist"))
def item(self: Any, /) -> Any:
    return plain(self)


def _with_plain_numbers(name: str) -> None:
    function = builtin(f"plain:{name}")

    def call(x: Any, y: Any = ABSENT, z: Any = ABSENT, /) -> Any:
        if isinstance(x, VECTOR) or isinstance(y, VECTOR) or isinstance(z, VECTOR):
            refuse("an array is not compiled as a number or as text")
        if y is ABSENT:
            return function(plain(x))
        if z is ABSENT:
            return function(plain(x), plain(y))
        return function(plain(x), plain(y), plain(z))

    numpys(f"numpy:{name}", always=name in _CALLED_BY_THE_COMPILER)(call)


_CALLED_BY_THE_COMPILER = ("int", "float", "format")
_OF_MATH = (
    "sqrt cbrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh erf "
    "erfc pow hypot fmod fabs copysign radians degrees isnan isinf isfinite floor ceil"
)
for _name in (*_CALLED_BY_THE_COMPILER, *(f"math.{name}" for name in _OF_MATH.split())):
    _with_plain_numbers(_name)


@numpys("numpy:str", always=True)
def text(x: Any, /) -> str:
    if isinstance(x, NDARRAY):
        refuse("the text of an array is not compiled")
    return builtin("vector.text")(x) if isinstance(x, VECTOR) else str(plain(x))


def index(x: Any) -> Any:
    """What Python's own containers make of it."""
    if isinstance(x, (FLOAT64, BOOL, VECTOR)):
        defer()
    return plain(x)


@numpys("numpy:range")
def range_(first: Any, stop: Any = ABSENT, step: Any = 1, /) -> Any:
    return range(index(first)) if stop is ABSENT else range(index(first), index(stop), index(step))


@numpys("numpy:operator.truth", always=True)
def truth(x: Any, /) -> bool:
    if isinstance(x, NDARRAY):
        if len(x) > 1:
            raise ValueError
        defer()
    return len(x) > 0 if isinstance(x, VECTOR) else bool(plain(x))


# Making arrays.


def _of_list(items: Any) -> Any:
    """Each loop is compiled only if an item may be of its kind."""
    for item in items:
        if isinstance(item, float):
            return floats(items)
    for item in items:
        if is_int(item) and not isinstance(item, INT32):
            return array_of([int64(whole(each)) for each in items], int64(1))
    for item in items:
        if isinstance(item, INT32):
            return array_of([int32(whole(each)) for each in items], int32(1))
    for item in items:
        if is_bool(item):
            return array_of([bool_(bool(whole(each))) for each in items], bool_(True))
    return floats(items)


@numpys("numpy.asarray")
def as_array(a: Any, dtype: Any = None) -> Any:
    """Takes `dtype`, which is float64, int64, int32 or bool."""
    if isinstance(a, (NDARRAY, DENSE)):
        array = a if isinstance(a, NDARRAY) else builtin("vector.array")(a)
        if dtype is None:
            return array
        builtin("np.shared")(items_of(array))  # NumPy copies it only if the dtype differs
    elif isinstance(a, SPARSE):
        return a.toArray() if dtype is None else astype(a.toArray(), dtype)
    elif not isinstance(a, (list, tuple, range)):
        defer()
    elif dtype is None:
        return _of_list(a)
    converted = astype(a, dtype)
    if isinstance(a, VECTOR):
        builtin("np.shared")(items_of(converted))
    return converted


@numpys(*methods("astype"))
def astype(self: Any, dtype: Any) -> Any:
    convert = _conversion(dtype)
    return array_of([convert(item) for item in self], convert(1))


@numpys("numpy.array", "numpy.copy", *methods("copy", "flatten"))
def new_array(a: Any, dtype: Any = None) -> Any:
    """Of one dimension."""
    if isinstance(a, (NDARRAY, DENSE)):
        return array_of(items_of(a)[:], one_of(a)) if dtype is None else astype(a, dtype)
    return asarray(a, dtype)


@numpys("numpy.full")
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    """Of one dimension."""
    if not is_int(shape) or shape < 0:
        defer()
    value = scalar(fill_value) if dtype is None else _conversion(dtype)(fill_value)
    return array_of([value] * whole(shape), value)


@numpys("numpy.zeros")
def zeros(shape: Any, dtype: Any = float) -> Any:
    """Of one dimension."""
    return full(shape, 0, dtype)


@numpys("numpy.ones")
def ones(shape: Any, dtype: Any = float) -> Any:
    """Of one dimension."""
    return full(shape, 1, dtype)


@numpys("numpy.arange")
def arange(first: Any, stop: Any = None, step: Any = 1, /) -> Any:
    """Of integers."""
    start, end = (0, whole(first)) if stop is None else (whole(first), whole(stop))
    if not step:
        defer()
    return array_of([int64(number) for number in range(start, end, whole(step))], int64(1))


@numpys("numpy.append")
def append(arr: Any, values: Any) -> Any:
    """Adds a number, or all of a sequence."""
    return concatenate((arr, [values] if is_scalar(values) else values))


@numpys("numpy.concatenate")
def concatenate(arrays: Any, /) -> Any:
    """Of arrays or lists."""
    parts = [asarray(part) for part in arrays]
    if not parts:
        raise ValueError
    like = one_of(_of_list([one_of(part) for part in parts]))
    return array_of([promoted(item, like) for part in parts for item in items_of(part)], like)


def promoted(x: Any, like: Any) -> Any:
    """The number in the dtype of `like`, which is at least as wide as its own."""
    if isinstance(like, float):
        return float64(real(x))
    if isinstance(like, INT64):
        return int64(whole(x))
    return int32(whole(x)) if isinstance(like, INT32) else bool_(bool(whole(x)))


# Reading and changing them.


@numpys("numpy:loop.subject", always=True)
def subject(x: Any, /) -> Any:
    return items_of(asarray(x))


@numpys("numpy:len", *methods("@size"), always=True)
def length(x: Any, /) -> Any:
    if isinstance(x, SCALAR):
        raise TypeError
    return x.size if isinstance(x, SPARSE) else len(items_of(x))


@numpys(*methods("@shape"))
def shape(self: Any, /) -> tuple[int]:
    return (len(self),)


@numpys(*methods("tolist"))
def tolist(self: Any, /) -> list[Any]:
    return [plain(item) for item in items_of(self)]


@numpys(*methods("item"))
def item_at(self: Any, at: Any = None, /) -> Any:
    if at is None:
        defer()
    return plain(items_of(self)[whole(at)])


@numpys("numpy:operator.contains")
def contains(container: Any, item: Any, /) -> Any:
    if not isinstance(container, VECTOR):
        return builtin("plain:operator.contains")(container, item)
    return any(each == item for each in container)


def _chosen(array: Any, chooser: Any) -> Any:
    items, choices = items_of(array), items_of(chooser)
    if isinstance(one_of(chooser), BOOL):
        if len(choices) != len(items):
            defer()
        kept = [item for item, is_kept in zip(items, choices) if is_kept]  # noqa: B905
        return array_of(kept, one_of(array))
    if isinstance(one_of(chooser), float):
        defer()
    return array_of([items[whole(at)] for at in choices], one_of(array))


@numpys("numpy:operator.getitem", always=True)
def getitem(container: Any, key: Any, /) -> Any:
    if isinstance(container, dict):
        return builtin("plain:operator.getitem")(container, key)
    if isinstance(container, SPARSE):
        return builtin("vector.sparse_item")(container, key)
    if isinstance(container, SCALAR):
        defer()
    if not isinstance(container, VECTOR):
        return container[index(key)]
    if isinstance(key, (list, NDARRAY)):
        return _chosen(container, asarray(key))
    if not is_int(key):
        defer()
    return items_of(container)[whole(key)]


@numpys("numpy:operator.getslice")
def getslice(container: Any, start: Any, stop: Any, step: Any, /) -> Any:
    if isinstance(container, (SPARSE, SCALAR)):
        defer()
    if not isinstance(container, VECTOR):
        return container[index(start) : index(stop) : index(step)]
    # NumPy gives a view, which shows a change to either array in both.
    items = builtin("np.shared")(items_of(container))[index(start) : index(stop) : index(step)]
    return array_of(builtin("np.shared")(items), one_of(container))


@numpys("numpy:operator.setitem")
def setitem(container: Any, key: Any, value: Any, /) -> None:
    if isinstance(container, (DENSE, SPARSE, SCALAR)):
        raise TypeError
    if not isinstance(container, NDARRAY):
        key = key if isinstance(container, dict) else index(key)
        builtin("plain:operator.setitem")(container, key, value)
        return
    items, like = builtin("np.own")(items_of(container)), one_of(container)
    if not is_scalar(value):
        refuse("only a number is compiled as the new value of an array's items")
    if isinstance(like, float):
        stored = float64(real(value))
    else:
        stored = to_bool(value) if isinstance(like, BOOL) else promoted(to_int64(value), like)
    if is_int(key):
        items[whole(key)] = stored
    elif isinstance(key, NDARRAY):
        for at in _chosen(arange(len(items)), key):
            items[whole(at)] = stored
    else:
        defer()
