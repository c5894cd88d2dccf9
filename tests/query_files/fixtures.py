"""The session, tables and functions that Spark's query files expect."""

from pathlib import Path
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
FUNCTIONS = {
    "udf": (lambda value: None if value is None else str(value), "string"),
    "vol": (lambda value: value, "string"),
    "booleq": (lambda a, b: a == b, "boolean"),
    "boolne": (lambda a, b: a != b, "boolean"),
}


def start_spark(device, scratch):
    conf = {
        "spark.flashover.enabled": False,
        "spark.flashover.device": device,
        "spark.flashover.minInputBytes": 0,
        "spark.driver.bindAddress": "127.0.0.1",
        # Every query is new and short, so the optimizing JIT would cost more than it gives.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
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
    builder = SparkSession.builder.master("local[2]").config(map=conf)
    spark = flashover.configure(builder).getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    return spark


def fresh_session(spark, case, jar):
    """A session with what the file mentions, and nothing left of an earlier one."""
    catalog = spark._jsparkSession.sessionState().catalog()
    spark.catalog.clearCache()
    for database in _names(catalog.listDatabases()) - {"default"}:
        catalog.dropDatabase(database, True, True)
    catalog.globalTempViewManager().clear()
    tables = _names(catalog.externalCatalog().listTables("default"))
    for name in tables - {*FROM_ROWS, *FROM_THE_JAR}:
        catalog.externalCatalog().dropTable("default", name, True, False)

    session = spark.newSession()
    spark._jvm.org.apache.spark.sql.classic.SparkSession.setActiveSession(session._jsparkSession)
    for name in filter(case.mentions, {*FROM_ROWS, *FROM_THE_JAR} - tables):
        _create_table(session, name, jar)
    for name in filter(case.mentions, FUNCTIONS):
        session.udf.register(name, *FUNCTIONS[name])
    for key, value in case.settings.items():
        session.conf.set(key, value)
    return session


def _names(sequence):
    return set(sequence.mkString("\n").splitlines())


def _create_table(spark, name, jar):
    if name in FROM_ROWS:
        spark.createDataFrame(*FROM_ROWS[name]).coalesce(1).write.saveAsTable(name)
        return
    file, schema = FROM_THE_JAR[name]
    with ZipFile(jar) as archive, settings(spark, {"spark.sql.ansi.enabled": False}):
        path = Path(archive.extract(f"test-data/postgresql/{file}.data")).resolve()
        spark.read.csv(str(path), schema, sep="\t").write.saveAsTable(name)
