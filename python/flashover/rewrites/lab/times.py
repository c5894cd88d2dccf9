"""Moments that tell one function from another, such as those at which clocks change."""

import datetime as dt
import functools
import itertools
import random
import zoneinfo
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pyspark.sql import types as T

# The second is west of Greenwich by no whole number of hours, and has daylight saving.
ZONES = ("UTC", "America/St_Johns")

_UTC = dt.timezone.utc
_DAYS = (
    *("1970-01-01", "1969-12-31", "1900-02-28", "1582-10-10", "0999-06-15", "2000-02-29"),
    *("2020-12-31", "2021-01-03", "2023-01-31", "2023-02-28", "2024-02-29", "2024-12-30"),
    *("2024-03-31", "2038-01-19", "2100-03-01"),
)
_CLOCKS = ("00:00:00", "12:00:00.500000", "23:59:59.999999")
_HOUR = dt.timedelta(hours=1)


def as_type(kind: T.DataType, moment: dt.datetime) -> dt.date:
    if isinstance(kind, T.DateType):
        return moment.date()
    return moment if isinstance(kind, T.TimestampType) else moment.replace(tzinfo=None)


def boundaries(kind: T.DataType, years: tuple[int, int]) -> list[dt.datetime]:
    """PySpark cannot hand over a timestamp of the first or last day in every zone."""
    is_date = isinstance(kind, T.DateType)
    days = [*_DAYS, f"{years[0]:04}-01-0{1 if is_date else 3}", f"{years[1]}-12-{29 + 2 * is_date}"]
    clocks = _CLOCKS[:1] if is_date else _CLOCKS
    found = [dt.datetime.fromisoformat(f"{day}T{clock}+00:00") for day in days for clock in clocks]
    return [moment for moment in found if years[0] <= moment.year <= years[1]]


def zones_among(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if text in _known_zones()]


def moments(
    texts: Sequence[str], numbers: Sequence[float], years: tuple[int, int]
) -> list[dt.datetime]:
    found = [moment for zone in zones_among([*ZONES, *texts]) for moment in _changes(zone)]
    for text in [*texts, *(f"{number}-01-01" for number in numbers)]:
        with suppress(ValueError, OverflowError):
            named = dt.datetime.fromisoformat(text).replace(tzinfo=_UTC)
            found += [named + hours * _HOUR for hours in (-24, -1e-3, 0, 24)]
    return [moment for moment in found if years[0] < moment.year < years[1]]


def drawn(draw: random.Random) -> dt.datetime:
    seconds = round(draw.uniform(-3e8, 2.1e9), draw.choice((0, 0, 3, 6)))
    return dt.datetime.fromtimestamp(seconds, _UTC)


_known_zones = functools.cache(zoneinfo.available_timezones)


def _changes(name: str) -> Iterator[dt.datetime]:
    zone, start = zoneinfo.ZoneInfo(name), dt.datetime(2024, 1, 1, tzinfo=_UTC)
    halves = [start + half * _HOUR / 2 for half in range(366 * 48)]
    for before, after in itertools.pairwise(halves):
        if before.astimezone(zone).utcoffset() != after.astimezone(zone).utcoffset():
            yield from (after + hours * _HOUR for hours in (-24, -3, -1, -0.5, 0, 0.5, 1, 3, 24))
