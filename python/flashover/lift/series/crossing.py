"""How Spark's values become a Series, and how Arrow takes one back. Types are in Spark's JSON."""

import datetime
import functools
from typing import Any, NamedTuple

import pyarrow as pa

from ..library import items
from ..steps import UnsupportedError
from . import times
from .frames import Frame
from .program import (
    DATETIME,
    FINAL,
    FLAGS,
    INFERRED,
    OBJECTS,
    STR,
    TEXT,
    TIMEDELTA,
    Column,
    Name,
    Program,
)

INTEGERS = {"byte": "int8", "short": "int16", "integer": "int32", "long": "int64"}
_FLOATS = {"float": "float32", "double": "float64"}
_CLASSES = {"string": str, "binary": bytes, "date": datetime.date, "boolean": bool}
# pandas has its own tables of time zones, which agree with Java's in these years.
_ZONED_YEARS = (1970, 2037)


class Target(NamedTuple):
    """The settings under which Arrow takes a result."""

    is_utc: bool
    casts_safely: bool


def title_of(kind: Any) -> str:
    return str(kind if isinstance(kind, str) else kind["type"])


def argument(
    p: Program, kind: Any, value: Name, is_nullable: bool, has_null: Name | None
) -> Column:
    """`has_null` says so of the batch, for integers that may be null."""
    title, was_missing = title_of(kind), None
    forms: tuple[str, ...]
    if title in INTEGERS and has_null:
        value, forms = p.call(items.int_of_batch, value, has_null), (INTEGERS[title], "float64")
    elif title in INTEGERS:
        value, forms = p.call(items.whole, value), (INTEGERS[title],)
    elif title in _FLOATS:
        value, forms = p.call(items.number_or_nan, value), (_FLOATS[title],)
    elif title == "boolean" and is_nullable:
        forms, was_missing = (FLAGS,), p.call(items.is_missing, value)
    elif title == "boolean":
        value, forms = p.call(items.sure_bool, value), ("bool",)
    elif title == "string":
        forms = (TEXT if pa.array(["a"]).to_pandas().dtype == object else STR,)
    elif title in ("timestamp", "timestamp_ntz"):
        years = _ZONED_YEARS if title == "timestamp" else times.YEARS
        value, forms = p.call(items.within_years, value, *years), (DATETIME,)
    elif title in ("date", "binary") or title.startswith("decimal"):
        forms = (OBJECTS,)
    elif title == "array" and kind["elementType"] == "double":
        value, forms = p.call(items.array_of_floats, value), (OBJECTS,)
    else:
        raise UnsupportedError(f"a series of the type {title} is not compiled")
    return Column(value, forms, was_missing=was_missing, is_given=True, is_shared=True)


def _of_object(kind: Any) -> Any:
    title = title_of(kind)
    if title in INTEGERS:
        return lambda x: items.to_integer(items.loose_number(x))
    if title in _FLOATS:
        return lambda x: items.to_real(items.loose_number(x))
    if title in _CLASSES:
        return functools.partial(items.to_instance, _CLASSES[title])
    if title == "array":
        return functools.partial(items.to_list, of_item(kind["elementType"]))
    raise UnsupportedError(f"a result of the type {title} is not compiled")


def of_item(kind: Any) -> Any:
    """A list's items have no dtype."""
    is_whole = title_of(kind) in INTEGERS
    return functools.partial(items.to_instance, int) if is_whole else _of_object(kind)


def _of_numbers(p: Program, title: str, column: Column) -> Name:
    value = p.call(items.whole, column.value) if column.form == "bool" else column.value
    if title in INTEGERS:
        return p.call(items.to_integer, value)
    if title not in (*_FLOATS, "boolean"):
        raise UnsupportedError(f"it gives numbers for a result of the type {title}")
    return p.call(items.to_real if title in _FLOATS else items.to_truth, value)


def result(p: Program, kind: Any, given: Any, target: Target) -> Name:
    """A value that an Arrow UDF would give for the same result."""
    title = title_of(kind)
    if title == "struct" and isinstance(given, Frame):
        types = {field["name"]: field["type"] for field in kind["fields"]}
        if set(types) != set(given.columns) or len(types) != len(kind["fields"]):
            raise UnsupportedError("its DataFrame's columns are not the fields of its result")
        fields = [result(p, each, given.columns[name], target) for name, each in types.items()]
        return p.call(items.pack, *fields)
    if not isinstance(given, Column) or given.is_array or title == "struct":
        raise UnsupportedError("it does not give a series that is made item by item")
    # Without the check, an integer that does not fit wraps, unless its batch has made it a float.
    may_be_float = given.is_loose or given.form == INFERRED
    p.needs_whole_batches |= may_be_float and title in INTEGERS and not target.casts_safely
    if given.holds_numbers:
        return _of_numbers(p, title, given)
    has_no_offset = title == "timestamp_ntz" or (title == "timestamp" and target.is_utc)
    if given.form == DATETIME and has_no_offset:
        return given.value
    if given.form in (DATETIME, TIMEDELTA) or (given.holds_text and title != "string"):
        raise UnsupportedError(f"it gives another kind of series than its type, {title}")
    if given.form == FINAL and title in INTEGERS:
        return p.call(items.to_instance, int, given.value)
    p.needs_whole_batches |= given.form == INFERRED and title == "long"  # a null rounds a large one
    return p.call(_of_object(kind), given.value)
