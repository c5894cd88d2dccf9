"""Arrays, maps and structs from Parquet, against Spark's own reader."""

import numpy as np
import pyarrow as pa
import pytest

from compare import assert_same, assert_same_error, settings
from parquet_files import (
    EVERY_TYPE,
    assert_native,
    every_type,
    reader,
    rows_scanned,
    saved,
)

NESTED = {
    **{f"{name}s": f"array_repeat({name}, int(id % 4))" for name in EVERY_TYPE},
    "record": f"struct({', '.join(EVERY_TYPE)})",
    "long": "transform(sequence(0, int(id % 150)), n -> if(n % 9 = 0, NULL, n))",
    "grid": "array(array(tiny, 1), NULL, array(), array_repeat(tiny, int(id % 3)))",
    "hollow": "slice(array(array(text)), 1, 0)",
    "records": "array(struct(d38, text), NULL, struct(d38, string(id) AS text))",
    "deep": "struct(id, if(flag, struct(array(struct(array(text), small)), dual), NULL) AS inner)",
}
MAPS = {
    "lookup": "map(id, text, -id - 1, NULL)",
    "tree": "if(flag, map(), map(string(id), map(1, array(d9, NULL)), '', NULL))",
}


def nested(spark, shapes):
    columns = [
        f"if((id + {i}) % 11 = 0, NULL, {sql}) AS {name}"
        for i, (name, sql) in enumerate(shapes.items())
    ]
    return every_type(spark).where("id < 300").selectExpr("id", *columns)


@pytest.mark.parametrize(
    ("version", "legacy"), [pytest.param("v1", False, marks=pytest.mark.smoke), ("v2", True)]
)
def test_every_shape(spark, tmp_path, version, legacy):
    options = {"parquet.writer.version": version, "parquet.page.size": 500}
    conf = {"spark.sql.parquet.writeLegacyFormat": legacy, "spark.flashover.enabled": False}
    with settings(spark, conf):
        nested(spark, NESTED | MAPS).write.options(**options).parquet(str(tmp_path / "t"))
    assert_native(spark, reader(spark, tmp_path / "t"), ordered=True)


def test_the_bytes_are_sparks(spark, tmp_path):
    """Spark groups by bytes, so a row that we read must meet the one that it computes."""
    nested(spark, NESTED).write.parquet(str(tmp_path / "t"))

    def query():
        both = reader(spark, tmp_path / "t")().union(nested(spark, NESTED))
        return both.groupBy(*both.columns).count().select("count")

    assert_same(spark, query, native=None)


def test_many_batches(spark, tmp_path):
    rng = np.random.default_rng(2)
    sizes = rng.integers(6, size=70_000)
    sizes[40_000] = 70_000
    offsets = pa.array(np.concatenate([[0], sizes.cumsum()]), pa.int32())
    numbers = pa.array(rng.integers(10**6, size=sizes.sum()))
    pairs = pa.StructArray.from_arrays([numbers, numbers.cast(pa.string())], ["n", "text"])
    columns = {"id": np.arange(len(sizes)), "pairs": pa.ListArray.from_arrays(offsets, pairs)}
    saved(tmp_path, columns, data_page_size=90_000)

    def query():
        return reader(spark, tmp_path)().selectExpr("bit_xor(xxhash64(id, pairs))")

    assert rows_scanned(assert_same(spark, query, native=None)) == len(sizes)


def test_fields_are_pruned_missing_and_widened(spark, tmp_path):
    point = pa.struct([("X", pa.int32()), ("y", pa.string())])
    points = [[{"X": 1, "y": "a"}, None, {"X": None, "y": None}], None, []]
    saved(tmp_path, {"points": pa.array(points, pa.list_(point))})
    wider = "bigint" if spark.version >= "4" else "int"
    schema = f"points array<struct<z array<int>, x {wider}>>, other map<int, int>"
    assert_native(spark, reader(spark, tmp_path, schema))
    pruned = assert_same(spark, lambda: reader(spark, tmp_path)().select("points.y"), native=None)
    assert rows_scanned(pruned) == len(points)
    assert_native(spark, reader(spark, tmp_path, "points array<struct<z int>>"))
    assert_same_error(spark, reader(spark, tmp_path, "points array<int>"))
