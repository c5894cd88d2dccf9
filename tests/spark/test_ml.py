"""The hand-off to Arrow, DLPack, PyTorch and XGBoost, beside what stock Spark gives."""

import ctypes
import gc
import os
import warnings
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pandas.testing import assert_frame_equal
from pyspark import errors
from pyspark.sql import functions as F

from compare import assert_same, operators
from flashover import ml
from flashover.ml import source
from flashover.ml.matrices import for_training
from flashover.ml.shared import Shared
from flashover.testing import settings

STOCK = {"spark.flashover.enabled": False}
TYPES = """b boolean, t tinyint, n int, l bigint, f float, d double, s string, y binary,
    small decimal(9, 2), wide decimal(38, 4), day date, at timestamp, wall timestamp_ntz,
    span interval day to second, a array<array<string>>, m map<string, array<int>>,
    r struct<x: decimal(30, 1), inner: struct<ok: boolean, e: array<double>>>"""
MOMENT = datetime(2024, 2, 29, 1, 2, 3, 4)
ROWS = [
    (
        *(n % 2 == 0, -n, n, n << 40, n / 2, -n / 3, "né" * n, b"\0" * n),
        *(Decimal(-n) / 4, Decimal(10**30 + n), date(2000, 1, 1 + n), MOMENT, MOMENT),
        *(timedelta(n), [["a", None], None, []][:n], {"k": [n, None], "": None}),
        (Decimal(-n), (True, []) if n % 3 else None),
    )
    if n % 4 != 1
    else (None,) * 17
    for n in range(19)
]


@pytest.fixture(params=["shared", "copied"])
def way(request, spark):
    with settings(spark, STOCK if request.param == "copied" else {}), warnings.catch_warnings():
        warnings.simplefilter("ignore" if request.param == "copied" else "error", ml.CopyWarning)
        yield request.param


@pytest.fixture
def numbers(spark):
    return spark.range(0, 30_000, numPartitions=3).selectExpr(
        "id",
        "if(id % 7 = 0, null, id / 3) AS x",
        "array(int(-id), null) AS pair",
        "id % 2 = 1 AS odd",
    )


def expected_features(ids):
    x = np.where(ids % 7 == 0, np.nan, ids / 3)
    return np.column_stack([x, -ids, np.full(len(ids), np.nan), ids % 2])


def matrix(df, features):
    selected, matrices = for_training(df, features, None, "float", keep_classes=False)
    return np.vstack([batch[0] for batch in source.read(selected, matrices, streaming=False)])


@contextmanager
def leaving_nothing(spark):
    def held():
        gc.collect()
        jvm = spark._jvm.java.lang.ProcessHandle.current().pid()
        files = [path.resolve().name for path in Path(f"/proc/{jvm}/fd").iterdir()]
        lines = [*files, *Path("/proc/self/maps").read_text().splitlines()]
        return sum("flashover-batch" in line or "emulated-card" in line for line in lines)

    before = held()
    yield
    assert held() == before


@pytest.mark.smoke
@pytest.mark.since("4.0")
def test_every_type_is_sparks_arrow(spark, table, device):
    frame = table(TYPES, ROWS).selectExpr("*", "null AS nothing", "slice(a, 9, 0) AS empty")
    with settings(spark, STOCK):
        want, want_pandas = frame.toArrow(), frame.toPandas()
    with leaving_nothing(spark):
        batches = list(ml.batches(frame))
        assert {batch.device for batch in batches} == {"cpu" if device == "cpu" else "cuda:0"}
        got = pa.Table.from_batches([batch.to_pyarrow() for batch in batches])
        got.validate(full=True)
        assert got.cast(want.schema) == want
        del batches, got
    assert frame.toArrow() == want
    assert_frame_equal(frame.toPandas(), want_pandas)
    assert frame.where("n > 99").toArrow() == want.slice(0, 0)


@pytest.mark.since("4.0")
def test_to_arrow_passes_through_no_rows(spark, numbers):
    def shared_mappings():
        return Path("/proc/self/maps").read_text().count("flashover-batch")

    gc.collect()
    before = shared_mappings()
    table = numbers.toArrow()
    assert (len(table), shared_mappings() > before) == (30_000, True)
    with pytest.raises(errors.ArithmeticException, match="DIVIDE_BY_ZERO"):
        numbers.selectExpr("1 / id").toArrow()


@pytest.mark.lines
def test_to_pandas_is_sparks(spark, table):
    frame = table(TYPES, ROWS).drop("m", "r").where("n is null or n < 15")
    with settings(spark, {"spark.sql.execution.arrow.pyspark.enabled": True}):
        assert source.find_hand_off(frame, [], on_host=True)[0].suitsCollecting()
        got = frame.toPandas()
        with settings(spark, STOCK):
            assert_frame_equal(got, frame.select("*").toPandas())


def test_columns_are_tensors(numbers, way):
    batches = [batch.to_host() for batch in ml.batches(numbers)]
    ids, x = (np.concatenate([np.from_dlpack(b[name]) for b in batches]) for name in ("id", "x"))
    assert ids.tolist() == list(range(30_000))
    np.testing.assert_array_equal(x, expected_features(ids)[:, 0])
    assert pa.record_batch(batches[0]).schema.names == numbers.columns
    with pytest.raises(BufferError, match="the column odd is bool"):
        np.from_dlpack(batches[0]["odd"])
    with pytest.raises(BufferError, match="the column x has nulls"):
        np.asarray(next(ml.batches(numbers.selectExpr("int(x) AS x")))["x"])


@pytest.mark.smoke
def test_a_card_batch_speaks_the_device_protocols(spark, numbers, device):
    if device != "gpu":
        pytest.skip("needs a card or the emulator")
    with leaving_nothing(spark):
        batch = next(ml.batches(numbers.where("id < 100")))
        interface = batch["x"].__cuda_array_interface__
        assert (interface["shape"], interface["typestr"]) == ((100,), "<f8")
        capsules = [batch["x"].__dlpack__(), batch.__arrow_c_device_array__()[1]]
        del batch
        pointer = ctypes.PYFUNCTYPE(
            ctypes.POINTER(ctypes.c_int64), ctypes.py_object, ctypes.c_char_p
        )
        read = pointer(("PyCapsule_GetPointer", ctypes.pythonapi))
        assert read(capsules[0], b"dltensor")[:2] == [interface["data"][0], 2]
        array = read(capsules[1], b"arrow_device_array")
        assert (array[0], array[4], array[11] & 0xFF) == (100, 4, 2)  # rows, children, CUDA
        del capsules


@pytest.mark.smoke
def test_features_never_leave_the_card(spark, tmp_path):
    if "FO_EMULATOR_DOWNLOADS" not in os.environ:
        pytest.skip("needs the emulator")
    log, rows = Path(os.environ["FO_EMULATOR_DOWNLOADS"]), 50_000
    values = np.random.default_rng(1).random((4, rows), np.float32)
    pq.write_table(pa.table(list(values), names=list("abcd")), tmp_path / "features.parquet")
    frame = spark.read.parquet(str(tmp_path))
    selected, matrices = for_training(frame, list("abcd"), None, "float", keep_classes=False)

    log.write_text("")
    batches = list(source.read(selected, matrices, streaming=False))
    assert len([batch[0].__dlpack__() for batch in batches]) > 0
    assert sum(map(int, log.read_text().split())) < values.nbytes / 100

    np.testing.assert_array_equal(np.vstack([batch[0] for batch in batches]), values.T)
    assert sum(map(int, log.read_text().split())) >= values.nbytes


def test_a_reader_that_stops_or_fails_leaks_nothing(spark, numbers):
    with leaving_nothing(spark):
        batches = ml.batches(numbers)
        kept = [np.asarray(next(batches)["id"]) for _ in range(2)]
        batches.close()
        ansi = settings(spark, {"spark.sql.ansi.enabled": True})
        with ansi, pytest.raises(Exception, match="DIVIDE_BY_ZERO"):
            matrix(numbers.selectExpr("1 / (id - 29999) AS x"), "x")
        assert kept[1][-1] == 19_999
        del kept


@pytest.mark.smoke
def test_features_become_one_matrix(numbers, way):
    want = expected_features(np.arange(30_000)).astype(np.float32)
    np.testing.assert_array_equal(matrix(numbers, ["x", "pair", "odd"]), want)


@pytest.mark.smoke
def test_floats_keep_their_places(table, way):
    rows = [(n / 4, None if n % 9 == 0 else -n / 8, n + 0.5) for n in range(1300)]
    got = matrix(table("a float, b float, c float", rows), ["c", "b", "a"])
    want = np.array(rows, np.float32)[:, ::-1]
    np.testing.assert_array_equal(got[got[:, 0].argsort()], want)


def test_vectors_and_faults_in_features(spark, numbers, way):
    linalg = pytest.importorskip("pyspark.ml.linalg")
    vectors = [linalg.Vectors.dense(1, 2, 3), linalg.Vectors.sparse(3, {2: 5})]
    frame = spark.createDataFrame(
        [(v, Decimal("1.5"), 2**53 + 1) for v in vectors], ["v", "d.e", "n"]
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ml.CopyWarning)
        got = matrix(frame, ["d.e", "v", "n"])
    assert got.tolist() == [[1.5, 1, 2, 3, 2**53], [1.5, 0, 0, 5, 2**53]]
    faults = {
        "if(id = 5, null, pair)": "the column f has a null array",
        "slice(pair, 1, 1 + int(id = 5))": "the rows of the column f differ in length",
        "slice(pair, 1, 1 + int(id < 10000))": "the rows of the column f differ in length",
        "string(id)": "the column f is string",
    }
    for expression, message in faults.items():
        with pytest.raises(Exception, match=message):
            matrix(numbers.withColumn("f", F.expr(expression)), ["x", "f"])


def test_copying_is_said_once(spark, numbers):
    source._said.clear()
    with pytest.warns(ml.CopyWarning, match="Spark runs the end of this query") as said:
        for _ in range(2):
            assert sum(map(len, ml.batches(numbers.withColumn("r", F.rand())))) == 30_000
    assert sum(warning.category is ml.CopyWarning for warning in said) == 1


def test_a_function_runs_beside_the_data(spark, numbers, way, device):
    def sums(batches):
        for batch in batches:
            yield {"total": [int(np.asarray(batch["id"]).sum())], "device": [batch.device]}

    with leaving_nothing(spark):
        rows = ml.map_batches(numbers, sums, "total long, device string").collect()
    assert sum(row.total for row in rows) == 30_000 * 29_999 // 2
    assert {row.device for row in rows} == {
        "cuda:0" if (way, device) == ("shared", "gpu") else "cpu"
    }


def test_xgboost_trains_as_from_pandas(spark, numbers):
    xgboost = pytest.importorskip("xgboost")
    frame = numbers.selectExpr("id % 9 AS a", "x % 5 AS b", "id % 9 > 4 OR odd AS y")
    with settings(spark, STOCK):
        rows = frame.toPandas()
    ours = ml.to_xgboost(frame, ["a", "b"], "y", device="cpu")
    theirs = xgboost.QuantileDMatrix(rows[["a", "b"]].to_numpy(), rows["y"])
    np.testing.assert_array_equal(ours.get_label(), theirs.get_label())
    np.testing.assert_array_equal(*(xgboost.train({}, m, 3).predict(m) for m in (ours, theirs)))
    with pytest.raises(ValueError, match="the column b has nulls"):
        ml.to_xgboost(frame, "a", "b", device="cpu")


def test_xgboost_reads_from_the_card(numbers, device, monkeypatch):
    xgboost, _ = map(pytest.importorskip, ("xgboost", "cupy"))
    if device != "gpu" or not xgboost.build_info()["USE_CUDA"]:
        pytest.skip("needs a card, and an XGBoost built for it")
    monkeypatch.setattr(Shared, "downloaded", lambda _: pytest.fail("a batch left the card"))
    frame = numbers.selectExpr("id % 9 AS a", "id % 5 AS b", "id % 9 > 4 AS y", "x")
    ours = ml.to_xgboost(frame, ["a", "b"], "y")
    ids = np.arange(30_000)
    np.testing.assert_array_equal(ours.get_label(), ids % 9 > 4)
    model = xgboost.train({"device": "cuda"}, ours, 5)
    np.testing.assert_array_equal(model.predict(ours) > 0.5, ids % 9 > 4)
    with pytest.raises(ValueError, match="the column x has nulls"):
        ml.to_xgboost(frame, "a", "x")


@pytest.mark.slow
def test_torch_gets_tensors_and_a_dataset(spark, numbers, way, device):
    torch = pytest.importorskip("torch")
    features = ["x", "pair", "odd"]
    x, y = ml.to_torch(numbers, features, "id", dtype=torch.float64)
    assert (x.is_cuda, y.dtype) == ((way, device) == ("shared", "gpu"), torch.int64)
    np.testing.assert_array_equal(x.cpu(), expected_features(np.arange(30_000)))
    assert y.tolist() == list(range(30_000))
    assert ml.to_torch(numbers, "id", "x")[1].isnan().sum() == 4286

    dataset = ml.to_torch_dataset(numbers, "id", "id", batch_size=700, shuffle_rows=15_000, seed=1)
    passes = [list(torch.utils.data.DataLoader(dataset, batch_size=None)) for _ in range(2)]
    assert [len(y) for _, y in passes[0]] == [700] * 42 + [600]
    assert all(x[:, 0].equal(y.float()) for x, y in passes[0])
    orders = [torch.cat([y for _, y in batches]).tolist() for batches in passes]
    assert sorted(orders[0]) == list(range(30_000)) != orders[0] != orders[1]


def fed_by_columns(frame):
    return any(node.getClass().getSimpleName() == "ArrowCallExec" for node in operators(frame))


@pytest.mark.since("4.1")
def test_python_workers_get_every_type_as_columns(spark, table):
    def described(batches):
        for batch in batches:
            batch.validate(full=True)
            yield pa.record_batch({"text": [f"{batch.schema} {batch.to_pylist()}"]})

    def query():
        return (
            table(TYPES, ROWS)
            .selectExpr("*", "null AS nothing")
            .mapInArrow(described, "text string")
        )

    conf = {"spark.sql.execution.arrow.maxRecordsPerBatch": 4}
    assert fed_by_columns(assert_same(spark, query, native=False, conf=conf))


@pytest.mark.since("4.1")
def test_python_workers_get_sparks_batches(spark):
    """The later rows are so long that Spark cuts its batches by their size."""
    place = F.pandas_udf(lambda s, n: s.str.len().cumsum() + n.count(), "long")

    def rows():
        texts = spark.range(90_000, numPartitions=2).where("id % 11 > 0")
        return texts.selectExpr("id", "repeat('x', if(id < 85000, id % 3, 900)) AS s")

    def sizes(frames):
        for frame in frames:
            yield frame.head(1).assign(s=str(len(frame)))

    conf = {
        "spark.sql.execution.arrow.maxRecordsPerBatch": 7000,
        "spark.sql.execution.arrow.maxBytesPerBatch": "1m",
    }
    for query in (
        lambda: rows().select(F.sum(place(n="id", s="s") * F.col("id"))),
        lambda: rows().mapInPandas(sizes, "id long, s string"),
    ):
        assert fed_by_columns(assert_same(spark, query, native=False, conf=conf))
