import calendar
import random
import time
from datetime import date, datetime, timedelta, timezone

import pytest

from flashover.lift import Unit, lift
from flashover.lift.zone import local_zone, with_zone
from udf import native
from udf.native import assert_native, refusal

FORMATS = (
    "%Y-%m-%d",
    "%d/%b/%Y:%H:%M:%S %z",
    "%Y%m%d%H%M",
    "%A, %B %d  %y %I:%M %p",
    "%m/%d %H:%M:%S.%f%%",
)


def random_moments(count):
    rng = random.Random(1)
    start = datetime(1890, 1, 1, tzinfo=timezone(timedelta(minutes=-210)))
    return [start + timedelta(microseconds=rng.randrange(2**52)) for _ in range(count)]


def mutated(texts):
    rng = random.Random(2)
    for text in texts:
        at = rng.randrange(len(text))
        yield text[:at] + rng.choice(["", *"0136 9:-+TZaP.٣"]) + text[at + rng.randint(0, 1) :]


def test_strptime():
    def parse(text, which):
        try:
            return datetime.strptime(text, FORMATS[which]).isoformat()
        except ValueError:
            return "no match"

    rows = [(m.strftime(f), n) for m in random_moments(150) for n, f in enumerate(FORMATS)]
    assert_native(parse, "string, int", rows, share=0.99)
    damaged = zip(mutated(text for text, _ in rows * 4), (n for _, n in rows * 4), strict=True)
    assert_native(parse, "string, int", [*damaged, ("", 0), ("2023-2-29", 0), (None, 0)], share=0.6)


def test_strptime_with_one_format_in_each_place():
    formats = ("%d/%b/%Y:%H:%M:%S", "%Y%m%d1", "%H:%M  %d", "%Y-%m-%dT%H:%M:%S")

    def read(text, which):
        if which == 0:
            return datetime.strptime(text, "%d/%b/%Y:%H:%M:%S")
        if which == 1:
            return datetime.strptime(text, "%Y%m%d1")
        if which == 2:
            return datetime.strptime(text, "%H:%M  %d")
        return datetime.strptime(text, "%Y-%m-%dT%H:%M:%S")

    def parse(text, which):
        try:
            return read(text, which).isoformat()
        except ValueError:
            return None

    rows = [(m.strftime(f), n) for m in random_moments(150) for n, f in enumerate(formats)]
    damaged = zip(mutated(text for text, _ in rows * 4), (n for _, n in rows * 4), strict=True)
    edges = ["29/FEB/2023:00:00:00", "29/feb/2024:23:59:59", "01/Jan/0000:00:00:00"]
    edges += ["01/Jum/2024:00:00:00", "01/Jan/2024:24:00:00", "0:/Jan/2024:00:00:00"]
    assert_native(parse, "string, int", [*rows, *damaged, *((e, 0) for e in edges)], share=0.6)


def test_fromisoformat():
    def parse(text):
        try:
            return str(datetime.fromisoformat(text)), str(date.fromisoformat(text[:10]))
        except ValueError:
            return "no match"

    texts = [m.isoformat()[:n] for m in random_moments(100) for n in (10, 16, 19, 23, 32)]
    assert_native(parse, "string", [(text,) for text in [*texts, "", "n/a"]])
    assert_native(parse, "string", [(text,) for text in mutated(texts * 4)], share=0.2)


def test_fields_arithmetic_and_formats():
    def describe(text, n):
        at = datetime.fromisoformat(text)
        day, gap = at.date(), timedelta(days=n, hours=1.5, microseconds=-n)
        later = at.replace(tzinfo=timezone.utc, minute=at.minute // 15) + gap
        elapsed = later - at
        try:
            first = day.replace(month=2).isoformat()
        except ValueError:
            first = None
        return (
            (at.year, at.month, at.day, at.hour, at.second, at.microsecond, day.toordinal()),
            (*at.isocalendar(), day.isocalendar().week, day.isoweekday(), first),
            (elapsed.days, elapsed.seconds, elapsed.total_seconds(), abs(-gap) // timedelta(7)),
            (str(day - gap), str(gap * 2 + day), str(at.time()), later.isoformat(" ")),
            at.strftime("%Y %y %m %-d %j %-j %H %I %M %S %f %w %u %V %p %a %A %b %B %z %%"),
            (
                f"{day:%d.%m.%Y} {day}",
                calendar.monthrange(at.year, at.month)[1],
                day < date(1950, 1, 1),
            ),
        )

    rows = [(m.isoformat(), n * 37 - 4000) for n, m in enumerate(random_moments(300))]
    assert_native(describe, "string, int", rows)


@pytest.fixture
def in_berlin(monkeypatch):
    def lift_here(*chain, **options):
        return Unit(with_zone(lift(*chain, **options).text, local_zone()), {})

    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        patch.setattr(native, "lift", lift_here)
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("in_berlin")
def test_timestamps():
    def convert(seconds):
        local, utc = datetime.fromtimestamp(seconds), datetime.fromtimestamp(seconds, timezone.utc)
        return str(local), str(utc), local.timestamp(), utc.timestamp()

    clock_change = 1_698_541_200
    seconds = [m.timestamp() for m in random_moments(200)] + [-0.5e-6, 1.5e-6, 2.5e-6, 1e18]
    seconds += [clock_change + 1800.0 * n for n in range(-4, 5)]
    assert_native(convert, "double", [(s,) for s in seconds], share=0.95)


def test_the_date_class_is_not_the_date_method():
    assert_native(lambda year: date(datetime(year, 1, 2)).day, "int", [(2020,)])


def test_what_is_not_exact_is_refused():
    assert "%j" in refusal(lambda s: datetime.strptime(s, "%j").year, "string")
    assert "%c" in refusal(lambda y: date(y, 1, 1).strftime("%c"), "int")
    assert "constant" in refusal(lambda s: datetime.strptime(s, s).year, "string")
