"""Text, CSV and JSON Lines files, read with and without Flashover."""

import bz2
import gzip
import json
import random
import time
import zlib

import pytest
from pyspark.sql import functions as F

import flashover
from compare import assert_same, assert_same_error, left_to_spark, total
from text_files import CSV_SCHEMA, JSON_SCHEMA, csv_file, json_lines

LENIENT = {"spark.sql.legacy.timeParserPolicy": "CORRECTED"}
SPLITS = {
    "spark.sql.files.maxPartitionBytes": 20_011,
    "spark.sql.session.timeZone": "America/Chicago",
    **LENIENT,
}
slow = pytest.mark.slow


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return str(path)

    return save


@pytest.fixture
def seeds(pytestconfig):
    """One seed, and more for as long as --seconds says."""

    def each():
        seed, end = pytestconfig.getoption("seed"), time.time() + pytestconfig.getoption("seconds")
        while True:
            print("seed", seed)
            yield random.Random(seed)
            seed += 1
            if time.time() > end:
                return

    return each()


def reading(spark, kind, path, options, columns):
    """A query of some columns. Times become text, since Python has no year 0."""

    def query():
        schema = CSV_SCHEMA if kind == "csv" else JSON_SCHEMA
        schema += ", _corrupt_record string" * ("_corrupt_record" in columns)
        frame = spark.read.load(path, kind, schema, **options)
        names = frame.columns if columns == "*" else columns.split()
        return frame.select(*(F.col(n).cast("string") if n in "dtz" else n for n in names))

    return query


def lines_of(spark, path, **options):
    return lambda: spark.read.options(**options).text(path).selectExpr("binary(value) AS line")


@pytest.mark.parametrize(
    "options", [{}, {"lineSep": "\r\n"}, pytest.param({"lineSep": "é"}, marks=slow)]
)
def test_each_split_has_sparks_lines(spark, saved, options):
    pieces = [b"a", b"bc", b"\n", b"\r", b"\r\n", b"\xe9", "é".encode()]
    path = saved(b"\xef\xbb\xbf" + b"".join(random.Random(1).choices(pieces, k=90)))
    read = lines_of(spark, path, **options)
    frame = assert_same(
        spark,
        lambda: read().selectExpr("line", "spark_partition_id()"),
        ordered=True,
        conf={"spark.sql.files.maxPartitionBytes": 7},
    )
    assert total(frame, "replayedRows") == 0


def test_compressed_empty_and_partitioned_files(spark, saved, tmp_path):
    lines = b"".join(b"line %d\n" % number for number in range(150_000))
    saved(gzip.compress(lines, 1) + gzip.compress(b"a second member"), "day=1/a.gz")
    saved(bz2.compress(b"one\ntwo"), "day=1/b.bz2")
    saved(zlib.compress(b"three\r\n"), "day=2/c.deflate")
    saved(b"", "day=2/empty")
    saved(b"\xef\xbb\xbf", "day=2/mark")
    saved(b"x" * 3_000_000 + b"\n\n", "day=3/long")

    def days():
        return spark.read.text(str(tmp_path)).groupBy("day")

    frame = assert_same(spark, lambda: days().agg({"value": "max", "*": "count"}))
    assert total(frame, "replayedRows") == 0
    assert_same(spark, lambda: days().count())


def test_damaged_files_fail_or_end_as_on_spark(spark, saved, tmp_path):
    lines = b"".join(b"%d,some more words\n" % number for number in range(120_000))
    cut = saved(gzip.compress(lines, 1)[:-20_000], "cut.gz")
    written = tmp_path / "written"
    spark.read.text(saved(lines)).coalesce(1).write.text(str(written))
    [part] = written.glob("part-*")
    part.write_bytes(part.read_bytes().replace(b"100000,", b"100001,"))
    for path in (cut, str(written)):

        def query(path=path):
            return spark.read.csv(path, "n int, s string").selectExpr("count(*)", "sum(n)")

        assert_same_error(spark, query)
        assert_same(spark, query, native=None, conf={"spark.sql.files.ignoreCorruptFiles": True})


def test_another_file_system(spark, saved, tmp_path):
    saved(csv_file(random.Random(0), 600, {"header": True}))
    mount = {"fs.viewfs.mounttable.text.link./files": tmp_path.as_uri()}
    assert_same(
        spark,
        lambda: spark.read.csv("viewfs://text/files/data", "i int, s string", header=True),
        ordered=True,
        conf=SPLITS | mount,
    )


def test_the_v2_sources(spark, saved):
    path = saved(b'{"a":1}\n{"a":"x"}\n')
    conf = {"spark.sql.sources.useV1SourceList": ""}
    assert_same(spark, lambda: spark.read.text(path), conf=conf)
    assert_same(spark, lambda: spark.read.csv(path, "a string, b int", sep=":"), conf=conf)
    assert_same(spark, lambda: spark.read.json(path, "a int").where("a > 0"), conf=conf)


SHEET = {"sep": ";", "escape": '"', "header": True, "nullValue": "NA", "comment": "#"}
TRIMMED = {"ignoreLeadingWhiteSpace": True, "ignoreTrailingWhiteSpace": True}
FORMATS = {"dateFormat": "yyyy-M-d", "timestampFormat": "yyyy-MM-dd HH:mm:ss[.SSS][XXX]"}
FORMATS |= {"timestampNTZFormat": "yyyy-MM-dd'T'HH:mm:ss", "timeZone": "Asia/Kolkata"}


def csv_case(options, columns="*", end=b"\n", damage=0.15, marks=()):
    return pytest.param(options, columns, end, damage, marks=marks, id=f"{options} {columns} {end}")


@pytest.mark.parametrize(
    "options, columns, end, damage",
    [
        csv_case({}),
        csv_case(SHEET, "s b y", b"\r\n"),
        csv_case({"sep": "\t", "mode": "DROPMALFORMED", **TRIMMED}),
        csv_case({"multiLine": True, **SHEET}, "i q w", b"\r\n", 0.05),
        csv_case({}, "q l", marks=slow),
        csv_case({}, "x d b _corrupt_record", marks=slow),
        csv_case(
            {"columnPruning": False, "lineSep": "\n"}, "i _corrupt_record", b"\r\n", marks=slow
        ),
        csv_case({}, "w", marks=slow),
        csv_case(SHEET, marks=slow),
        csv_case({"escape": '"'}, "b", marks=slow),
        csv_case({"mode": "DROPMALFORMED"}, "x t", marks=slow),
        csv_case({"mode": "DROPMALFORMED", "columnPruning": False}, "s", marks=slow),
        csv_case(
            {"ignoreLeadingWhiteSpace": True, "quote": "'", "emptyValue": "?", "nullValue": "NA"},
            marks=slow,
        ),
        csv_case({"ignoreTrailingWhiteSpace": True, "nullValue": "NA"}, "s q w", marks=slow),
        csv_case({"sep": "||", "nullValue": "NA", "nanValue": "-", "positiveInf": "1"}, marks=slow),
        csv_case({"sep": "§", "escape": '"'}, "s l", marks=slow),
        csv_case({"quote": ""}, "s q l", marks=slow),
        csv_case({"escape": "", "nullValue": "NA"}, "s q l w", marks=slow),
        csv_case({"encoding": "ISO-8859-1"}, "i s q", marks=slow),
        csv_case({"lineSep": "\r\n"}, "i q", b"\r\n", marks=slow),
        csv_case({"unescapedQuoteHandling": "STOP_AT_CLOSING_QUOTE"}, "s b", marks=slow),
        csv_case({"unescapedQuoteHandling": "SKIP_VALUE"}, "s b", marks=slow),
        csv_case(FORMATS, "d t z", marks=slow),
        csv_case({"enableDateTimeParsingFallback": False}, "d t z", marks=slow),
        csv_case({"multiLine": True, "mode": "DROPMALFORMED"}, damage=0.05, marks=slow),
        csv_case({"multiLine": True, "nullValue": "NA", **TRIMMED}, damage=0.05, marks=slow),
    ],
)
def test_random_csv(spark, saved, seeds, options, columns, end, damage):
    native = None if "lineSep" in options else True
    for rng in seeds:
        query = reading(
            spark, "csv", saved(csv_file(rng, 1500, options, damage, end)), options, columns
        )
        assert_same(spark, query, native=native, ordered=True, conf=SPLITS)


@pytest.mark.parametrize("options", [SHEET, pytest.param({}, marks=slow)])
def test_stray_quotes_among_quoted_line_ends(spark, saved, tmp_path, seeds, options):
    options = {"multiLine": True, **options}
    for rng in seeds:
        for number in range(60):
            saved(csv_file(rng, 12, options, 0.2, rng.choice([b"\n", b"\r\n"])), f"{number}.csv")
        assert_same(spark, reading(spark, "csv", str(tmp_path), options, "i q w"), native=None)


def json_case(options, columns="*", marks=()):
    return pytest.param(options, columns, marks=marks, id=f"{options} {columns}")


@pytest.mark.parametrize(
    "options, columns",
    [
        json_case({}),
        json_case({"mode": "DROPMALFORMED"}, "i o.o.a r.m"),
        json_case({"mode": "DROPMALFORMED"}, marks=slow),
        json_case({"encoding": "UTF-8", "allowSingleQuotes": False}, "s o r", marks=slow),
        json_case({"allowComments": True, "allowNonNumericNumbers": False}, "x f m", marks=slow),
        json_case({}, "i t o r _corrupt_record", marks=slow),
        json_case(FORMATS, "d t z", marks=slow),
    ],
)
def test_random_json(spark, saved, seeds, options, columns):
    for rng in seeds:
        query = reading(spark, "json", saved(b"\n".join(json_lines(rng, 1500))), options, columns)
        assert_same(spark, query, ordered=True, conf=SPLITS)


@slow
@pytest.mark.parametrize(
    "value",
    [
        f"from_json(value, '{JSON_SCHEMA}')",
        "from_json(value, 'd date, _corrupt_record string', map('dateFormat', 'yyyy-M-d'))",
        "from_json(concat('[', value, ']'), 'array<struct<i: int, o: struct<s: string>>>')",
        "from_json(value, 'map<string, string>')",
    ],
)
def test_random_from_json(spark, saved, seeds, value):
    for rng in seeds:
        path = saved(b"\n".join(json_lines(rng, 1500)))
        query = f"SELECT string({value}) FROM text.`{path}`"
        native = None if "'map<" in value else True
        assert_same(spark, query, ordered=True, native=native, conf=LENIENT)


@pytest.mark.parametrize("kind", ["csv", pytest.param("json", marks=pytest.mark.lines)])
def test_malformed_records(spark, saved, kind):
    """Spark fails only on the columns that it reads, and not on a row that a filter drops."""
    good, bad = (b"1,2", b"3,x") if kind == "csv" else (b'{"a":1,"b":2}', b'{"a":3,"b":"x"}')
    path = saved(b"\n".join([good] * 5 + [bad, good]))

    def read(schema="a int, b int", mode="FAILFAST"):
        return spark.read.format(kind).option("mode", mode).schema(schema).load(path)

    assert_same_error(spark, read)
    assert_same(spark, lambda: read().where("a < 3"))
    assert_same(spark, lambda: read().select("a"))
    assert_same(spark, lambda: read().limit(3))
    assert_same(spark, lambda: read(mode="DROPMALFORMED").groupBy().count())
    corrupt = "a int, _corrupt_record string, b int"
    assert_same(spark, lambda: read(corrupt, "PERMISSIVE"), ordered=True)
    with pytest.raises(Exception, match="corrupt record column"):
        read(corrupt).select("_corrupt_record").collect()


@pytest.mark.parametrize("kind", ["csv", pytest.param("json", marks=slow)])
def test_a_time_that_only_the_legacy_parser_takes(spark, saved, kind):
    def read(*days):
        line = "x,{}" if kind == "csv" else '{{"n":"x","d":"{}"}}'
        path = saved("\n".join(map(line.format, days)).encode(), days[-1])
        return lambda: spark.read.load(path, kind, "n int, d date")

    conf = {"spark.sql.legacy.timeParserPolicy": "EXCEPTION"}
    frame = assert_same(spark, read("2021-02-28", "2021-03-01", "never"), native=None, conf=conf)
    if kind == "csv":
        assert total(frame, "replayedRows") == 1
    condition, _ = assert_same_error(spark, read("2021-02-28", "2021-02-29"), conf=conf)
    assert condition.endswith("PARSE_DATETIME_BY_NEW_PARSER")


def test_hundreds_of_columns(spark, saved):
    kinds = {"int": 1, "string": "é", "double": 2.5, "date": "2020-01-02", "decimal(9,2)": 3.25}
    columns = {f"feature_number_{n}": list(kinds)[n % 5] for n in range(400)}
    schema = ", ".join(map(" ".join, columns.items())) + ", _corrupt_record string"
    rng = random.Random(0)
    rows = [
        {
            name: rng.choices([kinds[kind], n, "x"], [300, 300, 1])[0]
            if kind != "date"
            else kinds[kind]
            for n, (name, kind) in enumerate(columns.items())
        }
        for _ in range(20)
    ]
    lines = saved("\n".join(",".join(map(str, row.values())) for row in rows).encode(), "rows")
    assert_same(spark, lambda: spark.read.csv(lines, schema).drop(*list(columns)[::3]))
    documents = saved("\n".join(json.dumps({"o": {"a": 1}, **row}) for row in rows).encode())
    assert_same(spark, lambda: spark.read.json(documents, f"o struct<a: int>, {schema}"))


def test_headers(spark, saved):
    path = saved(b"\n# exported today\n\nid,name\n1,a\nid,name\n")

    def read(schema, **options):
        return lambda: spark.read.csv(path, schema, header=True, enforceSchema=False, **options)

    assert_same(spark, read("id int, name string", comment="#"), ordered=True)
    assert_same_error(spark, read("id int, title string", comment="#"))
    assert_same_error(spark, read("id int, name string", multiLine=True))


def test_a_line_of_several_rows_keeps_its_place(spark, saved):
    path = saved(b'{"a":1}\n\n' * 9 + b'[{"a":2},{"a":3}]\n{"a":4}\n')
    frame = assert_same(spark, lambda: spark.read.json(path, "a int"), ordered=True, native=None)
    assert [row.a for row in frame.collect()] == [1] * 9 + [2, 3, 4]


def test_other_options_fall_back_with_a_reason(spark, saved, capsys):
    path = saved(b"1\n")
    for reason, frame in {
        "wholetext": spark.read.text(path, wholetext=True),
        "encoding UTF-16": spark.read.csv(path, "a int", encoding="UTF-16"),
        "date format MMM d G": spark.read.csv(path, "a date", dateFormat="MMM d G"),
        "locale de-DE": spark.read.csv(path, "a decimal(5,2)", locale="de-DE"),
        "multiLine": spark.read.json(path, "a int", multiLine=True),
        "type binary": spark.read.json(path, "a binary"),
    }.items():
        flashover.explain(frame)
        assert reason in capsys.readouterr().out
        assert left_to_spark(frame)
