"""Parquet on an S3 server, through Hadoop's connector. test_other_projects.py runs this."""

from compare import assert_same_rows, settings, total
from parquet_files import assert_native, every_type, reader, rows_scanned

FOLDER = "s3a://flashover/data"


def test_writing_and_reading(spark):
    system = spark._jvm.org.apache.hadoop.fs.Path(FOLDER).getFileSystem(
        spark._jsc.hadoopConfiguration()
    )
    client = system.getS3AInternals().getAmazonS3Client("to make the bucket")
    client.createBucket(
        spark._jvm.software.amazon.awssdk.services.s3.model.CreateBucketRequest.builder()
        .bucket("flashover")
        .build()
    )

    rows = every_type(spark).selectExpr("*", "int(id % 3) AS k")
    with settings(spark, {"spark.flashover.requireNative": True}):
        rows.write.partitionBy("k").option("parquet.page.row.count.limit", 20).parquet(FOLDER)
    frame = assert_native(spark, reader(spark, FOLDER))
    assert total(frame, "bytesRead") > 0
    assert_same_rows(rows.collect(), frame.collect())
    assert (
        rows_scanned(assert_native(spark, lambda: reader(spark, FOLDER)().where("id = 400"))) < 100
    )
