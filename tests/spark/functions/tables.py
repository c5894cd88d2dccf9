"""The inputs of the cases beside this file: boundary values, and `count` random rows."""

import struct
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from itertools import product
from typing import NamedTuple

NAN, INF = float("nan"), float("inf")


class Table(NamedTuple):
    schema: str
    usual: list  # Flashover must answer all of these itself
    odd: tuple | list = ()  # it may leave these to Spark
    derived: tuple | list = ()


def _column(values):
    return [(value,) for value in values]


def _signed(rng, bits):
    return rng.choice([-1, 1]) * rng.getrandbits(rng.randint(1, bits))


def _decimal(rng, precision, scale):
    return Decimal(f"{rng.choice('+-')}{rng.randrange(10 ** rng.randint(1, precision))}e-{scale}")


def _real(rng):
    """A short decimal, a tie, or one of full length."""
    short = _signed(rng, 20) / 10 ** rng.randint(0, 6)
    return rng.choice([short, (2 * _signed(rng, 9) + 1) / 200, short * rng.uniform(0.5, 1)])


def _mutations(rng, texts, alphabet, count):
    for text in rng.choices(texts, k=count):
        at = rng.randint(0, len(text))
        yield text[:at] + rng.choice(["", *alphabet]) + text[at + rng.randint(0, 1) :]


def integers(rng, count):
    widths = (8, 16, 32, 64)
    edges = [[n] * 4 for n in (0, 1, -1, 5, -7, 15, 25, None)]
    edges += [[2 ** (w - 1) - 1 for w in widths], [-(2 ** (w - 1)) for w in widths]]
    edges += [[1 - 2 ** (w - 1) for w in widths]]
    rows = [(*a, *b) for a, b in product(edges, edges)]
    rows += [[_signed(rng, w - 1) for w in widths * 2] for _ in range(count)]
    return Table("t byte, s short, i int, l long, t2 byte, s2 short, i2 int, l2 long", rows)


def small_integers(rng, count):
    rows = [(rng.randint(-99, 99), rng.choice([-7, -1, 1, 3, 40, None])) for _ in range(count)]
    return Table("i int, j long", rows)


def reals(rng, count):
    edges = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 2.0, 127.9, -129.0, 1000.0, 2.0**31, -(2.0**31) - 0.5]
    edges += [2.0**63, -1e30, 1e308, 5e-324, NAN, INF, -INF, None]
    rows = [*product(edges, edges), *((_real(rng), _real(rng)) for _ in range(count))]
    return Table("a double, b double", rows, derived=["float(a) AS f", "float(b) AS g"])


def printable_reals(rng, count):
    usual = [0.0, -0.0, 1.0, 100.0, 0.1 + 0.2, 0.001, 0.00099, 9999999.0, 1e7, 12345678.9, 2.5]
    usual += [-0.4, 0.49999999999999994, 4.35, 0.285, 1.005, 250.0, 99999.995, 1e-12, None]
    usual += [x for x in (_real(rng) for _ in range(count)) if abs(x) < 1000]
    odd = [1e23, 2e23, 2.0**-44, 2.0**62, 2.0**50 + 0.25, 5e-324, 1e-30, 1.7e308, NAN, INF, -INF]
    odd += [rng.uniform(-1, 1) * 2.0 ** rng.randint(-64, 54) for _ in range(count)]
    return Table("x double", _column(usual), _column(odd))


def printable_floats(rng, count):
    usual = [0.0, -0.0, 0.1, 1.5, 0.001, 0.00099, 3.1415927, 9999999.0, 1e7, NAN, -INF, None]
    odd = [struct.unpack("f", struct.pack("I", rng.getrandbits(32)))[0] for _ in range(20)]
    odd += [rng.uniform(-1, 1) * 2.0 ** rng.randint(-64, 25) for _ in range(count)]
    return Table("x float", _column(usual), _column(odd))


def decimals(rng, count):
    types = {"a": (9, 2), "b": (5, 4), "c": (18, 0), "w": (38, 10), "v": (38, 10), "f": (38, 30)}
    rows = [[_decimal(rng, min(p, 34), s) for p, s in types.values()] for _ in range(count)]
    rows += [[value] * 6 for value in (Decimal(0), Decimal(1), Decimal(-3), None)]
    halves = ["2.50", "-0.1250", "25", "-0.0000000005", "0.5", "5e-30"]
    rows += [[Decimal(half) for half in halves]]
    limits = [[Decimal(f"{sign}{'9' * p}e-{s}") for p, s in types.values()] for sign in "+-"]
    odd = [[rng.choice(pair) for pair in zip(*limits, strict=True)] for _ in range(8)]
    odd += [[_decimal(rng, p, s) for p, s in types.values()] for _ in range(count)]
    odd += [[None] * 5 + [Decimal("0." + "9" * 30)]]
    return Table(", ".join(f"{c} decimal({p},{s})" for c, (p, s) in types.items()), rows, odd)


def numerals(rng, count):
    usual = ["0", "-0", "+58", "0058", " 58 ", "\t58\n", "58\0", "\x7f58", "5 8", "", " ", "-", "+"]
    usual += ["--5", "58.", "5.8", ".5", ".", "-.", "5e1", "6E+2", "6e", "e2", "5e-3", "58L", "1,2"]
    usual += ["NaN", "nan", "-INF", "+Infinity", "infinit", "1e309", "1e-400", "9999.995", "2.345"]
    usual += ["true", " T ", "Yes", "n", "FALSE", "1", "tru", "0" * 40 + "6", "9" * 38, None]
    usual += [str(sign * 2**w + d) for w in (7, 15, 31, 63) for sign in (1, -1) for d in (-1, 0, 1)]
    usual += [repr(_real(rng)) for _ in range(count)]
    odd = ["0x1.8p1", "6.25d", "6.25F", "-NaN", "-nan", "٣١", "\xa058", "0e50", "9" * 39, "1e99999"]
    odd += ["16777217", "1.00000017881393432617187499", "4.9e-324", "1e-45", "3.4028236e38"]
    odd += _mutations(rng, [text for text in usual if text], "0159.e-+ df", count)
    return Table("s string", _column(usual), _column(odd))


def _strings(usual, odd):
    def encoded(rows):
        return [[v.encode() if isinstance(v, str) else v for v in row] for row in rows]

    derived = ["string(sb) AS s", "string(tb) AS t"]
    return Table("sb binary, tb binary, n int, m int", encoded(usual), encoded(odd), derived)


def _random_strings(rng, alphabet, count):
    def text(most):
        return b"".join(rng.choices(alphabet, k=rng.randint(0, most)))

    return [(text(24), text(2), rng.randint(-4, 9) or 1, rng.randint(-1, 30)) for _ in range(count)]


BAD_BYTES = [b"a", b"b", b" ", b"\xc3", b"\xa9", b"\xe6\x97", b"\xff", b"\xed\xa0\x80", b"\xc0"]


def strings(rng, count):
    texts = ["", " ", "a", "aaa", "abab", "a%c", "a_c", "a\\c", "a\nc", "añ🙂日e\u0301z", None]
    usual = [(s, t, n, 2) for s, t in product(texts, texts) for n in (1, -2)]
    usual += [("lantern" * 9, "n", n, m) for n in (70, -70, None) for m in (0, 64, None)]
    usual += _random_strings(rng, [c.encode() for c in "aaabbc  é🙂\0"], count)
    # Spark reads on past a last character that is cut short, so each text has a sound end.
    odd = [(s + b"abc", t + b"b", n, m) for s, t, n, m in _random_strings(rng, BAD_BYTES, count)]
    return _strings(usual, [row for row in odd if row[1][-3:-1] != b"\xe6\x97"])


def positions(rng, count):
    texts = ["", "lantern", "añ🙂日e\u0301z and ASCII after it", None]
    numbers = [0, 1, 3, 12, -1, -3, -40, 2**31 - 1, None]
    usual = [(s, "n", n, m) for s, n, m in product(texts, numbers, numbers)]
    odd = [(s, "n", n, m) for s, n, m in product(texts, [-(2**31), -9], [2**31 - 1, -5, 5])]
    return _strings(usual, odd)


def words(rng, count):
    printable = [bytes([c]) for c in range(128)] + [b" "] * 20
    odd = [(s, "", 0, 0) for s in ("Maße", "İzmir", "ΟΣ ΟΣΟ", "long ASCII then é", b"a\xffB")]
    return _strings([*_random_strings(rng, printable, count), (None, None, 0, 0)], odd)


def days(rng, count):
    epoch = datetime(1970, 1, 1)
    starts = [datetime(y, 12, 27) for y in (100, 1899, 1969, 2015, 2020, 2024, 9900)]
    starts += [datetime(y, 2, 24) for y in (1900, 2000, 2023)]
    usual = [(start - epoch).days + n for start in starts for n in range(10)]
    usual += [rng.randint(-100_000, 100_000) for _ in range(count)]
    odd = [-719_163, -719_529, -141_430, 2_932_897, *(_signed(rng, 25) for _ in range(count))]
    usual, odd = ([(d, rng.randint(-14, 35)) for d in ds] for ds in ([*usual, None], odd))
    return Table("days int, n int", usual, odd, ["date_from_unix_date(days) AS d"])


def instants(rng, count):
    def micros(text):
        return int(datetime.fromisoformat(text).replace(tzinfo=timezone.utc).timestamp()) * 10**6

    # Clocks change in Chicago, Lord Howe and São Paulo; the last does so at midnight.
    changes = ["2021-03-14 08:00", "2021-11-07 07:00", "2021-04-03 15:00", "2021-10-02 15:30"]
    changes += ["2017-10-15 03:00", "2018-02-18 02:00", "1970-01-01 00:00"]
    steps = [-86400, -3600, -1800, 0, 1799, 3600, 84600]
    usual = [micros(at) + s * 10**6 + d for at in changes for s in steps for d in (0, -1)]
    usual += [
        rng.randint(-(10**15), 4 * 10**15) // 10 ** (n % 7) * 10 ** (n % 7) for n in range(count)
    ]
    odd = [micros(f"{year}-07-01 12:00") for year in ("0001", 1582, 1880, 2100, 2101, 9999)]
    odd += [_signed(rng, 62) for _ in range(count)]
    usual, odd = ([(t, rng.choice(ts)) for t in ts] for ts in ([*usual, None], odd))
    derived = ["timestamp_micros(n) AS t", "timestamp_micros(m) AS u"]
    return Table(
        "n long, m long", usual, odd, [*derived, "cast(timestamp_micros(n) AS timestamp_ntz) AS z"]
    )


def _moments(rng, count):
    fixed = [datetime(2021, 3, 14, 2, 30), datetime(2021, 11, 7, 1, 30), datetime(2020, 2, 29, 12)]
    return fixed + [
        datetime(1950, 1, 1) + timedelta(days=rng.uniform(0, 50_000)) for _ in range(count)
    ]


def iso_times(rng, count):
    usual = ["2021", "2021-7", "2021-07-4", " 2021-07-04 ", "2021-04-31", "2100-02-29", "2021-13"]
    usual += ["2021-07-04 5", "2021-07-04T25:61", "2021-07-04 1:2:3.123456789", "", "N/A", None]
    endings = ["", "Z", "+05:30", " -0800", " UTC"]
    usual += [m.isoformat(rng.choice(" T")) + rng.choice(endings) for m in _moments(rng, count)]
    odd = [
        "-0044-03-15",
        "+12021-07-04",
        "9999999-1-1",
        "2021-07-04 1:2:3 Asia/Tokyo",
        "0000-01-01",
    ]
    odd += ["2021-07-04 1:2:3.", "2021-07-04 1:2:3+18:00", "2021-07-04 anything", "20210704"]
    odd += _mutations(rng, [text for text in usual if text], "0139-:. TZ+", 3 * count)
    return Table("s string", _column(usual), _column(odd))


def patterned_times(rng, count):
    patterns = [
        "%Y-%m-%d %H:%M:%S",
        "%d/%b/%Y:%H:%M:%S -0730",
        "%Y%m%d%H%M",
        "%-m/%-d/%y %-I:%M %p",
    ]
    patterns += ["%Y-%m-%dT%H:%M:%S.%f+01:00", "%B %-d, %Y", "%d%m%Y"]
    usual = [[m.strftime(pattern) for pattern in patterns] for m in _moments(rng, count)]
    usual += [[value] * len(patterns) for value in (None, "", "unknown")]
    usual += [
        [
            "2019-06-31 00:00:00",
            "01/JAN/2019:24:00:00 +0000",
            "2019010100",
            "1/1/19 13:00 pm",
            "2019-01-01T00:00:00.1Z",
            "Jan 1, 2019",
            "010120190",
        ]
    ]
    odd = [list(row) for row in rng.choices(usual[:count], k=4 * count)]
    for row in odd:
        at = rng.randrange(len(row))
        (row[at],) = _mutations(rng, [row[at]], "00139-+: tzſ", 1)
    return Table(
        "iso string, log string, packed string, us string, zoned string, long string, dense string",
        usual,
        odd,
    )


def collections(rng, count):
    def row():
        def array(item):
            return rng.choice([None, *([item() for _ in range(n)] for n in (0, 1, 2, 3, 5, 9))])

        def number():
            return rng.choice([None, 0, 1, 1, 2, 3, -5, 100])

        def text():
            return rng.choice([None, "", "a", "7", "é", "a long text 1", "a long text 2"])

        def pair():
            return rng.choice([None, (1, "a"), (number(), text()), (number(), text())])

        def real():
            return rng.choice([None, 0.0, 1.5, -2.0, NAN, -INF])

        def wide():
            return rng.choice([None, Decimal(0), _decimal(rng, 38, 10)])

        items = [number, number, text, text, pair, pair, real, wide]
        entries = array(lambda: (text() or "k", number()))
        mapped = None if entries is None else dict(entries)
        ends = [mapped, rng.choice([None, 1, 2, 4, -1, -3, -7]), text()]
        return [*map(array, items), array(lambda: array(number)), *ends]

    usual = [row() for _ in range(count)]
    usual += [[[None, *range(70)], [69, None], *usual[0][2:]]]
    schema = (
        "a array<int>, b array<int>, s array<string>, s2 array<string>, "
        "p array<struct<x:int,y:string>>, p2 array<struct<x:int,y:string>>, d array<double>, "
        "w array<decimal(38,10)>, aa array<array<int>>, m map<string,int>, n int, t string"
    )
    return Table(schema, usual)


def long_arrays(rng, count):
    """Runs that rise, fall or wander, so that merges gallop and stop galloping."""

    def run():
        start, step = rng.randrange(400), rng.choice([-1, 0, 1, 1, 5])
        return [
            start + n * step + rng.randrange(rng.choice([1, 1, 90]))
            for n in range(rng.randrange(90))
        ]

    return Table(
        "a array<int>",
        [([n for _ in range(rng.randrange(12)) for n in run()],) for _ in range(count)],
    )


def stretches(rng, count):
    moments = [(m, rng.choice([None, 1, 3, -2])) for m in _moments(rng, count // 4)]
    rows = [(m.replace(year=min(m.year, 2036)).isoformat(), n) for m, n in moments]
    return Table(
        "s string, n int",
        rows,
        derived=["date(s) AS d", "timestamp(s) AS t", "cast(s AS timestamp_ntz) AS z"],
    )
