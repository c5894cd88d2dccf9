"""A damaged Parquet file gives Spark's error, or with `ignoreCorruptFiles` Spark's rows."""

import random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from compare import assert_same, assert_same_error, settings

SCHEMA = "n bigint, text string"
IGNORE = {"spark.sql.files.ignoreCorruptFiles": True}
GROUP_ROWS = 50_000


def summary(spark, folder):
    frame = spark.read.schema(SCHEMA).parquet(str(folder))
    return frame.selectExpr("count(*)", "min(n)", "max(n)", "count(text)", "max(text)")


def write(path, rows, nullable=True, **options):
    numbers = np.arange(rows)
    text = pa.array(numbers % 1234, mask=(numbers % 9 == 0) & nullable).cast(pa.string())
    schema = pa.schema([("n", pa.int64(), nullable), ("text", pa.string(), nullable)])
    pq.write_table(pa.table([numbers, text], schema=schema), path, **options)
    return pq.read_metadata(path)


def overwrite(path, position, data):
    with path.open("r+b") as file:
        file.seek(position)
        file.write(data)


def assert_fails_or_skips(spark, folder, name):
    condition, error = assert_same_error(spark, lambda: summary(spark, folder))
    if spark.version >= "4":
        assert condition.startswith("FAILED_READ_FILE")
        assert name in str(error)
    assert_same(spark, lambda: summary(spark, folder), native=None, conf=IGNORE)
    with settings(spark, IGNORE):
        return summary(spark, folder).first()[0]


@pytest.mark.smoke
@pytest.mark.parametrize("harm", ["truncated", "footer", "header", "late page"])
def test_damage(spark, tmp_path, harm):
    write(tmp_path / "sound.parquet", 10)
    path = tmp_path / "damaged.parquet"
    options = {"row_group_size": GROUP_ROWS, "use_dictionary": False, "data_page_size": 20_000}
    chunk = write(path, 2 * GROUP_ROWS, **options).row_group(1).column(0)
    if harm == "truncated":
        path.write_bytes(path.read_bytes()[:-1000])
    else:
        position = {
            "footer": path.stat().st_size - 8,
            "header": chunk.data_page_offset,
            "late page": chunk.data_page_offset + chunk.total_compressed_size - 100,
        }
        overwrite(path, position[harm], b"\xff" * 4 if harm == "footer" else b"\xff" * 40)
    survivors = assert_fails_or_skips(spark, tmp_path, path.name) - 10
    if harm == "late page":
        assert GROUP_ROWS < survivors < 2 * GROUP_ROWS
    else:
        assert survivors == (GROUP_ROWS if harm == "header" else 0)


def test_damage_that_only_the_checksums_show(spark, tmp_path):
    frame = spark.range(0, 20_000, 1, 1).selectExpr("id AS n", "'x' AS text")
    frame.write.parquet(str(tmp_path / "t"), compression="none")
    (path,) = (tmp_path / "t").glob("*.parquet")
    overwrite(path, 50_000, b"\x7f")
    assert assert_fails_or_skips(spark, tmp_path / "t", path.name) == 0


def test_an_index_outside_the_dictionary(spark, tmp_path):
    """Spark meets this after its reader is done, so it fails whatever the setting."""
    path = tmp_path / "part.parquet"
    pq.write_table(pa.table({"n": [5, 6, 7]}), path, compression="none")
    chunk = pq.read_metadata(path).row_group(0).column(0)
    overwrite(path, chunk.dictionary_page_offset + chunk.total_compressed_size - 2, b"\xff")
    for enabled in (False, True):
        conf = {**IGNORE, "spark.flashover.enabled": enabled}
        with settings(spark, conf), pytest.raises(Exception, match="ArrayIndexOutOfBounds"):
            summary(spark, tmp_path).collect()


def test_levels_that_run_out(spark, tmp_path):
    """Stock Spark never returns from this file."""
    write(tmp_path / "sound.parquet", 10)
    path = tmp_path / "short.parquet"
    pq.write_table(pa.table({"n": [77] * 5}), path, compression="none", use_dictionary=False)
    five_ones_then_77 = b"\x0a\x01\x4d"
    overwrite(path, path.read_bytes().index(five_ones_then_77), b"\x08")
    with pytest.raises(Exception, match=r"short\.parquet"):
        summary(spark, tmp_path).collect()
    with settings(spark, IGNORE):
        assert summary(spark, tmp_path).first()[0] == 10


def test_a_missing_file(spark, tmp_path):
    for name in "ab":
        write(tmp_path / f"{name}.parquet", 10)
    with settings(spark, {"spark.sql.files.ignoreMissingFiles": True}):
        lenient = summary(spark, tmp_path)
        strict = spark.read.option("ignoreMissingFiles", False).parquet(str(tmp_path))
        (tmp_path / "a.parquet").unlink()
        assert lenient.first()[0] == 10
        with pytest.raises(Exception, match=r"a\.parquet"):
            strict.collect()


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 9))]
)
def test_mutated_files(spark, tmp_path, seed):
    """Each file has one changed bit, and must give the rows that Spark gets from it. The columns
    have no levels, as damage to those can hang stock Spark. What it makes of damaged LZ4 depends on
    the pages that it read before, and of damaged zstd on the library's version."""
    rng = random.Random(seed)
    for number in range(150):
        path = tmp_path / f"file={number % 30}" / f"{number}.parquet"
        path.parent.mkdir(exist_ok=True)
        deltas = {"n": "DELTA_BINARY_PACKED", "text": "DELTA_BYTE_ARRAY"}
        metadata = write(
            path,
            30,
            nullable=False,
            use_dictionary=False,
            column_encoding=rng.choice([None, deltas, {"text": "DELTA_LENGTH_BYTE_ARRAY"}]),
            compression=rng.choice(["none", "none", "snappy", "gzip"]),
            data_page_version=rng.choice(["1.0", "2.0"]),
            row_group_size=20,
        )
        position = rng.randrange(4, path.stat().st_size - metadata.serialized_size - 8)
        overwrite(path, position, bytes([path.read_bytes()[position] ^ 1 << rng.randrange(7)]))

    def query():
        frame = spark.read.schema(f"{SCHEMA}, file int").parquet(str(tmp_path))
        return frame.selectExpr("file", "n", "binary(text)")

    assert_same(spark, query, native=None, conf=IGNORE)
