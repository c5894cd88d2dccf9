"""The UDFs for which planted.py has rewrites."""

import datetime as dt
import math
import re
import zlib
from decimal import ROUND_HALF_EVEN, Decimal
from zoneinfo import ZoneInfo

CODE = re.compile(r"[A-Z]{2}-\d{4}")


def remainder(a, b):
    return None if a is None or not b else a % b


def weeks(a):
    return None if a is None else a // 7


def successor(a):
    return None if a is None else a + 1


def discount(a):
    return None if a is None else 15 if a >= 86400 else 0


def special(a, b):
    return a == 4711 and b == "gold"


def ratio(a, b):
    return None if a is None or b is None else a / b


def rounded(x):
    return None if x is None or not abs(x) < 1e15 else round(x)


def is_positive(x):
    return None if x is None else x > 0


def larger(x, y):
    return None if x is None or y is None else max(x, y)


def radians(x):
    return None if x is None else x * (math.pi / 180)


def cents(d):
    return None if d is None else d.quantize(Decimal("0.01"), ROUND_HALF_EVEN)


def label(s):
    return f"<{s}>"


def size(s):
    return None if s is None else len(s)


def stripped(s):
    return None if s is None else s.strip()


def head(s):
    return None if s is None else s[1:4]


def fields(s):
    return None if s is None else s.split(".")


def is_code(s):
    return None if s is None else CODE.fullmatch(s) is not None


def has_marker(s):
    return None if s is None else "a_b" in s


def or_default(s):
    return s or "none"


def shout(s):
    return s.upper()


def weekday(d):
    return None if d is None else d.weekday()


def week_year(d):
    return None if d is None else d.isocalendar()[0]


def hour(t):
    return None if t is None else t.hour


def hour_in_paris(seconds):
    if seconds is None or not 1_700_000_000 < seconds < 1_800_000_000:
        return None
    return dt.datetime.fromtimestamp(seconds, ZoneInfo("Europe/Paris")).hour


def total(xs):
    return None if xs is None else sum(x for x in xs if x is not None)


def ordered(xs):
    return None if xs is None else sorted({x for x in xs if x is not None})


def doubled(x):
    return None if x is None else 2 * x


def checksum(s):
    return None if s is None else zlib.adler32(s.encode())


def lowered(s):
    return None if s is None else s.casefold()


def shuffled(a):
    import random

    return random.random()
