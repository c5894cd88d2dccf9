"""The `calendar` module."""

import sys
from datetime import date
from types import SimpleNamespace
from typing import Any

from ..registry import builtin, implements

# From Python 3.12 on a weekday is an enum, which prints and pickles in its own way.
_DAY = SimpleNamespace() if sys.version_info >= (3, 12) else None


@implements("calendar.isleap")
def isleap(year: int) -> bool:
    """Whether February has 29 days."""
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


@implements("calendar.monthrange")
def monthrange(year: int, month: int) -> tuple[Any, int]:
    """From Python 3.12 on, only the number of days may be used, and not the weekday."""
    days = builtin("calendar._month_length")(year, month)
    weekday = date(year, month, 1).weekday()
    return weekday if _DAY is None else _DAY, days
