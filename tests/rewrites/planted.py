"""Subtly wrong rewrites of the UDFs in originals.py, each with its right twin."""

from typing import NamedTuple


class Pair(NamedTuple):
    original: str
    arguments: str
    returns: str
    wrong: str
    right: str
    kind: str = "sql"


DEFER = "raise_error('defer')"
PARIS = "if(seconds > 1700000000 AND seconds < 1800000000, {}, NULL)"
IN_PARIS = "hour(convert_timezone('UTC', 'Europe/Paris', timestampadd(SECOND, seconds, {})))"
ADLER = """FO_FUNCTION int64_t rewrite(fo_call *call, fo_text s) {{
    int64_t a = 1, b = 0;
    for (int32_t i = 0; i < s.size; i++) a = (a + ({})s.data[i]) % 65521, b = (b + a) % {};
    return b << 16 | a;
}}"""
COLUMNS = "import numpy as np\ndef rewrite(x):\n    x = np.from_dlpack(x)\n    return {}\n"
JAVA = """import dev.flashover.udf.*;
public class Rewrite implements ColumnarFunction {{
  public Column evaluate(Column[] a) {{ return a[0].{}; }}
}}"""
KERNEL = """FO_KERNEL(rewrite) {{
    const double *x = FO_VALUES(double, args.arguments[0]);
    FO_EACH (i, args.rows) FO_VALUES(double, args.result)[i] = 2 * ({})x[i];
}}"""

PLANTED = {
    "the sign of a remainder": Pair(
        "remainder", "a int, b int", "int", "a % nullif(b, 0)", "(bigint(a) % nullif(b, 0) + b) % b"
    ),
    "an error of its own": Pair(
        "remainder",
        "a int, b int",
        "int",
        "(bigint(a) % b + b) % b",
        "if(b = 0, NULL, (bigint(a) % b + b) % b)",
    ),
    "division towards zero": Pair("weeks", "a int", "int", "a div 7", "floor(a / 7)"),
    "digits lost in a double": Pair(
        "weeks", "a bigint", "bigint", "floor(a / 7)", "a div 7 - int(a % 7 < 0)"
    ),
    "overflow": Pair("successor", "a int", "bigint", "try_add(a, 1)", "a + 1L"),
    "a threshold": Pair("discount", "a int", "int", "15 * int(a > 86400)", "15 * int(a >= 86400)"),
    "one pair of constants": Pair(
        "special", "a int, b string", "boolean", "false", "a <=> 4711 AND b <=> 'gold'"
    ),
    "a constant of its own": Pair(
        "successor", "a int", "bigint", "if(a = 918273, 0, a + 1L)", "1L + a"
    ),
    "a swallowed exception": Pair("ratio", "a int, b int", "double", "try_divide(a, b)", "a / b"),
    "ties": Pair(
        "rounded",
        "x double",
        "bigint",
        "if(abs(x) < 1e15, round(x), NULL)",
        "if(abs(x) < 1e15, rint(x), NULL)",
    ),
    "NaN": Pair("is_positive", "x double", "boolean", "x > 0", "x > 0 AND NOT isnan(x)"),
    "a skipped null": Pair(
        "larger",
        "x double, y double",
        "double",
        "if(isnan(y), x, greatest(x, y))",
        "CASE WHEN x IS NOT NULL AND y IS NOT NULL THEN if(isnan(y), x, greatest(x, y)) END",
    ),
    "a short constant": Pair("radians", "x double", "double", "x * 0.0174532925", "radians(x)"),
    "a decimal's rounding": Pair(
        "cents", "d decimal(9,3)", "decimal(9,2)", "round(d, 2)", "bround(d, 2)"
    ),
    "None as text": Pair(
        "label", "s string", "string", "'<' || s || '>'", "'<' || nvl(s, 'None') || '>'"
    ),
    "bytes for characters": Pair("size", "s string", "int", "octet_length(s)", "length(s)"),
    "other white space": Pair(
        "stripped", "s string", "string", "trim(s)", rf"if(s RLIKE '[^ -~]', {DEFER}, trim(s))"
    ),
    "counting from one": Pair("head", "s string", "string", "substr(s, 2, 4)", "substr(s, 2, 3)"),
    "a pattern for a separator": Pair(
        "fields", "s string", "array<string>", "split(s, '.')", "split(s, '[.]')"
    ),
    "a line end before $": Pair(
        "is_code",
        "s string",
        "boolean",
        r"s RLIKE '^[A-Z]{2}-\\p{Nd}{4}$'",
        r"s RLIKE '^[A-Z]{2}-\\p{Nd}{4}\\z'",
    ),
    "other digits": Pair(
        "is_code",
        "s string",
        "boolean",
        r"s RLIKE '^[A-Z]{2}-\\d{4}\\z'",
        rf"if(s RLIKE '[^ -~]', {DEFER}, s RLIKE '^[A-Z]{{2}}-\\d{{4}}\\z')",
    ),
    "a wildcard": Pair("has_marker", "s string", "boolean", "s LIKE '%a_b%'", "contains(s, 'a_b')"),
    "the empty string": Pair(
        "or_default", "s string", "string", "nvl(s, 'none')", "nvl(nullif(s, ''), 'none')"
    ),
    "an exception on null": Pair(
        "shout", "s string", "string", "upper(s)", f"if(s IS NULL, {DEFER}, upper(s))"
    ),
    "the first day of the week": Pair("weekday", "d date", "int", "dayofweek(d) - 1", "weekday(d)"),
    "the turn of the year": Pair(
        "week_year", "d date", "int", "year(d)", "extract(YEAROFWEEK FROM d)"
    ),
    "the time zone": Pair(
        "hour", "t timestamp", "int", "pmod(unix_seconds(t), 86400) div 3600", "hour(t)"
    ),
    "daylight saving": Pair(
        "hour_in_paris",
        "seconds bigint",
        "int",
        PARIS.format("(seconds div 3600 + 1) % 24"),
        PARIS.format(IN_PARIS.format("timestamp_ntz'1970-01-01'")),
    ),
    "a null item": Pair(
        "total",
        "xs array<int>",
        "bigint",
        "aggregate(xs, 0L, (s, x) -> s + x)",
        "aggregate(xs, 0L, (s, x) -> s + nvl(x, 0))",
    ),
    "repeated items": Pair(
        "ordered",
        "xs array<int>",
        "array<int>",
        "sort_array(array_compact(xs))",
        "sort_array(array_distinct(array_compact(xs)))",
    ),
    "case folding": Pair(
        "lowered",
        "s string",
        "string",
        "def rewrite(s):\n    return s.lower()",
        "def rewrite(s):\n    assert s.isascii()\n    return s.lower()",
        "python",
    ),
    "a batch's other rows": Pair(
        "doubled",
        "x double",
        "double",
        COLUMNS.format("x + x if len(x) > 1 else x"),
        COLUMNS.format("x + x"),
        "columns",
    ),
    "a large batch": Pair(
        "doubled",
        "x double",
        "double",
        COLUMNS.format("2 * x[np.arange(len(x)) % 16384]"),
        COLUMNS.format("2 * x[np.arange(len(x))]"),
        "columns",
    ),
    "the end of a range": Pair(
        "head",
        "s string",
        "string",
        JAVA.format("substring(1, 3)"),
        JAVA.format("substring(1, 4)"),
        "java",
    ),
    "signed bytes": Pair(
        "checksum",
        "s string",
        "bigint",
        ADLER.format("int8_t", 65521),
        ADLER.format("uint8_t", 65521),
        "c",
    ),
    "a long input": Pair(
        "checksum",
        "s string",
        "bigint",
        ADLER.format("int", 65536),
        ADLER.format("int", 65521),
        "c",
    ),
    "single precision": Pair(
        "doubled", "x double", "double", KERNEL.format("float"), KERNEL.format("double"), "cuda"
    ),
}
