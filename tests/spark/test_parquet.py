"""The Parquet scan against Spark's own, on sound files from Spark and PyArrow."""

import shutil
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyspark.sql.types import LongType, StringType, StructField, StructType

from compare import assert_same, assert_same_error, metric, operators, settings, total
from parquet_files import (
    EVERY_TYPE,
    ROWS,
    assert_handed_over,
    assert_native,
    every_type,
    reader,
    rows_scanned,
    saved,
)

since = pytest.mark.since

PUBLIC_FILES = sorted(Path(__file__).resolve().parents[3].glob("shared/data/parquet/*.parquet"))


def arrow_table():
    rng = np.random.default_rng(1)
    nulls = rng.random(ROWS) < 0.2
    longs = rng.integers(-(2**63), 2**63 - 1, ROWS)
    kinds = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
    words = [f"/images/{n // 50}/{'x' * (n % 9)}{n}" for n in range(ROWS)]
    amounts = [Decimal(int(n) % 10**9 - 5 * 10**8).scaleb(-2) for n in longs]
    return {
        **{kind: pa.array(longs.astype(kind), mask=nulls) for kind in kinds},
        "steady": pa.array(np.arange(ROWS) * 3),
        "flag": pa.array(longs % 2 == 0, mask=nulls),
        "single": pa.array(rng.random(ROWS, np.float32), mask=nulls),
        "dual": pa.array(rng.random(ROWS), mask=nulls),
        "day": pa.array((longs % 30000).astype("int32"), pa.date32(), mask=nulls),
        "millis": pa.array(longs % 10**12, pa.timestamp("ms", "UTC"), mask=nulls),
        "wall": pa.array(longs % 10**15, pa.timestamp("us"), mask=nulls),
        "word": pa.array(words, mask=nulls),
        "fixed": pa.array([word.encode()[:10] for word in words], pa.binary(10), mask=nulls),
        "amount": pa.array(amounts, pa.decimal128(9, 2), mask=nulls),
        "nothing": pa.nulls(ROWS, pa.string()),
    }


@pytest.mark.parametrize(
    ("codec", "version", "dictionary", "timestamps", "legacy"),
    [
        pytest.param(
            "snappy", "v1", True, "INT96", False, marks=[pytest.mark.smoke, pytest.mark.lines]
        ),
        ("snappy", "v2", False, "TIMESTAMP_MICROS", False),
        ("gzip", "v2", True, "TIMESTAMP_MILLIS", True),
        ("zstd", "v1", False, "INT96", True),
        ("lz4", "v1", True, "TIMESTAMP_MICROS", False),
        pytest.param("lz4_raw", "v2", False, "INT96", True, marks=since("3.5")),
        ("none", "v1", True, "TIMESTAMP_MILLIS", False),
    ],
)
def test_spark_files(spark, tmp_path, codec, version, dictionary, timestamps, legacy):
    options = {
        "compression": codec,
        "parquet.writer.version": version,
        "parquet.enable.dictionary": dictionary,
        "parquet.page.size": 700,
        "parquet.dictionary.page.size": 3000,
    }
    conf = {
        "spark.sql.parquet.outputTimestampType": timestamps,
        "spark.sql.parquet.writeLegacyFormat": legacy,
    }
    with settings(spark, {**conf, "spark.flashover.enabled": False}):
        every_type(spark).write.options(**options).parquet(str(tmp_path / "t"))
    assert_native(spark, reader(spark, tmp_path / "t"), ordered=True)


DELTAS = {
    **dict.fromkeys(["int8", "int32", "int64", "uint32", "uint64"], "DELTA_BINARY_PACKED"),
    **dict.fromkeys(["steady", "day", "millis"], "DELTA_BINARY_PACKED"),
    **dict.fromkeys(["fixed", "amount", "nothing"], "DELTA_BYTE_ARRAY"),
    "flag": "RLE",
}


@pytest.mark.parametrize(
    "options",
    [
        {},
        pytest.param(
            {"compression": "lz4", "data_page_version": "2.0", "row_group_size": 250},
            marks=since("3.5"),
        ),
        {"compression": "gzip", "use_dictionary": False, "store_decimal_as_integer": True},
        {"dictionary_pagesize_limit": 500, "use_deprecated_int96_timestamps": True},
        {"use_dictionary": False, "column_encoding": {**DELTAS, "word": "DELTA_BYTE_ARRAY"}},
        {
            "use_dictionary": False,
            "data_page_version": "2.0",
            "column_encoding": {**DELTAS, "word": "DELTA_LENGTH_BYTE_ARRAY"},
        },
    ],
    ids=["default", "v2", "plain", "full-dictionary", "prefixes", "lengths"],
)
def test_pyarrow_files(spark, tmp_path, options):
    saved(tmp_path, arrow_table(), data_page_size=600, write_batch_size=67, **options)
    assert_native(spark, reader(spark, tmp_path), ordered=True)


def test_a_row_group_of_many_batches(spark, tmp_path):
    numbers = np.arange(150_000)
    text = pa.array(numbers * 7919, mask=numbers % 5000 < 900).cast(pa.string())
    saved(tmp_path, {"n": numbers, "text": text, "few": numbers % 11}, data_page_size=50_000)

    def query():
        frame = spark.read.parquet(str(tmp_path))
        return frame.where("n % 997 = 0 OR text <> string(n * 7919) OR few <> n % 11")

    for careful in (False, True):
        conf = {"spark.sql.files.ignoreCorruptFiles": careful}
        assert rows_scanned(assert_same(spark, query, native=None, conf=conf)) == len(numbers)


@since("4.1")
def test_types_that_python_cannot_collect(spark, tmp_path):
    conf = {"spark.sql.timeType.enabled": True}
    with settings(spark, conf):
        columns = ["make_ym_interval(int(id)) AS span", "make_time(int(id), 2, 3.5) AS clock"]
        spark.range(5).selectExpr(*columns, "NULL AS void").write.parquet(str(tmp_path / "t"))

    def query():
        return reader(spark, tmp_path / "t")().selectExpr("string(span)", "string(clock)", "void")

    frame = assert_same(spark, query, native=None, conf=conf)
    assert rows_scanned(frame) == 5


WIDENINGS = [
    (pa.array([-128, None, 127], pa.int8()), ["smallint", "int", "bigint", "double"]),
    (pa.array([-(2**31), 7], pa.int32()), ["bigint", "double", "decimal(10,0)", "decimal(25,3)"]),
    (pa.array([-(2**63), 7]), ["decimal(20,0)", "decimal(38,18)"]),
    (pa.array([0.1, float("inf")], pa.float32()), ["double"]),
    (pa.array([date(1999, 1, 2)]), ["timestamp_ntz", "int"]),
    (pa.array([datetime(1999, 1, 2, 3)], pa.timestamp("ms")), ["timestamp", "bigint"]),
    (pa.array([Decimal("-9.99")]), ["decimal(9,2)", "decimal(12,4)", "decimal(38,2)"]),
    (pa.array([Decimal("-9" + "0" * 11)]), ["decimal(18,0)", "decimal(30,9)"]),
    (pa.array(["text"]), ["binary"]),
    (pa.array([b"caf\xc3\xa9"]), ["string"]),
]


@since("4.0")
@pytest.mark.parametrize("plain", [False, True])
def test_widenings(spark, tmp_path, plain):
    pairs = [(values, wanted) for values, types in WIDENINGS for wanted in types]
    columns = {f"c{i}": pa.concat_arrays([v] * 6)[:6] for i, (v, _) in enumerate(pairs)}
    saved(tmp_path, columns, use_dictionary=not plain, store_decimal_as_integer=plain)
    schema = ", ".join(f"c{i} {wanted}" for i, (_, wanted) in enumerate(pairs))
    assert_native(spark, reader(spark, tmp_path, schema))


@pytest.mark.slow
@pytest.mark.parametrize("plain", [False, True])
def test_each_widening_reads_or_fails_as_on_this_spark(spark, tmp_path, plain):
    others = [
        (pa.array([datetime(1999, 1, 2, 3)], pa.timestamp("us", "UTC")), ["timestamp_ntz"]),
        (pa.array([2**32 - 1], pa.uint32()), ["bigint"]),
    ]
    pairs = [(values, wanted) for values, types in WIDENINGS + others for wanted in types]
    columns = {f"c{i}": pa.concat_arrays([v] * 6)[:6] for i, (v, _) in enumerate(pairs)}
    saved(tmp_path, columns, use_dictionary=not plain, store_decimal_as_integer=plain)
    for i, (_, wanted) in enumerate(pairs):
        query = reader(spark, tmp_path, f"c{i} {wanted}")
        try:
            with settings(spark, {"spark.flashover.enabled": False}):
                query().collect()
        except Exception:
            assert_same_error(spark, query)
        else:
            assert_native(spark, query)


def test_a_narrowing_is_left_to_spark(spark, tmp_path):
    saved(tmp_path, {"n": pa.array([1, 300], pa.int32())})
    assert_handed_over(spark, reader(spark, tmp_path, "n tinyint"))


@pytest.mark.parametrize(
    ("columns", "schema", "options"),
    [
        ({"n": [2**35]}, "n int", {}),
        ({"n": ["text"]}, "n int", {}),
        ({"n": [[1]]}, "n bigint", {}),
        ({"n": [Decimal("1.25")]}, "n decimal(9,1)", {}),
        ({"n": [1], "N": [2]}, "n bigint", {}),
        ({"n": pa.array([2**62], pa.timestamp("ms"))}, "n timestamp", {}),
        ({"n": [1]}, "n bigint", {"compression": "brotli"}),
    ],
    ids=["long", "text", "list", "scale", "twice", "overflow", "brotli"],
)
def test_what_spark_rejects(spark, tmp_path, columns, schema, options):
    saved(tmp_path, columns, **options)
    _, error = assert_same_error(spark, reader(spark, tmp_path, schema))
    assert "part.parquet" in str(error)


def test_byte_stream_split_is_left_to_spark(spark, tmp_path):
    saved(tmp_path, {"n": [1.5]}, use_byte_stream_split=True, use_dictionary=False)
    (assert_handed_over if spark.version >= "4.3" else assert_same_error)(
        spark, reader(spark, tmp_path)
    )


@pytest.mark.parametrize("case_sensitive", [False, True])
def test_columns_are_found_by_name(spark, tmp_path, case_sensitive):
    saved(tmp_path, {"id": [1, 2], "a.b": ["x", None], "nested": [[1], []]}, "old.parquet")
    saved(tmp_path, {"SCORE": [0.5], "ID": [3]}, "new.parquet")
    saved(tmp_path, {"id": pa.array([], pa.int64())}, "empty.parquet")
    query = reader(spark, tmp_path, "score double, id bigint, `a.b` string")
    assert_native(spark, query, conf={"spark.sql.caseSensitive": case_sensitive})


@pytest.mark.smoke
def test_partition_columns(spark, tmp_path):
    keys = [name for name in EVERY_TYPE if name not in ("bytes", "period")]
    frame = every_type(spark).where("id IN (5, 6, 100, 601)").select("id", *keys)
    frame.write.partitionBy(*keys).parquet(str(tmp_path / "t"))
    query = reader(spark, tmp_path / "t", frame.schema)
    assert_native(spark, query)
    assert_native(spark, lambda: query().select("text", "d38").where("tiny < 0"))


def test_row_groups_are_pruned_and_split(spark, tmp_path):
    saved(tmp_path, {"n": np.arange(5000), "half": np.arange(5000) // 2}, row_group_size=500)
    conf = {"spark.sql.files.maxPartitionBytes": "7k"}
    query = reader(spark, tmp_path)
    assert rows_scanned(assert_native(spark, lambda: query().where("n > 4200"), conf=conf)) == 1000
    assert_native(spark, query, conf=conf, ordered=True)
    assert_native(spark, lambda: query().groupBy().count(), conf=conf)


def test_dynamic_partition_pruning(spark, tmp_path):
    facts, picks = str(tmp_path / "facts"), str(tmp_path / "picks")
    spark.range(0, 40, 1, 1).selectExpr("id", "id % 4 AS k").write.partitionBy("k").parquet(facts)
    spark.range(4).selectExpr("int(id) AS k", "id * 2 AS twice").write.parquet(picks)

    def query():
        return spark.read.parquet(facts).join(spark.read.parquet(picks).where("twice = 2"), "k")

    scans = [n for n in operators(assert_same(spark, query, native=None)) if "Scan" in n.nodeName()]
    assert all(scan.nodeName().startswith("Flashover") for scan in scans)
    assert max(metric(scan, "numOutputRows") for scan in scans) == 10


def test_buckets(spark):
    frame = spark.range(50).selectExpr("id % 7 AS k", "id")
    frame.write.bucketBy(3, "k").saveAsTable("parquet_buckets")
    try:
        assert_native(spark, "SELECT k, count(id) FROM parquet_buckets GROUP BY k")
    finally:
        spark.sql("DROP TABLE parquet_buckets")


@pytest.mark.parametrize("first_day", [-719_000, pytest.param(-800_000, marks=pytest.mark.slow)])
def test_the_hybrid_calendar(spark, tmp_path, first_day):
    conf = {
        "spark.sql.session.timeZone": "America/Los_Angeles",
        "spark.sql.parquet.datetimeRebaseModeInWrite": "LEGACY",
        "spark.sql.parquet.int96RebaseModeInWrite": "LEGACY",
    }
    days = spark.range(first_day, 9000, 97, 1).selectExpr("if(id % 50 = 0, NULL, id) AS id")
    columns = ["date_from_unix_date(int(id)) AS day", "timestamp_seconds(id * 86401) AS moment"]
    for kind in ("INT96", "TIMESTAMP_MILLIS"):
        with settings(spark, {**conf, "spark.sql.parquet.outputTimestampType": kind}):
            days.selectExpr(*columns, "array(day, NULL) AS days").write.parquet(
                str(tmp_path), mode="append"
            )

    def query():
        numbers = ["unix_date(day)", "unix_micros(moment)", "unix_date(days[0])", "days[1]"]
        return spark.read.parquet(str(tmp_path)).selectExpr(*numbers)

    (assert_handed_over if first_day == -800_000 else assert_native)(spark, query)


def test_evolved_structs_and_defaults(spark, tmp_path):
    saved(tmp_path, {"s": [{"old": [1]}, None, {"old": None}], "l": [[{"old": 1}, None], [], None]})
    default = {"EXISTS_DEFAULT": "'unknown'", "CURRENT_DEFAULT": "'unknown'"}
    schema = reader(spark, tmp_path, "s struct<new: int>, l array<struct<new: string>>")().schema
    query = reader(spark, tmp_path, schema.add("t", "string", metadata=default))
    for as_before_4_1 in (False, True):
        conf = {"spark.sql.legacy.parquet.returnNullStructIfAllFieldsMissing": as_before_4_1}
        assert_native(spark, query, conf=conf)


@pytest.mark.parametrize("remote", [False, True])
def test_pages_are_skipped_by_their_index(spark, tmp_path, remote):
    rows = spark.range(0, 30_000, 1, 1).selectExpr(
        "id",
        "if(id % 7 = 0, NULL, repeat(string(id % 90), int(id % 5))) AS text",
        "if(id % 11 = 0, NULL, sequence(id, id + id % 9)) AS numbers",
    )
    with settings(spark, {"spark.flashover.enabled": False}):
        rows.write.option("parquet.page.size", 2000).parquet(str(tmp_path / "t"))
    mount = {"fs.viewfs.mounttable.paged.link./t": (tmp_path / "t").as_uri()}

    def query():
        frame = reader(spark, "viewfs://paged/t" if remote else tmp_path / "t")()
        wanted = "id < 3 OR id BETWEEN 9000 AND 9900 OR id = 29999"
        return frame.where(wanted).select("*", "_metadata.row_index")

    assert rows_scanned(assert_native(spark, query, conf=mount, ordered=True)) < 2500


def test_orc_is_taken_over_from_sparks_batches(spark, tmp_path):
    every_type(spark).drop("period").write.orc(str(tmp_path / "t"))
    frame = assert_same(
        spark, lambda: spark.read.orc(str(tmp_path / "t")).where("id % 9 > 0"), native=False
    )
    assert {"FlashoverVectorsToColumnar", "FlashoverFilter"} <= {
        n.nodeName() for n in operators(frame)
    }


@pytest.mark.parametrize("condition", ["true", "n >= 33000 AND n % 100 = 0"])
def test_spark_goes_on_from_the_same_row(spark, tmp_path, condition):
    """The last page has a value for Spark, which also skips pages by their index."""
    numbers = np.arange(80_000, dtype="int32")
    columns = {"n": numbers, "tiny": np.where(numbers == 79_900, 999, 1).astype("int32")}
    options = {"use_dictionary": False, "write_page_index": True, "data_page_size": 9000}
    saved(tmp_path, columns, row_group_size=45_000, **options)

    def query():
        frame = reader(spark, tmp_path, "n int, tiny tinyint")().where(condition)
        return frame.selectExpr("count(*)", "sum(n)", "sum(tiny)")

    assert total(assert_handed_over(spark, query), "replayedRows") < 45_000


def test_another_file_system(spark, tmp_path):
    saved(tmp_path, arrow_table(), row_group_size=300)
    mount = {"fs.viewfs.mounttable.far.link./data": tmp_path.as_uri()}
    frame = assert_native(spark, reader(spark, "viewfs://far/data"), conf=mount, ordered=True)
    assert total(frame, "bytesRead") > 0


@pytest.mark.lines
@pytest.mark.parametrize("v1_sources", ["parquet", ""])
def test_facts_about_files(spark, tmp_path, v1_sources):
    for day in (1, 2):
        (folder := tmp_path / f"day={day}").mkdir()
        for name in ("a b.parquet", "c.parquet"):
            saved(folder, {"n": np.arange(900) * day}, name, row_group_size=200)
    columns = ["*", "input_file_name()", "input_file_block_start()", "input_file_block_length()"]
    columns += ["_metadata"] if v1_sources else []

    def query():
        rows = spark.read.parquet(str(tmp_path)).where("n > 450 AND n % 7 = 0").selectExpr(*columns)
        return rows.where("n < 800 OR input_file_name() LIKE '%c.parquet'")

    conf = {
        "spark.sql.sources.useV1SourceList": v1_sources,
        "spark.sql.files.maxPartitionBytes": "4k",
    }
    assert_native(spark, query, conf=conf)


@since("4.3")
def test_archives_are_left_to_spark(spark, tmp_path):
    saved(tmp_path, {"n": [1, 2]})
    archive = shutil.make_archive(tmp_path / "t", "tar", tmp_path, "part.parquet")
    conf = {"spark.sql.files.archive.reader.enabled": True}
    assert_same(spark, reader(spark, archive, "n long"), native=False, conf=conf)


def test_field_ids(spark, tmp_path):
    def stored(name, kind, number):
        return pa.field(name, kind, metadata={"PARQUET:field_id": str(number)})

    def wanted(name, kind, number):
        return StructField(name, kind, metadata={"parquet.field.id": number})

    inner = pa.struct([stored("x", pa.string(), 4), stored("y", pa.string(), 5)])
    fields = [stored("a", pa.int64(), 1), stored("b", pa.int64(), 2), stored("s", inner, 3)]
    rows = [{"a": 1, "b": 2, "s": {"x": "ex", "y": "why"}}, {"a": 3}]
    saved(tmp_path, pa.Table.from_pylist(rows, pa.schema(fields)))
    schema = [
        wanted("a", LongType(), 2),
        wanted("b", LongType(), 9),
        wanted("renamed", StructType([wanted("x", StringType(), 5)]), 3),
    ]
    conf = {"spark.sql.parquet.fieldId.read.enabled": True}
    frame = assert_native(spark, reader(spark, tmp_path, StructType(schema)), conf=conf)
    assert frame.collect() == [(2, None, ("why",)), (None, None, None)]


@pytest.mark.slow
@pytest.mark.parametrize("path", PUBLIC_FILES, ids=lambda path: path.stem)
def test_files_of_other_writers(spark, path):
    def query():
        return spark.read.parquet(str(path)).selectExpr("to_json(struct(*))")

    frame = assert_same(spark, query, native=None, ordered=True)
    assert rows_scanned(frame) == frame.count()
