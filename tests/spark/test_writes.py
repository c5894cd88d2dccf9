"""Files that Flashover writes, against those that Spark writes for the same query."""

import re
import threading
import time

import duckdb
import pyarrow.parquet as pq
import pytest

from compare import assert_same_rows, settings
from parquet_files import every_type

STOCK = {"spark.flashover.enabled": False}
SIGNATURE = b"dev.flashover.writer"

NESTED = {
    "words": "if(id % 5 = 0, NULL, transform(sequence(0, id % 4), i -> if(i = 2, NULL, text)))",
    "never_null": "array(id, id + 1)",
    "empty": "slice(array(tiny, tiny), 1, int(id % 3))",
    "record": "if(id % 6 = 0, NULL, struct(id, d38, moment, single, struct(flag, bytes) AS deep))",
    "pairs": "if(id % 9 = 0, map(), map(id, array(struct(d18, small), NULL), -id - 1, NULL))",
    "grid": "array(array(day, NULL), NULL, slice(array(day), 1, int(id % 2)))",
}


def nested_types(spark):
    return every_type(spark).selectExpr("*", *(f"{sql} AS {name}" for name, sql in NESTED.items()))


def files(folder):
    """In an order that does not depend on the job's random id."""
    return sorted(folder.rglob("*.parquet"), key=lambda path: name_of(path, folder))


def name_of(path, folder):
    return re.sub(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "", str(path.relative_to(folder)))


def size_of(folder):
    return sum(path.stat().st_size for path in files(folder))


def write_both(spark, folder, writer, conf=None, native=True):
    """Asserts that both write the same files, with the same schema and rows in the same order."""
    theirs, ours = folder / "theirs", folder / "ours"
    for path, switch in ((theirs, STOCK), (ours, {})):
        with settings(spark, {**(conf or {}), **switch}):
            writer().parquet(str(path))
    assert [name_of(path, ours) for path in files(ours)] == [
        name_of(path, theirs) for path in files(theirs)
    ]
    assert (ours / "_SUCCESS").exists()
    for want, got in zip(files(theirs), files(ours), strict=True):
        properties = pq.read_metadata(got).metadata
        assert bool(properties.pop(SIGNATURE, None)) == native
        assert properties == pq.read_metadata(want).metadata
        assert pq.read_metadata(got).schema.equals(pq.read_metadata(want).schema)
        tables = [
            pq.ParquetFile(path, page_checksum_verification=True).read() for path in (want, got)
        ]
        assert tables[0].equals(tables[1]) or repr(tables[0].to_pylist()) == repr(
            tables[1].to_pylist()
        )
    return theirs, ours


def statistics(folder):
    (path,) = files(folder)
    columns = "path_in_schema, num_values, stats_null_count, stats_min_value, stats_max_value"
    return duckdb.sql(f"SELECT {columns} FROM parquet_metadata('{path}')").fetchall()


@pytest.mark.parametrize(
    ("options", "timestamps", "legacy"),
    [
        pytest.param({}, "INT96", False, marks=[pytest.mark.smoke, pytest.mark.lines]),
        ({"compression": "zstd", "parquet.page.size": 900}, "TIMESTAMP_MILLIS", True),
        pytest.param(
            {"compression": "gzip", "parquet.enable.dictionary": False},
            "TIMESTAMP_MICROS",
            False,
            marks=pytest.mark.slow,
        ),
        pytest.param(
            {"compression": "lz4_raw", "parquet.page.row.count.limit": 33},
            "INT96",
            True,
            marks=[pytest.mark.slow, pytest.mark.since("3.5")],
        ),
        pytest.param(
            {"compression": "none", "parquet.dictionary.page.size": 200, "parquet.page.size": 300},
            "INT96",
            False,
            marks=pytest.mark.slow,
        ),
    ],
)
def test_every_type(spark, tmp_path, options, timestamps, legacy):
    conf = {
        "spark.sql.parquet.outputTimestampType": timestamps,
        "spark.sql.parquet.writeLegacyFormat": legacy,
    }
    both = write_both(spark, tmp_path, lambda: nested_types(spark).write.options(**options), conf)
    with settings(spark, STOCK):
        assert_same_rows(*(spark.read.parquet(str(path)).collect() for path in both), ordered=True)
    want, got = (
        duckdb.sql(f"SELECT t::varchar FROM '{path}/*.parquet' t").fetchall() for path in both
    )
    assert got == want
    assert statistics(both[1]) == statistics(both[0])


@pytest.mark.smoke
def test_folders_and_limits_on_files(spark, tmp_path):
    def writer():
        rows = spark.range(0, 90_000, 1, 2).selectExpr(
            "id",
            "element_at(array('a/b', '', NULL, 'é 50%'), int(id % 4) + 1) AS shop",
            "date_add(DATE'2020-01-01', int(id div 44000)) AS day",
        )
        return rows.write.partitionBy("shop", "day").option("maxRecordsPerFile", 21_000)

    write_both(spark, tmp_path, writer)


@pytest.mark.slow
def test_rows_and_files_are_counted(spark, tmp_path):
    rows = spark.range(0, 2500, 1, 1).write.option("parquet.block.row.count.limit", 300)
    rows.option("maxRecordsPerFile", 1000).parquet(str(tmp_path / "t"))
    spark._jsc.sc().listenerBus().waitUntilEmpty()
    store = spark._jsparkSession.sharedState().statusStore()
    write = store.executionsList().last()
    pairs = items(store.executionMetrics(write.executionId()).toList())
    values = {pair._1(): pair._2() for pair in pairs}
    nodes = store.planGraph(write.executionId()).allNodes()
    (command,) = (node for node in items(nodes) if node.name().startswith("Execute"))
    shown = {
        metric.name(): values.get(metric.accumulatorId()) for metric in items(command.metrics())
    }
    assert shown["number of output rows"] == "2,500"
    assert shown["number of written files"] == "3"


def items(sequence):
    return [sequence.apply(index) for index in range(sequence.size())]


@pytest.mark.slow
@pytest.mark.since("4.1")
def test_rarer_types_and_large_values(spark, tmp_path):
    from pyspark.ml.linalg import Vectors

    vectors = [(1, Vectors.dense(1, 2)), (2, Vectors.sparse(9, {3: 0.5})), (3, None)]
    columns = [
        "make_ym_interval(int(id)) AS span",
        "make_time(int(id), 2, 3.5) AS clock",
        "NULL AS void",
        "struct(NULL AS void, id) AS partly",
        "repeat(string(id), 3000000) AS large",
        "sequence(1, 70000 * id) AS many",
    ]

    def writer():
        rows = spark.createDataFrame(vectors, ["id", "vector"]).coalesce(1)
        return rows.selectExpr("*", *columns).write

    write_both(spark, tmp_path, writer, {"spark.sql.timeType.enabled": True})


def test_no_rows(spark, tmp_path):
    write_both(spark, tmp_path, lambda: spark.range(0, 9, 1, 3).where("id > 9").write)


def test_a_bucketed_table_and_overwritten_partitions(spark):
    rows = spark.range(0, 60, 1, 1).selectExpr("id", "id % 7 AS k", "id % 3 AS part")
    rows.write.partitionBy("part").bucketBy(3, "k").saveAsTable("written")
    try:
        with settings(spark, {"spark.sql.sources.partitionOverwriteMode": "dynamic"}):
            spark.sql("INSERT OVERWRITE written SELECT -id, 4, 1 FROM range(2, 4)")
        with settings(spark, STOCK):
            found = spark.sql("SELECT id FROM written WHERE k = 4").collect()
            paths = spark.table("written").inputFiles()
        assert all(SIGNATURE in pq.read_metadata(path).metadata for path in paths)
    finally:
        spark.sql("DROP TABLE written")
    assert sorted(row.id for row in found) == [-3, -2, 11, 18, 32, 39, 53]


SHAPES = {
    "counter": "id",
    "runs": "id div 37",
    "few": "element_at(array('GET', 'POST', 'PUT'), abs(hash(id)) % 3 + 1)",
    "sparse": "if(hash(id) % 50 = 0, id % 300, NULL)",
    "money": "cast(hash(id) % 100000 / 100 AS decimal(12, 2))",
    "moment": "timestamp_seconds(1700000000 + id div 3)",
    "widening": "string(hash(id) % (id div 2 + 1))",
    "line": "concat('10.0.', id % 251, ' GET /img/', hash(id) % 900, '.png HTTP/1.1 ', hash(id))",
    "noise": "md5(string(id))",
}


@pytest.mark.parametrize("codec", ["snappy", pytest.param("zstd", marks=pytest.mark.slow)])
def test_no_column_is_much_larger_than_sparks(spark, tmp_path, codec):
    def writer():
        columns = (f"{sql} AS {name}" for name, sql in SHAPES.items())
        return spark.range(0, 130_000, 1, 1).selectExpr(*columns).write.option("compression", codec)

    query = "SELECT path_in_schema, total_compressed_size FROM parquet_metadata('{}/*.parquet')"
    want, got = (
        dict(duckdb.sql(query.format(path)).fetchall())
        for path in write_both(spark, tmp_path, writer)
    )
    assert not {name: got[name] / want[name] for name in want if got[name] > 1.1 * want[name]}


def test_spark_skips_by_our_statistics(spark, tmp_path):
    """Row groups and pages, with NaN, both zeros, and strings too long for statistics."""
    rows = spark.range(0, 6000, 1, 1).selectExpr(
        "id",
        "CASE id WHEN 1234 THEN double('NaN') WHEN 2345 THEN -0d ELSE id + 1d END AS real",
        "if(id div 500 = 3, NULL, concat(repeat('z', if(id = 4321, 5000, 0)), id)) AS text",
    )
    sizes = {"parquet.block.size": 20_000, "parquet.page.row.count.limit": 100}
    rows.write.options(**sizes).parquet(str(tmp_path / "t"))
    assert pq.read_metadata(files(tmp_path)[0]).num_row_groups > 2
    wanted = {
        "id = 5555": [5555],
        "real > 1e9": [1234],
        "real = 1236": [1235],
        "real < 0.5": [2345],
        "text > 'zz'": [4321],
        "text = '4322'": [4322],
        "text IS NULL": list(range(1500, 2000)),
    }
    with settings(spark, STOCK):
        written = spark.read.parquet(str(tmp_path / "t"))
        assert {
            test: [row.id for row in written.where(test).collect()] for test in wanted
        } == wanted


@pytest.mark.parametrize(
    ("options", "conf"),
    [
        ({"parquet.bloom.filter.enabled#id": True}, {}),
        ({}, {"spark.sql.parquet.datetimeRebaseModeInWrite": "LEGACY"}),
    ],
)
def test_what_spark_writes(spark, tmp_path, options, conf):
    def writer():
        return (
            spark.range(0, 5, 1, 1)
            .selectExpr("id", "DATE'1000-01-01' AS day")
            .write.options(**options)
        )

    write_both(spark, tmp_path, writer, conf, native=False)


@pytest.mark.parametrize(
    ("timestamps", "oldest"),
    [
        ("INT96", "TIMESTAMP'1900-01-01'"),
        pytest.param("TIMESTAMP_MILLIS", "TIMESTAMP'1900-01-01'", marks=pytest.mark.slow),
        pytest.param("INT96", "DATE'1582-10-15'", marks=pytest.mark.slow),
    ],
)
def test_ancient_values_fail_where_spark_is_set_to(spark, tmp_path, timestamps, oldest):
    conf = {
        "spark.sql.parquet.outputTimestampType": timestamps,
        "spark.sql.parquet.datetimeRebaseModeInWrite": "EXCEPTION",
        "spark.sql.parquet.int96RebaseModeInWrite": "EXCEPTION",
    }

    def writer(first=0):
        step = "int(id)" if "DATE" in oldest else "make_dt_interval(0, 0, 0, id / 1e6)"
        return spark.range(9, first - 1, -1, 1).selectExpr(f"array({oldest} + {step}) AS a").write

    write_both(spark, tmp_path, writer, conf)
    for switch in (STOCK, {}):
        with settings(spark, conf | switch), pytest.raises(Exception, match="WRITE_ANCIENT"):
            writer(first=-1).parquet(str(tmp_path / "old"), mode="overwrite")


def test_options_that_are_named_as_settings(spark, tmp_path):
    """Spark follows them from 4.2 on."""
    options = {"spark.sql.parquet.outputTimestampType": "TIMESTAMP_MILLIS"}
    options["spark.sql.parquet.writeLegacyFormat"] = True
    write_both(spark, tmp_path, lambda: every_type(spark).write.options(**options))


def test_a_failed_task_leaves_nothing(spark, tmp_path):
    with settings(spark, {"spark.sql.ansi.enabled": True}), pytest.raises(Exception) as failure:
        rows = spark.range(0, 100_000, 1, 2).selectExpr("id", "10 div (id - 99000) AS quotient")
        rows.write.option("maxRecordsPerFile", 30_000).parquet(str(tmp_path / "t"))
    assert "[DIVIDE_BY_ZERO]" in str(failure.value)
    assert_emptied(tmp_path)


@pytest.mark.slow
def test_a_killed_task_leaves_nothing(spark, tmp_path):
    def cancel():
        while not files(tmp_path):
            time.sleep(0.02)
        spark.sparkContext.cancelAllJobs()

    threading.Thread(target=cancel, daemon=True).start()
    with pytest.raises(Exception, match="cancelled"):
        spark.range(0, 10**10, 1, 1).selectExpr("id % 5").write.parquet(str(tmp_path / "t"))
    assert_emptied(tmp_path)


def assert_emptied(folder):
    """Spark's tasks may still be cleaning up when their job has failed."""
    for _ in range(200):
        if not (left := files(folder)):
            return
        time.sleep(0.05)
    raise AssertionError(f"left behind: {left}")
