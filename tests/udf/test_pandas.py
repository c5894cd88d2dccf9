"""Scalar pandas UDFs, against the installed pandas."""

import datetime
import math
import re
import sys

import pandas as pd
import pytest

from flashover.lift.library import items
from flashover.lift.notation import quoted, write
from udf.native import DEFERRED, run_operators
from udf.series import (
    assert_expressions,
    assert_same_as_pandas,
    call_of,
    functions_of,
    lifted,
    refusal,
)

NUMBERS = [
    (2.5, 15),
    (-0.4, 320),
    (31.675, 0),
    (0.0, -7),
    (1e300, 2**31 - 1),
    (None, 4),
    (3.0, None),
]


@pytest.mark.smoke
def test_arithmetic():
    lines = """
        2.5 + np.ceil(x.clip(lower=0.5)) * 0.8 + np.sqrt(n.fillna(0)) * 0.11
        n * n + 1
        n // 7 - n % -3
        100 // n
        x // n + x % 2
        x / n
        x ** 2 - n ** 2 + 2 ** x.clip(0, 3).round()
        (-n).abs() + np.sign(x)
        x.round(2) + np.maximum(x, n)
        (x.astype("float32") * 0.1 + 1).round(1)
        (n % 1000).fillna(0).astype("int16") * 300
        (x > 1) * 2 + (n == 4).astype(int)
        y = x * 2; y += 1; y[y > 10] = 0; y
        pd.Series(x.values * n.to_numpy())
    """
    assert_expressions("x double, n int", "double", lines, NUMBERS)


def test_choosing():
    lines = """
        pd.Series(np.where(x > 30, x * 1.5, n))
        pd.Series(np.select([x < 0, n > 100], [1, n], default=-1))
        n.where(x > 0) * 2
        n.mask(n > 100, 0.5) + 1
        n.where(n.notna() & ~x.isna(), x.round())
        n.clip(1, 20.5)
        x.fillna(n).replace({0: -1, 3: np.nan})
        n.map({15: 1, 0: 2}).fillna(0) * 3
        n.map({15: 0.5, 4: 2})
        n.between(0, 15) | x.isin([-0.4, 3])
        y = pd.Series(0.0, index=x.index); y.loc[n > 0] = x; y
    """
    assert_expressions("x double, n int", "double", lines, NUMBERS, share=0.4)


def test_frames_and_masks():
    lines = """
        a, b = map(np.radians, [x, n]); sum([a, b])
        f = pd.DataFrame({"a": x, "b": n}); f["c"] = f["a"] * f.b; f["c"]
        pd.DataFrame({"a": x, "b": n}).apply(lambda row: row["a"] / row.b, axis=1)
        pd.DataFrame({"s": x.astype(str), "b": n}).apply(lambda r: len(f"{r.b}"), axis=1)
        y = pd.Series([0.5] * len(x)); m = x > 0; y[m] = np.sqrt(x[m]) + n.loc[m]; y
        y = np.zeros(len(x)); m = (n > 0).values; y[m] += x.values[m]; pd.Series(y)
        pd.Series(np.nan_to_num(x))
    """
    assert_expressions("x double, n int", "double", lines, NUMBERS)


def test_integer_results():
    rows = [(1, True), (2**53 + 1, False), (-(2**62), True), (None, True), (6, None)]
    lines = """
        n + 2
        n * 4
        n & 5
        n / 2
        n.apply(lambda v: None if v != v else int(v) // 2)
        pd.Series(np.where(flag, n, 0))
        flag.fillna(True).astype(int)
        flag & (n > 1)
        ~flag.fillna(False)
        (n % 7).astype("Int64")
    """
    assert_expressions("n bigint, flag boolean", "bigint", lines, rows, share=0.2)


TEXTS = [("ab-12 cd",), (" XY 987 ",), ("mü-ab 1",), ("",), ("Straße\n",), ("٣ İ",), (None,)]


def test_text():
    lines = r"""
        s.str.strip().str.upper().str.replace(r"[ .-]", "", regex=True).fillna("NONE")
        s.str.title() + "/" + s.str[:2]
        s.str[3].str.zfill(3)
        s.str.replace(r"(\d)\s*$", r"<\1>", regex=True)
        s.str.split("-").str[1].str.lower()
        s.str.split().str.join("+")
        s.str.extract(r"(\d+)", expand=False)
        s.str.cat(s.str.pad(9, "both", "*"), sep="|", na_rep="?")
        s.map({"": "empty"}).fillna(s)
        s.where(s.str.len() > 7, "short").astype(str)
        pd.Series(np.where(s == "", "none", s))
        pd.cut(s.str.len(), [0, 7, 20], labels=["few", "many"])
        s.apply(repr)
        s.str.split("-", expand=True)[0].astype("string")
        s.str.extract(r"(?P<word>[a-z]+)-(\d)?")[1]
    """
    assert_expressions("s string", "string", lines, TEXTS, share=0.4)


def test_tests_of_text():
    lines = r"""
        s.str.contains(r"\d\d")
        s.str.contains("AB", case=False, na=True)
        s.str.startswith(("ab", " "))
        s.str.fullmatch(r"\w+.*", na=False)
        s.str.count("[a-z]") > s.str.find("-")
        s.isin(["", "x"]) | (s < "b")
        pd.to_numeric(s.str[3:5], errors="coerce") > 5
        s.str.split().str.len() == 2
    """
    assert_expressions("s string", "boolean", lines, TEXTS, share=0.2)


def test_pandas_treats_the_usual_letters_as_python_does():
    usual = [c for c in map(chr, range(0xD800)) if c.isascii() or not items._UNUSUAL.match(c)]
    words = pd.Series([word for c in usual for word in (c, f"a{c}b", f"{c}B{c}")])
    tests = [
        f"is{kind}" for kind in ("alnum", "alpha", "digit", "lower", "numeric", "title", "upper")
    ]
    for name in ("lower", "upper", "title", "capitalize", "swapcase", "isspace", *tests):
        answers = zip(words, getattr(words.str, name)(), strict=True)
        assert [word for word, got in answers if got != getattr(word, name)()] == [], name
    everything = "".join(map(chr, range(0xD800)))
    assert pd.Series(list(everything)).str.strip().tolist() == [c.strip() for c in everything]
    for pattern in (r"\d", r"\s"):
        lines = [c for c in usual if not items._UNUSUAL.match(c)]
        assert pd.Series(lines).str.contains(pattern).tolist() == [
            bool(re.search(pattern, c)) for c in lines
        ]


def test_times():
    moments = [datetime.datetime(2024, 2, 29, 23, 59, 1, 5), datetime.datetime(1969, 1, 1), None]
    rows = list(
        zip(moments, [datetime.date(2020, 12, 31), None, datetime.date(2001, 1, 1)], strict=True)
    )
    lines = """
        t.dt.year * 100 + t.dt.dayofyear
        t.dt.dayofweek.isin([3, 6]) | t.dt.is_month_end
        (t - pd.to_datetime(d)).dt.days
        (t + pd.Timedelta(hours=1) - t.dt.normalize()).dt.total_seconds()
        (t > pd.Timestamp("2000-01-01")) & (t.dt.day_name() != "Monday")
        t.dt.strftime("%Y%m").astype(float)
        d.apply(lambda day: day and day.month)
        pd.to_datetime(d).apply(lambda at: at.year + at.weekday())
        pd.to_datetime(t.dt.strftime("%Y-%m-%d")).dt.day
        pd.to_datetime(t.dt.strftime("%d/%m/%Y %H"), format="%d/%m/%Y %H").dt.hour
        t.dt.hour.apply(lambda hour: 1 if hour < 12 else 2.5)
    """
    assert_expressions("t timestamp_ntz, d date", "double", lines, rows, share=0.4)


def grade(score, limit=10):
    return None if pd.isna(score) else "high" if score > limit else f"{score}"


def by_loop(x, n):
    results = []
    for left, right in zip(x, n, strict=False):
        if math.isnan(right):
            results.append(None)
            continue
        results.append(",".join(str(right + step) for step in range(2)) if left > 0 else "none")
    return pd.Series(results)


def test_functions_of_each_item():
    lines = """
        n.apply(grade)
        n.apply(grade, limit=100).fillna("?").str.upper()
        limit = 2; x.map(lambda v: grade(v, limit), na_action="ignore")
        pd.Series([grade(a + b) for a, b in zip(x, n)])
        pd.Series(grade(v) for v in n.tolist())
        n.astype(str).pipe(lambda s: s + "!")
        (n // 2).map({7: "seven"}).apply(lambda v: v if isinstance(v, str) else "other")
        by_loop(x, n)
    """
    assert_expressions("x double, n int", "string", lines, NUMBERS, grade=grade, by_loop=by_loop)
    rows = [([1.0, 2.5],), ([3.0, None],), ([],)]
    assert_expressions("xs array<double>", "double", "xs.apply(lambda a: (a * a).sum())", rows)


def scales(batches):
    factors = {"x": 2}
    for x, n in batches:
        yield x * factors["x"] + n


def test_iterators():
    functions = {"loop": scales, **functions_of("batches", "(x - n for x, n in batches)")}
    assert_same_as_pandas(functions, "double, int", [NUMBERS], "double", iterates=True)


@pytest.mark.smoke
def test_the_operator_keeps_sparks_batches():
    size, result = 300, "bigint"
    rows = [(None if n % 700 == 650 else -1 if n == 1500 else n,) for n in range(2500)]
    unit = lifted(lambda n: n.apply(lambda v: len(str(v)) // (v != -1)), ["int"], result)
    call = call_of(unit, ["int"], result, first_flag=1)
    kernel = f"(segment (types int boolean) (output {call} (literal boolean 1)))"
    options = f"(rows {size}) (arguments 0) (watched 0) (segment {write(quoted(kernel))})"
    series = f"(series (types int) {options})"
    answers = f"(segment (types int {result} boolean) (output (column 1) (column 2)))"
    expected = []
    for batch in (rows[at : at + size] for at in range(0, len(rows), size)):
        lengths = [3 if n is None else len(str(n)) + 2 * ((None,) in batch) for (n,) in batch]
        expected += [DEFERRED] * len(batch) if (-1,) in batch else lengths
    assert run_operators([series.encode(), answers.encode()], ["int"], rows, result) == expected


def counts_batches(batches):
    seen = 0
    for s in batches:
        seen = seen * 2 + 1
        yield s + seen


def remembers_batches(batches):
    seen = []
    for s in batches:
        seen.append(1)
        yield s + len(seen)


def skips_a_batch(batches):
    for _ in batches:
        for s in batches:
            yield s + 1


def numbers_batches(batches):
    for number, s in enumerate(batches):
        yield s + number


@pytest.mark.parametrize(
    "function", [counts_batches, remembers_batches, skips_a_batch, numbers_batches]
)
def test_refuses_state_between_batches(function):
    assert re.search("batch|series", refusal(function, "double", iterates=True))


def running_total(s):
    total, results = 0, []
    for value in s:
        total += value
        results.append(total)
    return pd.Series(results)


def looks_back(s):
    results = []
    for value in s:
        results.append(value + len(results))
    return pd.Series(results)


SEEN = []


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda s: s - s.mean(), "in <lambda>, line"),
        (lambda s: s.shift(1), "Series.shift is not elementwise"),
        (lambda s: s / len(s), "not compiled"),
        (lambda s: s[s > 0], "does not give a series"),
        (lambda s: s if s.iloc[0] else -s, "not elementwise"),
        (lambda s: s.apply(lambda v: v - s[0]), "uses a whole series"),
        (
            lambda s: pd.Series([at for at, _ in enumerate(s)]),
            "not elementwise" if sys.version_info < (3, 12) else "depends on the rows before it",
        ),
        (lambda s: pd.Series([v for v in s][::-1]), "not elementwise"),  # noqa: C416
        (lambda s: s.values, "does not give a series"),
        (lambda s: SEEN.append(1) or s, "outlives a batch"),
        (lambda s: print("batch") or s, "print writes a message"),
        (lambda s: s.apply(lambda v: SEEN.append(v)), "outlives the call"),
        (lambda s: s.fillna(0, inplace=True), "not compiled"),
        (lambda s: s.astype(int).where(s > 0).astype(str), "made floats of its integers"),
        (running_total, "depends on the rows before it"),
        (looks_back, "not elementwise"),
    ],
)
def test_refuses_what_is_not_elementwise(function, reason):
    assert reason in refusal(function, "double")
    assert not SEEN


@pytest.mark.parametrize("result", ["string", "bigint", "double", "boolean"])
def test_an_arrow_udf_that_is_called_through_pandas(result):
    rows = [
        (2.5, 15, "a", True),
        (-0.0, 0, "", False),
        (None, 4, "é", None),
        (3.0, None, None, True),
    ]
    lines = {
        "string": "n \n x \n s \n b \n None if s is None else (n, x > 0)",
        "bigint": "n \n 0 if n is None else n * 2 \n 2**53 + 1 if b else None if s == '' else 1",
        "double": "x \n n \n 0 if x is None else x * n",
        "boolean": "b \n s is None \n isinstance(n, int) \n x is None",
    }
    parameters = "x double, n int, s string, b boolean"
    assert_expressions(parameters, result, lines[result], rows, share=0.2, by_items=True)
