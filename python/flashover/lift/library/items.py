"""What pandas does to one item of a series. The package `series` chooses among these."""

import datetime
import math
import re
from typing import Any

from ..registry import builtin, defer
from .ufuncs import divide, is_same, truncated

EXACT = 2**53  # every integer up to this is a float
_SCALARS = builtin("np.generic")
plain, real, whole = builtin("np.plain"), builtin("np.real"), builtin("np.whole")


def is_int(x: Any) -> bool:
    return isinstance(x, int)


def is_missing(x: Any) -> bool:
    return x is None or (isinstance(x, float) and math.isnan(real(x)))


def is_present(x: Any) -> bool:
    return x is not None


def choose(condition: bool, chosen: Any, otherwise: Any) -> Any:
    return chosen if condition else otherwise


def pack(*items: Any) -> Any:
    return items


def require(holds: bool) -> None:
    if not holds:
        defer()


def only(items: list[Any]) -> Any:
    if len(items) != 1:
        defer()
    return items[0]


# Numbers.


def number_or_nan(x: Any) -> Any:
    return math.nan if x is None else real(x)


def int_of_batch(x: Any, batch_has_null: bool) -> Any:
    return number_or_nan(x) if batch_has_null else whole(x)


def loose_number(x: Any) -> Any:
    """An int stays one, though it may be a float in its batch."""
    if x is None:
        return math.nan
    if isinstance(x, float):
        return real(x)
    if not isinstance(x, int) or isinstance(x, bool) or not -EXACT < whole(x) < EXACT:
        defer()
    return whole(x)


def int_if_whole(x: float) -> Any:
    """pandas puts such a float in an integer dtype, if all the others are whole too."""
    if is_same(x, -0.0):
        defer()
    return int(x) if x.is_integer() and abs(x) < EXACT else x


def floor_divide_series(a: int, b: int) -> Any:
    return a // b if b else divide(a, b)


def remainder_of_series(a: int, b: int) -> Any:
    return a % b if b else math.nan


def alternative(x: Any) -> Any:
    """What the item is instead, if other rows give its batch another dtype."""
    if x is None:
        return math.nan
    return None if isinstance(x, float) else real(x) if isinstance(x, int) else defer()


def has_alternative(x: Any) -> bool:
    return is_missing(x) or (isinstance(x, int) and not isinstance(x, bool))


def agreed(a: Any, b: Any) -> Any:
    """The answer, if it is the same under two dtypes."""
    if isinstance(a, (int, float)) and isinstance(b, (int, float)):
        if isinstance(a, bool) != isinstance(b, bool) or not is_same(real(a), real(b)):
            defer()
        if isinstance(a, int) and not -EXACT < whole(a) < EXACT:
            defer()
        return b if isinstance(b, int) else a
    if not (is_missing(a) and is_missing(b)) and not (isinstance(a, str) and a == b):
        defer()
    return a


def given_by_function(x: Any) -> Any:
    if isinstance(x, _SCALARS):
        return x if isinstance(x, builtin("np.int32")) else plain(x)
    return x


def bin_of(x: Any, edges: Any, labels: Any, is_right: bool, has_lowest: bool) -> Any:
    if has_lowest and x == edges[0]:
        return labels[0]
    for at in range(len(labels)):
        if edges[at] < x <= edges[at + 1] if is_right else edges[at] <= x < edges[at + 1]:
            return labels[at]
    return None


# Other values.


def sure_bool(x: Any) -> bool:
    if not isinstance(x, bool):
        defer()
    return bool(x)


def bool_or_false(x: Any) -> bool:
    return not is_missing(x) and sure_bool(x)


def text_or_none(x: Any) -> Any:
    if is_missing(x):
        return None
    if not isinstance(x, str):
        defer()
    return str(x)


def unless_missing(function: Any, if_missing: Any, x: Any, *more: Any) -> Any:
    return if_missing if x is None else function(x, *more)


def unless_either_missing(function: Any, if_missing: Any, a: Any, b: Any) -> Any:
    return if_missing if a is None or b is None else function(a, b)


def present(x: Any) -> Any:
    if is_missing(x):
        defer()
    return x


def printed(x: Any, if_missing: Any) -> Any:
    return if_missing if is_missing(x) else str(x)


def cast_to_int(x: Any, bits: int) -> Any:
    if isinstance(x, float):
        return truncated(real(x), bits)
    number = int(x) if isinstance(x, str) else int(x) if isinstance(x, bool) else loose_number(x)
    if not isinstance(number, int) or builtin("wrapping.narrow")(number, bits) != number:
        defer()
    return whole(number)


def cast_to_float(x: Any) -> float:
    return math.nan if x is None else float(x)


def looked_up(table: Any, key: Any, if_absent: Any) -> Any:
    return if_absent if is_missing(key) else table.get(key, if_absent)


def is_among(values: Any, x: Any, if_missing: bool) -> bool:
    return if_missing if is_missing(x) else x in values


def item_or_none(sequence: Any, at: int) -> Any:
    if is_missing(sequence):
        return None
    if not isinstance(sequence, (str, list, tuple)):
        defer()
    return sequence[at] if -len(sequence) <= at < len(sequence) else None


def array_of_floats(items: Any) -> Any:
    if items is None:
        return None
    array = builtin("numpy.asarray")(items, float)
    builtin("np.shared")(builtin("np.items")(array))
    return array


def within_years(moment: Any, first: int, last: int) -> Any:
    if moment is not None and not first <= moment.year <= last:
        defer()
    return moment


def midnight(day: Any) -> datetime.datetime:
    if not isinstance(day, datetime.date):
        defer()
    return datetime.datetime(day.year, day.month, day.day)


# Text. pandas has Python or Arrow work on it, by version and dtype, and they differ on the rest.

_UNUSUAL = re.compile(
    "[^\t -~\xa1-\xa9\xab-\xb1\xb4\xb6-\xb8\xbb\xbf-\xde\xe0-\u012f\u0132-\u0148\u014a-\u017e"
    "\u0400-\u045f\u2010-\u2027\u20ac\u3041-\u3096\u30a1-\u30fa\uac00-\ud7a3]"
)
_SHORT_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_MAY_BE_A_NUMBER = re.compile(r"[0-9]|inf|nan|true|false", re.IGNORECASE | re.ASCII)


def usual_letters(text: Any) -> Any:
    if text is not None and not text.isascii() and _UNUSUAL.search(text):
        defer()
    return text


def usual_line(text: Any) -> Any:
    if text is not None and _UNUSUAL.search(text):
        defer()
    return text


def ascii_line(text: Any) -> Any:
    if text is not None and not text.isascii():
        defer()
    return usual_line(text)


def parsed_number(text: Any, coerces: bool) -> Any:
    """pandas' own parser may round a longer number in another way."""
    if text is None:
        return math.nan
    if (len(text) <= 15 and _SHORT_NUMBER.fullmatch(text) and float(text) != 0) or text == "0":
        return float(text) if "." in text else int(text)
    if not coerces or _MAY_BE_A_NUMBER.search(text):
        defer()
    return math.nan


# Results, as Arrow takes them. What it would cast or reject defers.


def to_integer(x: Any) -> Any:
    if is_missing(x):
        return None
    if isinstance(x, float) and not real(x).is_integer():
        defer()
    return truncated(real(x), 64) if isinstance(x, float) else whole(x)


def to_real(x: Any) -> Any:
    return None if is_missing(x) else whole(x) if isinstance(x, int) else real(x)


def to_truth(x: Any) -> Any:
    return None if is_missing(x) else real(x) != 0


def to_instance(kind: Any, x: Any) -> Any:
    if is_missing(x):
        return None
    if type(x) is not kind:
        defer()
    return x


def field_of(x: Any, at: int, name: str, count: int) -> Any:
    if isinstance(x, dict):
        return given_by_function(x.get(name))
    if not isinstance(x, tuple) or len(x) != count:
        defer()
    return given_by_function(x[at])


def to_list(convert: Any, x: Any) -> Any:
    if is_missing(x):
        return None
    if not isinstance(x, list):
        defer()
    return [convert(given_by_function(item)) for item in x]
