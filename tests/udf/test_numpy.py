"""NumPy and MLlib's vectors in ordinary UDFs, against the real ones."""

import itertools
import math
import random

import numpy as np
import pytest
from pyspark.ml.linalg import DenseVector, SparseVector, Vectors

from udf.native import DEFERRED, assert_native, refusal, run

pytestmark = [
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]

NAN, INF = math.nan, math.inf
WEIGHTS = np.array([0.5, -1.25, 3.0])
TABLES = {"small": np.array([1, 2]), "large": np.array([30, 40, 50])}
CENTRE = Vectors.sparse(3, {0: 1.5, 2: -2.0})
CAUGHT = ("ValueError", "TypeError", "IndexError", "AssertionError", "ZeroDivisionError")


def shown(x):
    """With its class, in values whose repr compiles."""
    if isinstance(x, SparseVector):
        return "sparse", x.size, x.indices.tolist(), x.values.tolist()
    if isinstance(x, (np.ndarray, DenseVector)):
        return "dense" if isinstance(x, DenseVector) else "array", x.tolist()
    return ("int32" if isinstance(x, np.int32) else "numpy", x.item()) if is_numpys(x) else x


def is_numpys(x):
    return isinstance(x, np.generic)


def assert_expressions(parameters, expressions, rows, share=1.0, same=None):
    names, types = zip(*(pair.split() for pair in parameters.split(",")), strict=True)
    lines = [f"def evaluate(case, {', '.join(names)}):", "  try:"]
    for number, text in enumerate(expressions.strip().splitlines()):
        *steps, last = text.strip().split("; ")
        lines += [f"    if case == {number}: {'; '.join([*steps, f'result = {last}'])}"]
    lines += ["    return repr((case, shown(result)))"]
    lines += [f"  except {name}: return '{name}'" for name in CAUGHT]
    namespace = {**globals(), "__name__": "__main__"}
    exec("\n".join(lines), namespace)
    cases = [(case, *row) for row in rows for case in range(number + 1)]
    assert_native(namespace["evaluate"], ["int", *types], cases, "string", share, same)


def are_close(got, expected):
    """The last bits of a transcendental function may differ."""
    words = zip(*(text.strip("()").split() for text in (got, expected)), strict=True)
    return all(a == b or math.isclose(float(a), float(b), rel_tol=1e-14) for a, b in words)


def test_scalars():
    floats = [0.0, 2.5, -3.75, 1e308, 2.675, NAN, -INF, None]
    rows = list(zip(itertools.cycle(floats), [0, 3, -7, 2**62, 1, None] * 4))
    expressions = """
        np.sqrt(x)
        np.float64(x) / n
        np.float64(x) // n
        x % np.int64(n)
        np.int64(n) * n + 1
        np.int64(7) // n - np.int64(7) % n
        np.int64(n) ** 3
        np.abs(x) > n
        np.floor(x) == None
        np.isnan(x) or not np.isfinite(x)
        np.round(x, 2)
        round(np.float64(x), -1)
        round(np.float64(2.5) + (n or 0) % 5)
        np.maximum(x, n)
        np.clip(x, -1, 2)
        np.digitize(x, [0, 2.5, 10])
        np.sign(x) * -np.int32(3)
        (np.int64(n) > 0) + (np.int64(n) > 2)
        ~np.isinf(x) & True
        f"{np.float64(x):.2f} {np.int64(n)}" + "%d %s" % (np.int64(n), np.float64(x))
        isinstance(np.float64(1), float) + 2 * isinstance(np.int64(1), int)
        math.sqrt(np.abs(x)) + int(np.sign(n))
        "abc"[np.int64(n) % 3] * np.int64(2) + {0: "x"}.get(np.int64(n), "y")
        max(np.float64(x), 1)
        total = np.float64(1); total += x; total
    """
    assert_expressions("x double, n bigint", expressions, rows, share=0.85)


def test_transcendental_functions():
    names = [
        "exp",
        "log",
        "log1p",
        "log2",
        "log10",
        "expm1",
        "sin",
        "cos",
        "tan",
        "arcsin",
        "arctan",
        "tanh",
        "cbrt",
        "radians",
    ]
    expressions = "\n".join(f"np.{name}(x)" for name in names) + "\nnp.hypot(x, 2) ** 1.5"
    rows = [(x,) for x in (0.0, -1.0, 0.3, 1000.0, INF, NAN)]
    assert_expressions("x double", expressions, rows, same=are_close)


ROWS = [
    ([1.5, -2.0, 4.25], [3, 1, 2]),
    ([0.1, 0.2, 0.7, 0.4], [0, -5, 2**62, 2**62]),
    ([NAN, 1.0, INF], [1, 0, 7]),
    ([2.0], [4]),
    ([], []),
    ([1.0, None], [1, 2, 3]),
]


def test_arrays():
    expressions = """
        np.array(xs) * 2 - ns
        np.array(ns) // 2 + 1
        np.array(xs, dtype=float)[::-1] ** 2
        a = np.array(xs); a[a > 0]
        np.array(ns).astype(float) / len(ns)
        np.where(np.array(ns) > 1, xs, 0)
        np.sqrt(np.abs(xs))[-1]
    """
    assert_expressions("xs array<double>, ns array<bigint>", expressions, ROWS, share=0.8)


def test_changing_and_walking_arrays():
    expressions = """
        a = np.zeros(3); a[len(xs) % 3] = 7; a += WEIGHTS; a
        a = np.array(ns); b = a; a *= 2; b
        np.append(np.cumsum(ns), xs)
        sum(np.array(xs)) + max(np.array(ns))
        [float(x) for x in sorted(np.array(xs) + 1)]
        TABLES["small" if len(xs) < 3 else "large"][1]
        2 in np.arange(len(ns))
        np.clip(xs, 0.25, 2).round(1)
    """
    assert_expressions("xs array<double>, ns array<bigint>", expressions, ROWS, share=0.8)


def test_reductions():
    expressions = """
        np.sum(ns)
        np.prod(xs)
        np.mean(ns)
        np.max(xs) - np.array(ns).min()
        np.nanmean(xs)
        np.any(np.isnan(xs))
    """
    assert_expressions("xs array<double>, ns array<bigint>", expressions, ROWS, share=0.75)


def test_what_sorts_and_ranks():
    expressions = """
        np.median(xs)
        np.percentile(xs, 90)
        np.argmax(xs)
        np.argsort(xs)
        np.unique(ns)
        np.diff(xs)
    """
    assert_expressions("xs array<double>, ns array<bigint>", expressions, ROWS, share=0.75)


def test_weights_and_norms():
    expressions = """
        np.average(xs, weights=ns)
        np.dot(xs, WEIGHTS)
        np.array(ns) @ np.array(ns)
        np.linalg.norm(xs) + np.linalg.norm(xs, 1)
    """
    assert_expressions("xs array<double>, ns array<bigint>", expressions, ROWS, share=0.75)


def test_floats_are_summed_in_numpys_order():
    draw = random.Random(1)
    sizes = (*range(20), 127, 128, 129, 143, 257, 1000, 9001)
    rows = [([draw.gauss(0, 1) * 10 ** draw.randint(0, 6) for _ in range(n)],) for n in sizes]
    assert_expressions("xs array<double>", "np.sum(xs)\nnp.mean(xs)\nnp.std(xs, ddof=1)", rows)


VECTORS = [
    Vectors.dense(0.5, -2.0, 4.0),
    Vectors.dense([3.0]),
    Vectors.sparse(3, {1: 4.0, 2: 0.25}),
    Vectors.sparse(3, {}),
    None,
]


def test_vectors():
    expressions = """
        v[1]
        v[-3] + len(v)
        v.toArray()[:2]
        v.values
        v.indices[0] + 1 if isinstance(v, SparseVector) else v.sum()
        list(map(float, v))
        np.argmax(v)
        str(v)
        v.numNonzeros()
        DenseVector(v) * 2 - w.toArray()
        Vectors.dense(len(v), 2)
        Vectors.sparse(4, {3: len(v), 0: 2.5})
        SparseVector(len(v), [0], [v[0]])
    """
    rows = [(v, w) for v in VECTORS[:-1] for w in VECTORS[:3]]
    assert_expressions("v vector, w vector", expressions, rows, share=0.95)
    products = "v.dot(w) + v.dot(WEIGHTS) + CENTRE.dot(v)\nv.norm(2)\nv.squared_distance(w)"
    assert_expressions("v vector, w vector", products, rows, share=0.95)


def test_only_arrow_takes_a_numpy_scalar_as_a_result():
    rows = [(4.0,)]
    assert run(np.sqrt, "double", rows, "double") == [DEFERRED]
    assert run(np.sqrt, "double", rows, "double", kind="arrow") == [2.0]
    assert run(np.sqrt, "double", rows, "string", kind="arrow") == ["2.0"]
    assert run(np.isnan, "double", rows, "string", kind="arrow") == ["False"]
    assert run(np.sqrt, "double", rows, "bigint", kind="arrow") == [DEFERRED]


def changes_a_view(xs):
    whole = np.array(xs)
    whole[1:][0] = 0
    return whole.tolist()


def changes_a_constant(xs):
    WEIGHTS[0] = xs[0]


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (changes_a_view, "changes an array that is sliced"),
        (changes_a_constant, "outlives the call"),
        (lambda xs: np.interp(1, xs, xs), "numpy.interp is not compiled"),
        (lambda xs: np.array(xs, dtype=np.float32), "numpy.float32 is not compiled"),
        (lambda xs, square=np.eye(2): square @ xs, "the shape (2, 2)"),  # noqa: B008
        (lambda xs: np.array([xs, xs]), "only numbers"),
    ],
)
def test_refusals(function, reason):
    assert reason in refusal(function, "array<double>")
