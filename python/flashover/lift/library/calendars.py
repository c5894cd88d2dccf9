"""The `calendar` module."""

from datetime import date

from ..registry import builtin, implements


@implements("calendar.isleap")
def isleap(year: int) -> bool:
    """Whether February has 29 days."""
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


@implements("calendar.monthrange")
def monthrange(year: int, month: int) -> tuple[int, int]:
    """The weekday of the first day, as a plain int, and the number of days."""
    days = builtin("calendar._month_length")(year, month)
    return date(year, month, 1).weekday(), days
