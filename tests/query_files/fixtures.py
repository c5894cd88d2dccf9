"""The session, tables and functions that Spark's query files expect."""

import logging
from zipfile import ZipFile

from pyspark.sql import SparkSession

import flashover
from flashover.testing import settings

NUMBERS = (
    "unique1 unique2 two four ten twenty hundred thousand twothousand fivethous tenthous odd even"
)
WISCONSIN = ", ".join(
    [f"{name} int" for name in NUMBERS.split()]
    + [f"{name} string" for name in ("stringu1", "stringu2", "string4")]
)
FROM_THE_JAR = {
    "aggtest": ("agg", "a int, b float"),
    "onek": ("onek", WISCONSIN),
    "tenk1": ("tenk", WISCONSIN),
}
FROM_ROWS = {
    "testdata": ([(n, str(n)) for n in range(1, 101)], "key int, value string"),
    "arraydata": (
        [(items, [items]) for items in ([1, 2, 3], [2, 3, 4])],
        "arraycol array<int>, nestedarraycol array<array<int>>",
    ),
    "mapdata": (
        [({k + 1: f"{'abcde'[k]}{n}" for k in range(6 - n)},) for n in range(1, 6)],
        "mapcol map<int,string>",
    ),
}


def start_spark(jar, device, scratch):
    conf = {
        "spark.flashover.enabled": False,
        "spark.flashover.device": device,
        "spark.flashover.minInputBytes": 0,
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.sql.binaryOutputStyle": "HEX",
        "spark.sql.datetime.java8API.enabled": True,
        "spark.sql.scripting.enabled": True,
        "spark.sql.session.timeZone": "America/Los_Angeles",
        "spark.sql.shuffle.partitions": 4,
        "spark.sql.timeType.enabled": True,
        "spark.sql.warehouse.dir": str(scratch / "warehouse"),
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
    }
    spark = flashover.configure(SparkSession.builder.master("local[2]").config(map=conf))
    spark = spark.getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    logging.getLogger("SQLQueryContextLogger").disabled = True

    for name, (rows, schema) in FROM_ROWS.items():
        spark.createDataFrame(rows, schema).coalesce(1).write.saveAsTable(name)
    with ZipFile(jar) as archive, settings(spark, {"spark.sql.ansi.enabled": False}):
        for name, (file, schema) in FROM_THE_JAR.items():
            path = archive.extract(f"test-data/postgresql/{file}.data", scratch)
            spark.read.csv(path, schema, sep="\t").write.saveAsTable(name)
    return spark


def fresh_session(spark, conf):
    """A session with nothing left of an earlier file."""
    spark.catalog.clearCache()
    for (database,) in spark.sql("SHOW DATABASES").collect():
        if database != "default":
            spark.sql(f"DROP DATABASE `{database.strip('`')}` CASCADE")
    views = {view.viewName for view in spark.sql("SHOW VIEWS").collect()}
    for _, name, _ in spark.sql("SHOW TABLES").collect():
        if name not in FROM_ROWS and name not in FROM_THE_JAR:
            spark.sql(f"DROP {'VIEW' if name in views else 'TABLE'} `{name}`")

    session = spark.newSession()
    spark._jvm.org.apache.spark.sql.classic.SparkSession.setActiveSession(session._jsparkSession)
    for key, value in conf.items():
        session.conf.set(key, value)
    session.udf.register("udf", lambda value: None if value is None else str(value))
    session.udf.register("vol", lambda value: value)
    session.udf.register("booleq", lambda a, b: a == b, "boolean")
    session.udf.register("boolne", lambda a, b: a != b, "boolean")
    return session
