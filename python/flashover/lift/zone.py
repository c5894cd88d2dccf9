"""The time zone of a UDF's naive datetimes: that of its process, or for pandas the session's."""

import re
import time
from bisect import bisect_left
from calendar import timegm
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

_DAY = 86_400
# No zone changes before the first year, and compiled code knows that the list ends with the last.
_DAYS = range(timegm((1840, 1, 1, 0, 0, 0)), timegm((2101, 1, 1, 0, 0, 0)), _DAY)
_READERS = re.compile(r'[".](fromtimestamp|timestamp|astimezone|localtime|mktime)"')


def reads_zone(unit: str) -> bool:
    """Whether the unit names a function that works in local time."""
    return bool(_READERS.search(unit))


def with_zone(unit: str, zone: str) -> str:
    return f"{unit.removesuffix(')')} {zone})"


def local_zone() -> str:
    return _spelled_out(lambda seconds: time.localtime(seconds).tm_gmtoff)


def named_zone(name: str) -> str:
    """Raises KeyError or ValueError if Python knows no such zone."""
    zone = ZoneInfo(name)

    def offset_at(seconds: int) -> int:
        return int(
            (datetime.fromtimestamp(seconds, zone).utcoffset() or timedelta()).total_seconds()
        )

    return _spelled_out(offset_at)


def _spelled_out(offset_at: Callable[[int], int]) -> str:
    """`(zone OFFSET (AT OFFSET)...)`, in seconds, as src/runtime/zone.h takes it."""
    offset = offset_at(_DAYS.start)
    parts = [str(offset)]
    for day in _DAYS:
        if offset_at(day + _DAY) != offset:
            differs = partial(_differs, offset_at, offset)
            at = day + bisect_left(range(day, day + _DAY), True, key=differs)
            offset = offset_at(at)
            parts.append(f"({at} {offset})")
    return f"(zone {' '.join(parts)})"


def _differs(offset_at: Callable[[int], int], offset: int, seconds: int) -> bool:
    return offset_at(seconds) != offset
