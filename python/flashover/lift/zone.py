"""The time zone of this process, which is the one that a UDF's naive datetimes are in."""

import re
import time
from bisect import bisect_left
from calendar import timegm
from functools import partial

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
    """`(zone OFFSET (AT OFFSET)...)`, in seconds, as src/runtime/zone.h takes it."""
    offset = _offset(_DAYS.start)
    parts = [str(offset)]
    for day in _DAYS:
        if _offset(day + _DAY) != offset:
            at = day + bisect_left(range(day, day + _DAY), True, key=partial(_differs, offset))
            offset = _offset(at)
            parts.append(f"({at} {offset})")
    return f"(zone {' '.join(parts)})"


def _offset(seconds: int) -> int:
    return time.localtime(seconds).tm_gmtoff


def _differs(offset: int, seconds: int) -> bool:
    return _offset(seconds) != offset
