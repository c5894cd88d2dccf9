"""Python UDFs in real plans: how values cross, what Python replays, and what stays on Spark.

The language itself is tested in tests/udf. A compile is slow, so each query makes many calls.
"""

import importlib
import random
import threading
from datetime import datetime, timezone
from decimal import Decimal

import pytest
from pyspark.errors import PythonException
from pyspark.sql import Row
from pyspark.sql import functions as F

from compare import assert_same, settings, total
from flashover.session import explanation
from flashover.testing import assert_native
from python_udfs import both_kinds, is_since, udf

SCALARS = "a boolean, b tinyint, c smallint, d int, e long, f float, g double, h string, i binary"
SCALAR_ROWS = [
    (True, -128, -32768, -(2**31), -(2**63), 0.1, -0.0, "", b""),
    (
        False,
        127,
        32767,
        2**31 - 1,
        2**63 - 1,
        float("inf"),
        float("nan"),
        "plain text, long",
        b"\xff",
    ),
    (True, 0, 0, 0, 0, 1e-45, 5e-324, "eight by, then é🙂", b"\0" * 9),
    (None,) * 9,
]


@pytest.fixture(scope="module")
def numbers(table):
    return lambda: table(
        "id int, n long", [(n, 2**40 + n if n % 7 == 3 else n) for n in range(140)]
    )


def assert_compiled(spark, query, replayed=0, **options):
    frame = assert_same(spark, query, native=None, **options)
    lines = explanation(frame)
    assert "Flashover" in next(line for line in lines.splitlines() if "EvalPython" in line), lines
    assert total(frame, "replayedRows") == replayed, lines
    return frame


@pytest.mark.smoke
@both_kinds
def test_scalars_cross_unchanged(spark, table, arrow):
    def query():
        frame = table(SCALARS, SCALAR_ROWS)
        if not is_since("4.1"):
            frame = frame.drop("i")  # it would be a bytearray
        same = [udf(lambda x: x, of, arrow=arrow)(name) for name, of in frame.dtypes]
        return frame.select(*same, udf(lambda *all: all, frame.schema, arrow=arrow)(*frame.columns))

    assert_compiled(spark, query)


@both_kinds
def test_times_and_decimals_cross_in_pythons_zone(spark, table, arrow, monkeypatch):
    """One of the instants is in an hour that the zone repeats."""
    monkeypatch.setitem(spark.sparkContext.environment, "TZ", "America/St_Johns")
    types = "a date, b timestamp, c timestamp_ntz, d interval day to second, e decimal(9,3)"
    moments = [datetime(*at) for at in [(1883, 2, 3), (1969, 12, 31, 23, 59, 59, 1), (2024, 7, 1)]]
    moments += [datetime(2024, 11, 3, 4), datetime(2024, 3, 10, 5, 30)]
    amounts = map(Decimal, ["0.125", "-0.135", "0", "999999.994", "-2.005"])
    rows = [
        (at.date(), at.replace(tzinfo=timezone.utc), at, at - moments[2], amount)
        for at, amount in zip(moments, amounts, strict=True)
    ]

    def convert(a, b, c, d, e):
        return a, b, c, d, e, b, c, c, e

    def query():
        frame = table(types, [*rows, (None,) * 5])
        more = "f timestamp_ntz, g timestamp, h date, i decimal(30,2)"
        return frame.select(udf(convert, f"{types}, {more}", arrow=arrow)(*frame.columns))

    assert_compiled(spark, query, replayed=1)


@both_kinds
def test_tiny_decimals_have_sparks_digits(spark, table, arrow):
    scales = range(6, 11)
    units = (0, 1, -7, 10, 42, 99, 100, 1234)
    rows = [tuple(Decimal(n).scaleb(-scale) for scale in scales) for n in units]
    frame = table(", ".join(f"d{scale} decimal(12,{scale})" for scale in scales), rows)
    spelled = udf(lambda *values: " ".join(str(value) for value in values), arrow=arrow)
    assert_compiled(spark, lambda: frame.select(spelled(*frame.columns)))


@pytest.mark.lines
def test_a_pickled_result_of_the_wrong_type(spark, numbers):
    values = [None, True, 7, -129, 2**31, 2**63 - 1, 0.25, -1234567.5, "12", "é"]
    types = ["boolean", "tinyint", "int", "long", "float", "double", "string", "binary"]

    def query():
        pick = [udf(lambda n: values[n], of, arrow=False)("id") for of in types]
        pick.append(udf(lambda n: [*values[:n], 1e7, -1e-4], arrow=False)("id"))
        return numbers().where(F.col("id") < len(values)).select("id", *pick)

    assert_compiled(spark, query)


@pytest.mark.since("4.1")
def test_an_arrow_result_of_the_wrong_type(spark, numbers):
    def query():
        calls = [
            udf(lambda n: [1, 2.5, None, -(2**24)][n], "float", arrow=True),
            udf(lambda n: [2**53, 2.5, None, 0][n], "double", arrow=True),
            udf(lambda n: [True, 1e22, -3, "x"][n], "string", arrow=True),
            udf(lambda n: [["a", None], (1,), {"k": 0.5}, False][n], "string", arrow=True),
        ]
        return numbers().where("id < 4").select("id", *(call("id") for call in calls))

    assert_compiled(spark, query)


@pytest.mark.since("3.5")
def test_what_an_arrow_udf_sees_of_nulls(spark, table):
    """Before Spark 4.1 it is called through pandas, where a null makes floats of its batch."""
    schema = "id int, n long, x double, s string, words array<string>, xs array<double>"
    rows = [(n, n, n / 2, f"w{n}", ["a", None], [0.5, None]) for n in range(8)]
    rows[5] = (5, *[None] * 5)

    def fields(id, s, words):
        return [(id, s, words), {"b": "named"}, None][id % 3]

    def query():
        calls = [
            udf(lambda n, x, s: f"{n} {x} {s}", arrow=True)("n", "x", "s"),
            udf(lambda id: id > 2, arrow=True)("id"),
            udf(lambda xs: xs and float(xs[0]), "double", arrow=True)("xs"),
            udf(lambda x: x, "double", arrow=True)("x"),
            udf(fields, "a int, b string, c array<string>", arrow=True)("id", "s", "words"),
        ]
        return table(schema, rows).coalesce(1).sortWithinPartitions("id").select(*calls)

    conf = {"spark.sql.execution.arrow.maxRecordsPerBatch": 4}
    assert total(assert_same(spark, query, conf=conf), "replayedRows") == 0


def test_what_is_not_certain_is_replayed(spark, table):
    def query():
        frame = table("id int, b binary", [(0, b"ok"), (1, b"\xc3("), (2, b"a"), (3, b"b")])
        text = udf(lambda n, s: [s, s, 2e23, [[1]]][n], "string", arrow=False)
        return frame.select(text("id", F.col("b").cast("string")))

    assert_compiled(spark, query, replayed=3)


NESTED = (
    "a array<smallint>, b array<array<string>>, c map<string,array<double>>,"
    "d struct<x:boolean,y:struct<z:string>,w:array<struct<v:float>>>"
)
NESTED_ROWS = [
    (
        [1, None, -3],
        [["a", None], [], None],
        {"k": [1.5, None], "é": None},
        (True, ("z",), [(1.5,)]),
    ),
    ([], [], {}, (None, None, [None, (None,)])),
    (
        [n if n % 3 else None for n in range(70)],
        [["nine byte"] * 65],
        {"": []},
        (False, (None,), []),
    ),
    (None, None, None, None),
]


@both_kinds
def test_nested_values_cross_unchanged(spark, table, arrow):
    """Spark groups by bytes, so ours must be the same as its own."""

    def query():
        frame = table(NESTED, NESTED_ROWS)
        same = [udf(lambda x: x, of, arrow=arrow)(name) for name, of in frame.dtypes]
        both = frame.select(*same).toDF(*frame.columns).union(frame)
        return both.groupBy("a", "b", "d").agg(F.count("*"), F.first("c"))

    assert [row[3] for row in assert_compiled(spark, query).collect()] == [2] * len(NESTED_ROWS)


@both_kinds
@pytest.mark.parametrize("key", ["string", "long"])
def test_maps_keep_the_order_that_spark_gives_them(spark, table, arrow, key):
    rng = random.Random(1)
    texts = lambda: "".join(rng.choices("abcé🙂", k=5))  # noqa: E731
    new_key = texts if key == "string" else lambda: rng.randint(-99, 99) << rng.choice([0, 33])
    rows = [({new_key(): n for n in range(size)},) for size in [*range(30), 48, 49, 200]]

    def query():
        keys = udf(lambda m: list(m), f"array<{key}>", arrow=arrow)
        same = udf(lambda m: m, f"map<{key},int>", arrow=arrow)
        return table(f"m map<{key},int>", rows).select(keys("m"), F.map_keys(same("m")))

    assert_compiled(spark, query)


@both_kinds
def test_a_struct_from_a_tuple_row_or_dict(spark, numbers, arrow):
    def describe(n, pair):
        shapes = [(n, "tuple"), Row(b=n, a="by position"), {"b": "by name", "c": 1}, None]
        return shapes[n] if n < 4 else pair.asDict() if n == 4 else (pair.a + 1, pair["b"])

    def query():
        pair = F.struct(F.col("id").alias("a"), F.lit("given").alias("b"))
        result = udf(describe, "a int, b string", arrow=arrow)("id", pair).alias("r")
        return numbers().where("id < 6").select(result).select("r", "r.a", "r.b")

    assert_compiled(spark, query)


@pytest.mark.parametrize("ansi", [False, True])
def test_nested_functions(spark, table, ansi):
    text = """
        SELECT size(a), size(CASE WHEN i > 0 THEN a END), get(a, i), try_element_at(a, i * 2 + 1),
               a, s, s2.w, element_at(array(w, NULL, -w), -1), array(t, NULL)[0], array(s, s2)
        FROM (SELECT i, t, w, array(i, NULL, 7) a, if(i = 1, NULL, struct(t, w, i)) s,
                     if(i = 2, NULL, struct(t, w, i)) s2
              FROM (SELECT *, cast(i AS decimal(30, 2)) * 1e20BD w FROM {t}))"""
    rows = [(i, "text" * i) for i in range(-3, 5)] + [(None, None)]
    conf = {"spark.sql.ansi.enabled": ansi}
    assert_same(spark, lambda: spark.sql(text, t=table("i int, t string", rows)), conf=conf)


@pytest.mark.since("4.0")
def test_chains_keywords_broadcasts_and_sql(spark, numbers):
    rates = spark.sparkContext.broadcast({1: 10, 2: 20})
    spark.udf.register("scaled", lambda n, by=2, plus=0: n * by + plus, "long")
    spark.udf.register("halved", lambda n: n / 2 if n % 2 else n // 2, "long")
    spark.udf.register("kind", lambda x: "float" if isinstance(x, float) else "int")
    spark.udf.register("rate", lambda n: rates.value.get(n), "int")
    spark.udf.register("one", lambda: 1, "int")
    text = """
        SELECT kind(halved(id)), scaled(id, plus => id % 3),
               scaled(by => 3, n => halved(id * 2) + 1), rate(id), one()
        FROM {t} WHERE scaled(id) > 1"""
    assert_compiled(spark, lambda: spark.sql(text, t=numbers()))


@both_kinds
def test_replayed_rows_keep_their_place(spark, numbers, arrow):
    cube = udf(lambda n: n * n * n % 1000, "long", arrow=arrow)

    def query():
        frame = numbers().coalesce(1).withColumn("c", cube("n")).where("c % 2 = 1")
        return frame.select("id", cube(F.col("c") + F.col("n")), cube("id"))

    frame = assert_compiled(spark, query, replayed=30, ordered=True)
    assert "20 of 140 rows were replayed" in explanation(frame)


def test_batches_that_share_a_replay_keep_their_order_and_a_later_error_waits(spark):
    wide = F.udf(lambda n: n if n % 5000 else (n << 70) >> 70, "bigint")
    rows = spark.range(150_000, numPartitions=1)
    frame = rows.select(wide("id").alias("r"))
    assert [row.r for row in frame.collect()] == list(range(150_000))
    assert total(frame, "replayedRows") == 30
    failing = rows.selectExpr("explode(array(id + 0 div (id - 149999))) n")
    assert len(failing.select(wide("n").alias("r")).where("r >= 0").take(40_000)) == 40_000
    with pytest.raises(Exception, match="DIVIDE_BY_ZERO"):
        failing.select(wide("n")).collect()


def test_an_exception_is_pythons_own_and_waits_its_turn(spark, numbers):
    @F.udf("long")
    def fragile(n, id):
        return n * n * n % 1000 // (id - 136)

    frame = numbers().coalesce(1).select(fragile("n", "id").alias("r"))
    with pytest.raises(PythonException, match=r"(?s)in fragile.*ZeroDivisionError"):
        frame.collect()
    # The filter keeps the limit above the UDF, which is given the failing row too.
    wanted = [row.n**3 % 1000 // (row.id - 136) for row in numbers().coalesce(1).take(20)]
    assert [row.r for row in frame.where("r < 1000").take(20)] == wanted


def test_a_udf_that_never_ends_can_be_cancelled(spark, numbers):
    def spin(n):
        while n >= 0:
            n += 1
        return n

    frame = numbers().where("id = 1").select(F.udf(spin, "long")("n"))
    assert "Spark" not in explanation(frame)
    threading.Timer(3, spark.sparkContext.cancelAllJobs).start()
    with pytest.raises(Exception, match="cancelled"):
        frame.collect()
    assert numbers().coalesce(1).count() == 140


def test_a_shipped_module(spark, numbers, tmp_path, monkeypatch):
    (tmp_path / "tolls.py").write_text("RATES = {0: 3}\ndef toll(n):\n    return RATES.get(n, 9)\n")
    spark.sparkContext.addPyFile(str(tmp_path / "tolls.py"))
    monkeypatch.syspath_prepend(tmp_path)
    import tolls

    assert_native(numbers().select(F.udf(tolls.toll, "int")("id")), max_replayed=0)


def test_a_module_that_prints_or_exits_as_it_is_imported(spark, numbers, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    in_worker = "import os, sys\nif 'pytest' not in sys.modules: {}\ndef twice(n): return 2 * n\n"
    lines = {}
    for name, action in {"quits": "os._exit(0)", "prints": "print('hi', flush=True)"}.items():
        (tmp_path / f"{name}.py").write_text(in_worker.format(action))
        spark.sparkContext.addPyFile(str(tmp_path / f"{name}.py"))
        importlib.invalidate_caches()
        twice = udf(importlib.import_module(name).twice, "long")
        lines[name] = explanation(numbers().select(twice("n")))
    assert "the Python worker that reads it stopped" in lines["quits"]
    assert "Spark" not in lines["prints"]


def test_a_large_command_is_read_from_its_broadcast(spark, numbers):
    names = {n: f"{n:0600}" for n in range(2000)}
    assert_compiled(spark, lambda: numbers().select(udf(lambda n: names[n][-9:])("id")))


def test_what_stays_on_spark_says_why(spark, numbers):
    def noisy(n):
        return random.random() + n

    line = noisy.__code__.co_firstlineno + 1
    reasons = {
        f"in noisy, line {line}: ": F.udf(lambda n: noisy(n), "double"),
        "the UDF <lambda> is not deterministic": F.udf(lambda n: n).asNondeterministic(),
    }
    for reason, kept in reasons.items():
        lines = explanation(numbers().where("n > 1").select(kept("id"))).splitlines()
        on_spark = [line for line in lines if line.startswith("Spark")]
        assert reason in on_spark[-1], lines
        assert lines[-1].startswith("Flashover"), lines


def test_a_change_to_an_argument_that_two_calls_share_stays_on_spark(spark, table):
    def query():
        last, size = F.udf(lambda items: items.pop(), "int"), F.udf(lambda x: len(x), "int")
        return table("a array<int>", [([1, 2],)]).select(last("a"), size("a"))

    assert "it changes a list" in explanation(assert_same(spark, query, native=False))


def test_a_small_input_is_not_worth_lifting(spark, numbers):
    def places(least):
        with settings(spark, {"spark.flashover.minInputBytes": least}):
            return explanation(numbers().select(F.udf(lambda n: n + 1, "long")("n")))

    assert "Flashover    EvalPython" in places("8k")
    assert "under 1/32 of spark.flashover.minInputBytes" in places("32m")


def test_assert_native(spark, numbers):
    def version(n):
        return id(n) * 0

    kept = numbers().select(F.udf(version, "long")("n"))
    with pytest.raises(AssertionError, match="in version, line"):
        assert_native(kept)
    assert_native(kept, allow=["version"])
    with pytest.raises(AssertionError, match="20 of 140 rows were replayed"):
        assert_native(numbers().select(F.udf(lambda n: n * n % 9, "long")("n")), max_replayed=0.1)
