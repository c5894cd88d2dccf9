"""Series of datetimes and timedeltas. A datetime is naive, in the session's time zone."""

import calendar
import datetime
import operator
import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from ..library import items, ufuncs
from ..steps import UnsupportedError
from .numbers import loose, result_of
from .program import DATETIME, OBJECTS, TIMEDELTA, Column, Program, refuse_form
from .text import NEW_TEXT

# Nanoseconds reach further, but the span between two of these also fits them.
YEARS = (1900, 2190)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = tuple(pd.Timestamp(2000, month, 1).month_name() for month in range(1, 13))


def _month_length(at: Any) -> int:
    return calendar.monthrange(at.year, at.month)[1]


Field = Callable[[Any], Any]
_NUMBERS: dict[str, Field] = {
    "year": lambda at: at.year,
    "quarter": lambda at: (at.month + 2) // 3,
    "month": lambda at: at.month,
    "day": lambda at: at.day,
    "hour": lambda at: at.hour,
    "minute": lambda at: at.minute,
    "second": lambda at: at.second,
    "microsecond": lambda at: at.microsecond,
    **dict.fromkeys(("dayofweek", "day_of_week", "weekday"), lambda at: at.weekday()),
    **dict.fromkeys(
        ("dayofyear", "day_of_year"),
        lambda at: at.toordinal() - datetime.date(at.year, 1, 1).toordinal() + 1,
    ),
    **dict.fromkeys(("days_in_month", "daysinmonth"), _month_length),
}
_TESTS: dict[str, Field] = {
    "is_month_start": lambda at: at.day == 1,
    "is_month_end": lambda at: at.day == _month_length(at),
    "is_leap_year": lambda at: calendar.isleap(at.year),
}
_OF_SPANS: dict[str, Field] = {"days": lambda span: span.days, "seconds": lambda span: span.seconds}
_NAMES: dict[str, Field] = {
    "day_name": lambda at: _DAYS[at.weekday()],
    "month_name": lambda at: _MONTHS[at.month - 1],
}
SHARED_WITH_TIMESTAMP = {
    *("year", "month", "day", "hour", "minute", "second", "microsecond"),
    *("weekday", "isoweekday", "date", "strftime", "toordinal"),
}
METHODS = (*_NAMES, "strftime", "normalize", "total_seconds")
MEMBERS = (*_NUMBERS, *_TESTS, *_OF_SPANS, "date", *METHODS)


def _each(p: Program, function: Any, column: Column, *more: Any, if_missing: Any = None) -> Any:
    return p.call(items.unless_missing, function, if_missing, column.value, *more)


def field(p: Program, column: Column, name: str) -> Column:
    is_span = column.form == TIMEDELTA
    if name in (_OF_SPANS if is_span else _NUMBERS):
        sample = pd.Series([pd.Timedelta(0) if is_span else pd.Timestamp(0)])
        dtype = str(getattr(sample.dt, name).dtype)
        return loose(p, column, _each(p, (_NUMBERS | _OF_SPANS)[name], column), dtype)
    if name in _TESTS and not is_span:
        return column.like(_each(p, _TESTS[name], column, if_missing=False), "bool")
    if name == "date" and not is_span:
        return column.like(_each(p, _date, column), OBJECTS)
    raise UnsupportedError(f"Series.dt.{name} is not compiled")


def _date(at: datetime.datetime) -> datetime.date:
    return at.date()


def _formatted(at: datetime.datetime, template: str) -> str:
    return at.strftime(template)


def _seconds(span: datetime.timedelta) -> float:
    """Within these bounds, the count of nanoseconds is exact as a float."""
    items.require(abs(span.days) < 100 or (not span.microseconds and abs(span.days) < 50_000))
    return span.total_seconds()


def call(p: Program, column: Column, name: str, date_format: str | None = None) -> Column:
    if (column.form == TIMEDELTA) != (name == "total_seconds"):
        refuse_form(f"Series.dt.{name}", column)
    if name == "strftime" and date_format and not re.search("%[^YmdHMSyjf%]", date_format):
        return column.like(_each(p, _formatted, column, date_format), NEW_TEXT)
    if date_format is not None or name == "strftime":
        raise UnsupportedError(f"Series.dt.{name} is not compiled with these arguments")
    if name == "total_seconds":
        return column.like(_each(p, _seconds, column, if_missing=float("nan")), "float64")
    if name == "normalize":
        return column.like(_each(p, items.midnight, column))
    return column.like(_each(p, _NAMES[name], column), NEW_TEXT)


def _parsed(text: str, template: str) -> datetime.datetime:
    """pandas and Python agree on text that is written just as the template would write it."""
    moment = datetime.datetime.strptime(text, template)
    items.require(moment.strftime(template) == text)
    return moment


def _parsed_iso(text: str) -> datetime.datetime:
    return _parsed(text, "%Y-%m-%d") if len(text) == 10 else _parsed(text, "%Y-%m-%d %H:%M:%S")


def to_datetime(p: Program, arg: Column, errors: str = "raise", *, format: Any = None) -> Column:
    if arg.form == DATETIME or (arg.form == OBJECTS and arg.is_given and format is None):
        value = arg.value if arg.form == DATETIME else _each(p, items.midnight, arg)
    elif not arg.holds_text or arg.is_array or errors not in ("raise", "coerce"):
        refuse_form("pandas.to_datetime", arg)
    elif format and "%Y" in format and not re.search("%[^YmdHMS]", format):
        value = _each(p, _parsed, arg, format)
    elif format is None and errors == "raise":
        p.needs_whole_batches = True  # the first string decides the format
        value = _each(p, _parsed_iso, arg)
    else:
        raise UnsupportedError("pandas.to_datetime is not compiled with this format")
    return arg.like(p.call(items.within_years, value, *YEARS), DATETIME)


def _operand(operand: Any) -> tuple[str, Any]:
    if isinstance(operand, Column):
        return operand.form, operand.value
    if isinstance(operand, datetime.datetime) and operand.tzinfo is None:
        moment = pd.Timestamp(operand)
        if not moment.nanosecond and YEARS[0] <= moment.year <= YEARS[1]:
            return DATETIME, moment.to_pydatetime()
    if isinstance(operand, datetime.timedelta) and not pd.Timedelta(operand).nanoseconds:
        return TIMEDELTA, pd.Timedelta(operand).to_pytimedelta()
    return "", None


_RESULTS = {
    ("subtract", DATETIME, DATETIME): TIMEDELTA,
    ("subtract", DATETIME, TIMEDELTA): DATETIME,
    ("add", DATETIME, TIMEDELTA): DATETIME,
    ("add", TIMEDELTA, DATETIME): DATETIME,
}


def binary(p: Program, name: str, a: Any, b: Any) -> Column:
    (left, x), (right, y) = _operand(a), _operand(b)
    if name in ufuncs.COMPARISONS and left == right:
        holds = ufuncs.COMPARISONS[name]
        value = p.call(items.unless_either_missing, holds, name == "not_equal", x, y)
        return result_of((a, b), value, "bool")
    form = _RESULTS.get((name, left, right))
    if not form:
        raise UnsupportedError(f"numpy.{name} of these times is not compiled")
    function = operator.add if name == "add" else operator.sub
    value = p.call(items.unless_either_missing, function, None, x, y)
    if form == DATETIME:
        value = p.call(items.within_years, value, *YEARS)
    return result_of((a, b), value, form)
