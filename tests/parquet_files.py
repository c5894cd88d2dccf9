"""What the tests of the Parquet scan share."""

import pyarrow as pa
import pyarrow.parquet as pq

from compare import assert_same, metric, operators, total

ROWS = 700

EVERY_TYPE = {
    "flag": "id % 3 = 0",
    "tiny": "cast(id % 256 - 128 AS tinyint)",
    "small": "cast(id * 91 - 32000 AS smallint)",
    "medium": "hash(id)",
    "big": "xxhash64(id)",
    "single": "cast(if(id = 5, 'NaN', id / 7) AS float)",
    "dual": "if(id = 5, -0.0d, id / 7)",
    "d9": "cast(hash(id) / 10000 AS decimal(9, 2))",
    "d18": "cast(hash(id) AS decimal(18, 5))",
    "d38": "cast(xxhash64(id) AS decimal(20, 0)) * cast(1e15 AS decimal(17, 1))",
    "day": "date_add(DATE'1990-01-01', cast(id * 9 AS int))",
    "moment": "timestamp_micros(id * 1234567891011 - 1000000007)",
    "wall": "cast(timestamp_micros(id * 1234567891011) AS timestamp_ntz)",
    "period": "make_dt_interval(cast(id AS int), 0, 0, 1.5)",
    "text": "concat(repeat('é', cast(id % 40 AS int)), if(id < 300, id % 4, id))",
    "bytes": "unhex(substr(md5(string(id)), id % 33))",
}


def assert_native(spark, query, **options):
    frame = assert_same(spark, query, **options)
    assert total(frame, "replayedRows") == 0
    return frame


def assert_handed_over(spark, query, **options):
    frame = assert_same(spark, query, native=None, **options)
    assert total(frame, "replayedRows") > 0
    return frame


def scan_of(frame):
    (scan,) = (node for node in operators(frame) if "Scan" in node.nodeName())
    return scan


def rows_scanned(frame):
    """The rows that C read, which must be all."""
    scan = scan_of(frame)
    assert scan.nodeName().startswith("FlashoverScan")
    assert metric(scan, "replayedRows") == 0
    return metric(scan, "numOutputRows")


def reader(spark, path, schema=None):
    return lambda: (spark.read.schema(schema) if schema else spark.read).parquet(str(path))


def saved(folder, columns, name="part.parquet", **options):
    pq.write_table(pa.table(columns), folder / name, **options)
    return folder


def every_type(spark):
    columns = [
        f"if((id + {i}) % 7 = 0 OR id div 90 = {i}, NULL, {sql}) AS {name}"
        for i, (name, sql) in enumerate(EVERY_TYPE.items())
    ]
    return spark.range(0, ROWS, 1, 1).selectExpr("id", *columns)
