"""Iceberg tables. test_other_projects.py runs this."""

import pytest
from pyspark.sql import functions as F

from compare import assert_same, metric, operators, total
from parquet_files import assert_handed_over, assert_native, every_type, scan_of


def create(spark, name, **properties):
    nested = ["struct(id, text) AS s", "map(id, array(day, NULL)) AS m"]
    rows = every_type(spark).drop("period").selectExpr("*", *nested, "id % 2 AS k")
    writer = rows.writeTo(f"ice.{name}").partitionedBy(F.col("k"))
    for key, value in properties.items():
        writer = writer.tableProperty(key, value)
    writer.create()


def test_an_evolved_table(spark):
    create(spark, "evolved")
    for change in (
        "DROP COLUMN big",
        "RENAME COLUMN id TO big",
        "RENAME COLUMN s.text TO words",
        "ALTER COLUMN medium TYPE bigint",
        "ALTER COLUMN single TYPE double",
        "ALTER COLUMN d9 TYPE decimal(20, 2)",
        "ADD COLUMN id string",
        "ADD COLUMN s.added int",
    ):
        spark.sql(f"ALTER TABLE ice.evolved {change}")
    added = {"big": F.lit(1000), "id": F.lit("new"), "k": F.lit(5)}
    spark.table("ice.evolved").limit(1).withColumns(added).writeTo("ice.evolved").append()
    assert assert_native(spark, "SELECT *, input_file_name() FROM ice.evolved").count() == 701
    assert_native(spark, "SELECT k, count(s.added) FROM ice.evolved WHERE k > 0 GROUP BY k")
    assert_same(spark, "SELECT big, _file, _pos FROM ice.evolved", native=False)
    assert_same(spark, "SELECT file_path FROM ice.evolved.files", native=None)


def test_row_groups_and_partitions_are_skipped(spark):
    create(spark, "paged", **{"write.parquet.row-group-size-bytes": "4000"})
    tests = "id >= 650 AND (text = 'none' OR day > DATE'2006-01-01') AND moment > '1990-01-01'"
    frame = assert_native(spark, f"SELECT * FROM ice.paged WHERE {tests}")
    assert 0 < metric(scan_of(frame), "numOutputRows") < 400

    spark.range(4).selectExpr("id AS k", "id * 2 AS twice").writeTo("ice.picks").create()
    joined = assert_native(
        spark, "SELECT id FROM ice.paged JOIN ice.picks USING (k) WHERE twice = 2"
    )
    assert (
        max(metric(n, "numOutputRows") for n in operators(joined) if "Scan" in n.nodeName()) == 350
    )


@pytest.mark.parametrize("version", ["2", pytest.param("3", marks=pytest.mark.since("4.0"))])
def test_deleted_rows_stay_deleted(spark, version):
    name = f"deleted{version}"
    create(spark, name, **{"format-version": version, "write.delete.mode": "merge-on-read"})
    spark.sql(f"DELETE FROM ice.{name} WHERE id % 10 = 3")
    for columns in ("id, text, d38", "*"):
        frame = assert_handed_over(spark, f"SELECT {columns} FROM ice.{name}")
        assert sorted(row.id for row in frame.collect()) == [n for n in range(700) if n % 10 != 3]
        assert total(frame, "replayedRows") == 280


def test_files_without_ids_or_partition_columns(spark, tmp_path):
    rows = spark.range(9).selectExpr("id", "id % 2 AS k")
    rows.write.partitionBy("k").parquet(str(tmp_path / "t"))
    spark.sql("CREATE TABLE ice.added (id bigint, k bigint) PARTITIONED BY (k)")
    spark.sql(f"CALL ice.system.add_files('added', '`parquet`.`{tmp_path}/t`')")
    assert sorted(assert_handed_over(spark, "SELECT * FROM ice.added").collect()) == rows.collect()
