"""Delta Lake tables. test_other_projects.py runs this."""

from compare import assert_same, operators
from parquet_files import assert_native, every_type


def create(spark, name, properties):
    writer = (
        every_type(spark).drop("period").selectExpr("*", "struct(id, text) AS s", "id % 2 AS k")
    )
    writer.write.format("delta").options(**properties).partitionBy("k").saveAsTable(name)


def test_versions_of_a_table(spark):
    create(spark, "plain", {})
    spark.sql("DELETE FROM plain WHERE id % 10 = 3")
    spark.sql("UPDATE plain SET text = 'new' WHERE id = 8")
    rows = assert_native(spark, "SELECT *, _metadata.file_name FROM plain WHERE id < 600").collect()
    assert sorted(row.id for row in rows) == [n for n in range(600) if n % 10 != 3]
    assert [row.id for row in rows if row.text == "new"] == [8]
    first = assert_native(spark, "SELECT sum(id) FROM plain VERSION AS OF 0 WHERE k = 1")
    assert first.first()[0] == 350**2


def test_column_mapping(spark):
    for mode in ("name", "id"):
        create(spark, f"by_{mode}", {"delta.columnMapping.mode": mode})
        spark.sql(f"ALTER TABLE by_{mode} DROP COLUMN medium")
        spark.sql(f"ALTER TABLE by_{mode} RENAME COLUMN id TO medium")
        spark.sql(f"ALTER TABLE by_{mode} RENAME COLUMN s.text TO `a b`")
        assert assert_native(spark, f"SELECT * FROM by_{mode} WHERE medium < 50").count() == 50


def test_deleted_rows_stay_deleted(spark):
    create(spark, "vectors", {"delta.enableDeletionVectors": "true"})
    spark.sql("DELETE FROM vectors WHERE id % 10 = 3")
    frame = assert_same(spark, "SELECT id, text FROM vectors WHERE id < 600", native=False)
    assert sorted(row.id for row in frame.collect()) == [n for n in range(600) if n % 10 != 3]
    assert "FlashoverFilter" in {node.nodeName() for node in operators(frame)}
    assert assert_same(
        spark, "SELECT k, count(*) FROM vectors GROUP BY k ORDER BY k", native=False
    ).collect() == [(0, 350), (1, 280)]
