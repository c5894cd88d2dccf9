"""The tables that random queries read. They share their columns, and are drawn from these values."""
# ruff: noqa: E501

# A column's type, its ordinary values, and those at its limits. Null is among both.
# fmt: off
COLUMNS = {
    "b": ("boolean", ["true", "false"], []),
    "y": ("tinyint", ["1", "2", "-3"], ["0", "127", "-128"]),
    "h": ("smallint", ["1", "7", "-20"], ["0", "32767", "-32768"]),
    "i": ("int", ["1", "2", "3", "-1", "12"], ["0", "2147483647", "-2147483648"]),
    "l": ("bigint", ["1", "2", "-5", "1000"], ["0", "9223372036854775807", "'-9223372036854775808'"]),
    "f": ("float", ["0.5", "-2.5", "0.1"], ["0", "'-0.0'", "'NaN'", "'Inf'", "3.4e38", "1e-45"]),
    "d": ("double", ["1", "2.5", "-0.125", "99.995"], ["0", "'-0.0'", "'NaN'", "'-Inf'", "1e308", "9.3e18"]),
    "n": ("decimal(9,2)", ["1", "2.50", "-0.05"], ["0", "9999999.99", "-9999999.99"]),
    "w": ("decimal(38,10)", ["1", "-12.5", "0.0000000005"], ["0", f"{'9' * 28}.{'9' * 10}", f"-1{'0' * 27}"]),
    "s": ("string", ["'1'", "'2'", "'-7'", "' 12 '"], ["''", "'a'", "'Añ🙂 b'", "'1.5e3'", "'NaN'", "'true'"]),
    "r": ("string", ["'2024-02-29'", "'2021-03-14 02:30:00'"], ["'a,b,,a'", "'%a_'", "'{\"a\":[1,null]}'", "'http://h.example/p?a=1'"]),
    "x": ("binary", ["X'61'", "X'3132'"], ["X''", "X'00FF'"]),
    "day": ("date", ["'2024-02-29'", "'2023-01-31'", "'1969-12-31'"], ["'1582-10-15'", "'0001-01-01'", "'9999-12-31'"]),
    "t": ("timestamp", ["'2021-03-14 08:00:00Z'", "'2021-11-07 06:30:00.5Z'"], ["'1969-12-31 23:59:59.999999Z'", "'9999-12-31 23:59:59Z'"]),
    "z": ("timestamp_ntz", ["'2021-03-14 02:30:00'", "'2000-12-31 23:59:59'"], ["'0001-01-01 00:00:00'"]),
    "ym": ("interval year to month", ["'0-1'", "'-1-2'"], ["'0-0'", "'178956970-7'"]),
    "dt": ("interval day to second", ["'1 02:03:04.5'", "'-0 00:30:00'"], ["'0 00:00:00'", "'106751991 04:00:54'"]),
    "a": ("array<int>", ["array(3, 1, 2)", "array(2, 2, 5)", "array(1, 4, 7)"], ["array()", "array(NULL, 0, NULL)", "array(2147483647)"]),
    "ss": ("array<string>", ["array('1', '3', '2')", "array('b', 'a', 'é')"], ["array()", "array('', NULL, '')"]),
    "aa": ("array<array<double>>", ["array(array(1.5), array(2, 1))"], ["array(array(), NULL)", "array(array(0D, -0D, double('NaN'), NULL))"]),
    "p": ("struct<k:int,v:string>", ["(1, 'a')", "(2, 'b')"], ["(NULL, NULL)", "(1, '')"]),
    "m": ("map<string,int>", ["map('1', 1, 'a', 2)", "map('2', 5)"], ["map()", "map('', NULL)"]),
}
# fmt: on

ROWS = 24
# The rows below this have only ordinary values, on which few expressions fail.
TAME = 12
FILES = {"t1": 1, "t2": 2}


def create(spark, rng, folder):
    """Makes the views t1 and t2 over Parquet, and `sample`: t1 where the optimizer evaluates it."""

    def row(number):
        cells = (
            f"CAST({rng.choice(['NULL', *usual, *odd * 2 * (number >= TAME)])} AS {kind})"
            for kind, usual, odd in COLUMNS.values()
        )
        return f"({number}L, {', '.join(cells)})"

    for name, files in FILES.items():
        values = ", ".join(row(number) for number in range(ROWS))
        frame = spark.sql(f"SELECT * FROM VALUES {values} AS rows(id, {', '.join(COLUMNS)})")
        frame.coalesce(files).write.parquet(str(folder / name))
        stored = spark.read.parquet(str(folder / name))
        stored.createOrReplaceTempView(name)
        if name == "t1":
            local = spark._jsparkSession.createDataFrame(
                stored._jdf.collectAsList(), stored._jdf.schema()
            )
            local.createOrReplaceTempView("sample")
